// What a failed CUDA call throws.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

namespace kuhn {

class cuda_error : public std::runtime_error {
 public:
  cuda_error(cudaError_t code, const char* action)
      : std::runtime_error(std::string("kuhn: ") + action + " failed with " +
                           cudaGetErrorName(code) + ": " + cudaGetErrorString(code)),
        code_(code) {}

  cudaError_t code() const noexcept { return code_; }

 private:
  cudaError_t code_;
};

}  // namespace kuhn
