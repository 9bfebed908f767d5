// Trains a set predictor with Thrust. Forward, match, loss, backward and update all go onto one
// stream, and the host first waits when the last step has been enqueued.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <vector>

#include <kuhn/kuhn.cuh>

#include "set_predictor.hpp"
#include "training_step.cuh"

template <class T>
using device_vector = thrust::device_vector<T>;

struct on_stream {
  cudaStream_t stream;

  template <class T>
  static T* raw(thrust::device_ptr<T> pointer) {
    return pointer.get();
  }

  template <class Stage>
  void for_each(int count, Stage stage) const {
    thrust::for_each_n(thrust::cuda::par_nosync.on(stream), thrust::counting_iterator<int>(0),
                       count, stage);
  }

  template <class View>
  void assign(const View& view, const kuhn::outputs& out, kuhn::workspace scratch) const {
    kuhn::assign(view, out, scratch, stream);
  }

  std::vector<float> to_host(const device_vector<float>& values) const {
    check(cudaStreamSynchronize(stream));
    std::vector<float> copy(values.size());
    thrust::copy(values.begin(), values.end(), copy.begin());
    return copy;
  }
};

int main() {
  if (!has_gpu()) return 0;
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  return set_predictor::report(set_predictor::train<device_vector>(on_stream{stream}));
}
