// Buffers and graphs on the tests' device, for tests that make the public calls themselves.
#pragma once

#include <memory>
#include <vector>

#include <kuhn/kuhn.cuh>

#include "gpu/tuned.cuh"

namespace kuhn::test {

template <class T>
class on_card {
 public:
  explicit on_card(const std::vector<T>& values)
      : size_(values.size()), memory_(backend::allocate(size_ * sizeof(T))) {
    write(values);
  }

  device_side<T*> pointer() const { return on_device(reinterpret_cast<T*>(memory_.get())); }

  void write(const std::vector<T>& values) const {
    backend::copy(memory_.get(), values.data(), size_ * sizeof(T));
  }
  std::vector<T> read() const {
    std::vector<T> values(size_);
    backend::copy(values.data(), memory_.get(), size_ * sizeof(T));
    return values;
  }

 private:
  std::size_t size_;
  std::shared_ptr<std::byte> memory_;
};

class captured_graph {
 public:
  template <class Call>
  explicit captured_graph(Call call, bool may_allocate = false) {
    cudaGraph_t graph = nullptr;
    REQUIRE(cudaStreamBeginCapture(data_stream(), cudaStreamCaptureModeGlobal) == cudaSuccess);
    enqueue_only(may_allocate, call);
    REQUIRE(cudaStreamEndCapture(data_stream(), &graph) == cudaSuccess);
    REQUIRE(cudaGraphInstantiate(&executable_, graph, 0) == cudaSuccess);
    cudaGraphDestroy(graph);
  }
  captured_graph(const captured_graph&) = delete;
  captured_graph& operator=(const captured_graph&) = delete;
  ~captured_graph() { cudaGraphExecDestroy(executable_); }

  void replay() const { REQUIRE(cudaGraphLaunch(executable_, data_stream()) == cudaSuccess); }

 private:
  detail::gpu::device_scope scope_{data_device()};
  cudaGraphExec_t executable_ = nullptr;
};

inline std::vector<float> whole_costs(dice& random, int count) {
  std::vector<float> costs(count);
  for (float& cost : costs) cost = static_cast<float>(random.between(0, 999));
  return costs;
}

}  // namespace kuhn::test
