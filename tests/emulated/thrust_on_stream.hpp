// Thrust's C++ system has no streams. Its loops keep a stream's order by waiting for it first.
#pragma once

#include <cuda_runtime.h>
#include <thrust/execution_policy.h>

namespace thrust::cuda {

struct waiting_policy {
  static auto on(cudaStream_t stream) {
    cudaStreamSynchronize(stream);
    return thrust::device;
  }
};
inline constexpr waiting_policy par_nosync;

}  // namespace thrust::cuda
