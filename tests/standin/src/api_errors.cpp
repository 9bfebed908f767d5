// The runtime's error state and error texts.
#include <utility>

#include "failures.hpp"
#include "host_state.hpp"

using namespace standin::detail;

namespace {

struct error_text {
  cudaError_t error;
  const char* name;
  const char* description;
};

#define STANDIN_ERROR(error, description) {error, #error, description}
constexpr error_text error_texts[] = {
    STANDIN_ERROR(cudaSuccess, "no error"),
    STANDIN_ERROR(cudaErrorInvalidValue, "invalid argument"),
    STANDIN_ERROR(cudaErrorMemoryAllocation, "out of memory"),
    STANDIN_ERROR(cudaErrorInsufficientDriver,
                  "CUDA driver version is insufficient for CUDA runtime version"),
    STANDIN_ERROR(cudaErrorCallRequiresNewerDriver,
                  "API call is not supported in the installed CUDA driver"),
    STANDIN_ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
    STANDIN_ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
    STANDIN_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
    STANDIN_ERROR(cudaErrorIllegalState, "the operation cannot be performed in the present state"),
    STANDIN_ERROR(cudaErrorNotReady, "device not ready"),
    STANDIN_ERROR(cudaErrorIllegalAddress, "an illegal memory access was encountered"),
    STANDIN_ERROR(cudaErrorLaunchFailure, "unspecified launch failure"),
    STANDIN_ERROR(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
    STANDIN_ERROR(cudaErrorStreamCaptureUnsupported,
                  "operation not permitted when stream is capturing"),
    STANDIN_ERROR(cudaErrorStreamCaptureInvalidated,
                  "operation failed due to a previous error during capture"),
    STANDIN_ERROR(cudaErrorStreamCaptureIsolation,
                  "dependency created on uncaptured work in another stream"),
    STANDIN_ERROR(cudaErrorStreamCaptureImplicit,
                  "the legacy stream would depend on a capturing stream"),
    STANDIN_ERROR(cudaErrorCapturedEvent, "the event was last recorded in a capturing stream"),
};
#undef STANDIN_ERROR

error_text text_of(cudaError_t error) {
  for (const error_text& text : error_texts) {
    if (text.error == error) return text;
  }
  return {error, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return text_of(error).description; }

cudaError_t cudaPeekAtLastError() {
  const auto lock = lock_runtime();
  return sticky_error != cudaSuccess ? sticky_error : last_error;
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  last_error = cudaSuccess;
  return error;
}
