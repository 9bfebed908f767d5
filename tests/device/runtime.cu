#include "device/runtime.cuh"

#include <kuhn/detail/gpu/dispatch/runtime.cuh>

#include "support/backend.hpp"

namespace kuhn::test {

using detail::gpu::check;
using detail::gpu::device_scope;

int data_device() { return detail::gpu::device_count() - 1; }

cudaStream_t data_stream() {
  static cudaStream_t stream = [] {
    const device_scope scope(data_device());
    cudaStream_t created = nullptr;
    check(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking), "creating a stream");
    return created;
  }();
  return stream;
}

backend::kind backend::linked() {
#if defined(KUHN_STANDIN)
  return kind::emulated;
#else
  return kind::gpu;
#endif
}

std::string backend::obstacle() { return detail::gpu::device_count() > 0 ? "" : "there is no GPU"; }

std::shared_ptr<std::byte> backend::allocate(std::size_t size) {
  const device_scope scope(data_device());
  std::byte* memory = nullptr;
  check(cudaMalloc(&memory, size), "allocating a test's buffer");
  return {memory, [](std::byte* allocated) { cudaFree(allocated); }};
}

void backend::copy(void* to, const void* from, std::size_t size) {
  const device_scope scope(data_device());
  check(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, data_stream()), "a test's copy");
  check(cudaStreamSynchronize(data_stream()), "waiting for a test's copy");
}

result solve(const job& call) { return solve_once(call, inputs(call)); }

}  // namespace kuhn::test
