// Where the tests' device calls run: on a stream of their own, and on the last device. With several
// devices that is not the current one, so the library has to find it from the data.
#pragma once

#include <cuda_runtime.h>

#include <utility>

#include <kuhn/detail/gpu/tuning.cuh>

#if defined(KUHN_STANDIN)
#include <standin/control.hpp>
#endif

namespace kuhn::test {

using detail::gpu::tuning;

/// Changes the back end's numbers for as long as it lives.
class scoped_tuning {
 public:
  explicit scoped_tuning(const tuning& wanted)
      : before_(std::exchange(detail::gpu::active_tuning, wanted)) {}
  scoped_tuning(const scoped_tuning&) = delete;
  scoped_tuning& operator=(const scoped_tuning&) = delete;
  ~scoped_tuning() { detail::gpu::active_tuning = before_; }

 private:
  tuning before_;
};

int data_device();
cudaStream_t data_stream();

/// Returns `call(stream)`. On the stand-in, anything but enqueueing on that stream is a failure.
template <class Call>
auto enqueue_only([[maybe_unused]] bool may_allocate, Call call) {
  cudaStream_t stream = data_stream();
#if defined(KUHN_STANDIN)
  const standin::enqueue_only_guard guard(
      stream, data_device(),
      may_allocate ? standin::allocation::stream_ordered : standin::allocation::forbidden);
#endif
  return call(stream);
}

}  // namespace kuhn::test
