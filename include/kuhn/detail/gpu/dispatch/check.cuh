// Turns a failed CUDA call into an exception, and asks the runtime about its devices.
#pragma once

#include <cuda_runtime.h>

#include <kuhn/cuda_error.cuh>

namespace kuhn::detail::gpu {

inline void check(cudaError_t code, const char* action) {
  if (code == cudaSuccess) return;
  // The exception reports it. Left in place, it would be blamed on the caller's next launch too.
  cudaGetLastError();
  throw cuda_error(code, action);
}

/// 0 on a machine with no GPU or no driver. A driver that is too old, or broken, throws.
inline int device_count() {
  int count = 0;
  const cudaError_t code = cudaGetDeviceCount(&count);
  // With no driver at all, the runtime also calls it insufficient.
  if (code == cudaErrorNoDevice || (code != cudaSuccess && driver_version() == 0)) {
    cudaGetLastError();
    return 0;
  }
  check(code, "counting the devices");
  return count;
}

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "finding the current device");
  return device;
}

inline int device_attribute(cudaDeviceAttr attribute, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, device), "reading the device's limits");
  return value;
}

}  // namespace kuhn::detail::gpu
