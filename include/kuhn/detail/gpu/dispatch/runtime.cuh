// The CUDA runtime calls that the back end makes. None of them waits for the device.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#include <kuhn/cuda_error.cuh>
#include <kuhn/detail/support/config.hpp>

namespace kuhn::detail::gpu {

inline void check(cudaError_t code, const char* action) {
  if (code == cudaSuccess) return;
  // The exception reports it. Left in place, it would be blamed on the caller's next launch too.
  cudaGetLastError();
  throw cuda_error(code, action);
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

inline bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream, &capture), "examining the stream");
  return capture != cudaStreamCaptureStatusNone;
}

/// While another stream is being captured, a pool's calls would fail and spoil that capture. This
/// lets the thread make them for as long as it lives.
class relaxed_capture_scope {
 public:
  relaxed_capture_scope() { cudaThreadExchangeStreamCaptureMode(&other_mode_); }
  relaxed_capture_scope(const relaxed_capture_scope&) = delete;
  relaxed_capture_scope& operator=(const relaxed_capture_scope&) = delete;
  ~relaxed_capture_scope() { cudaThreadExchangeStreamCaptureMode(&other_mode_); }

 private:
  cudaStreamCaptureMode other_mode_ = cudaStreamCaptureModeRelaxed;
};

/// Makes a device current for as long as it lives.
class device_scope {
 public:
  explicit device_scope(int device) : device_(device), previous_(current_device()) {
    if (device_ != previous_) check(cudaSetDevice(device_), "selecting the data's device");
  }
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope() {
    if (device_ != previous_) cudaSetDevice(previous_);
  }

 private:
  int device_;
  int previous_;
};

/// Finds the one device that a call's pointers belong to. Managed and pinned memory suit any.
class device_finder {
 public:
  void add(const void* pointer, const char* name) {
    if (pointer == nullptr) return;
    cudaPointerAttributes found{};
    check(cudaPointerGetAttributes(&found, pointer), "finding the data's device");
    if (found.type == cudaMemoryTypeUnregistered) {
      throw std::invalid_argument(std::string("kuhn: a device call was given ") + name +
                                  " in pageable host memory");
    }
    if (found.type != cudaMemoryTypeDevice) return;
    if (device_ >= 0 && found.device != device_) {
      throw std::invalid_argument("kuhn: a call on device " + std::to_string(device_) +
                                  " was given " + name + " on device " +
                                  std::to_string(found.device));
    }
    device_ = found.device;
  }

  /// With no pointer to go by, the stream decides. A capturing stream may not be asked.
  int device([[maybe_unused]] cudaStream_t stream) const {
    if (device_ >= 0) return device_;
    int device = current_device();
#if CUDART_VERSION >= 12080
    if (!is_capturing(stream)) {
      check(cudaStreamGetDevice(stream, &device), "finding the stream's device");
    }
#endif
    return device;
  }

 private:
  int device_ = -1;
};

/// What a block may have without asking.
inline constexpr std::size_t default_shared_bytes = 48 << 10;
inline constexpr std::size_t max_parameter_bytes = 4096;

struct launch_size {
  std::int64_t blocks;
  std::int32_t threads;
  std::size_t shared_bytes;
  /// All blocks must be resident together.
  bool is_cooperative = false;
};

/// On the current device.
template <class... Parameters>
void launch(void (*kernel)(Parameters...), launch_size size, cudaStream_t stream,
            const Parameters&... arguments) {
  if (size.shared_bytes > default_shared_bytes) {
    // Always the most, so that calls from other threads cannot lower it.
    const int most = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, current_device());
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most),
          "asking for shared memory");
  }
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(size.blocks));
  config.blockDim = dim3(static_cast<unsigned>(size.threads));
  config.dynamicSmemBytes = size.shared_bytes;
  config.stream = stream;
  cudaLaunchAttribute together{};
  together.id = cudaLaunchAttributeCooperative;
  together.val.cooperative = 1;
  config.attrs = &together;
  config.numAttrs = size.is_cooperative ? 1 : 0;
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

}  // namespace kuhn::detail::gpu
