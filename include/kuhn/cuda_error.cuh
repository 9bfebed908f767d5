// What a failed CUDA call throws.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

#include <kuhn/detail/gpu/toolkit.cuh>

namespace kuhn {
namespace detail::gpu {

/// The newest CUDA that the driver supports, as 12040 for 12.4, or 0 if there is no driver.
inline int driver_version() {
  int version = 0;
  cudaDriverGetVersion(&version);
  return version;
}

/// CUDA's own messages about an old driver name no version.
inline std::string driver_advice(cudaError_t code) {
  if (code != cudaErrorInsufficientDriver && code != cudaErrorCallRequiresNewerDriver &&
      code != cudaErrorUnsupportedPtxVersion) {
    return "";
  }
  const int driver = driver_version();
  if (driver == 0) return ". No NVIDIA driver is installed";
  const auto name = [](int version) {
    return "CUDA " + std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
  };
  return ". This program was built with " + name(CUDART_VERSION) + ", and the driver supports " +
         name(driver) + ": update the driver" +
         (driver >= 12040 ? ", or build with that toolkit" : "");
}

}  // namespace detail::gpu

class cuda_error : public std::runtime_error {
 public:
  cuda_error(cudaError_t code, const char* action)
      : std::runtime_error(std::string("kuhn: ") + action + " failed with " +
                           cudaGetErrorName(code) + ": " + cudaGetErrorString(code) +
                           detail::gpu::driver_advice(code)),
        code_(code) {}

  cudaError_t code() const noexcept { return code_; }

 private:
  cudaError_t code_;
};

}  // namespace kuhn
