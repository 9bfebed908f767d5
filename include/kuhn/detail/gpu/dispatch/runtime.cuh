// The CUDA runtime calls that the back end makes. None of them waits for the device.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#include <kuhn/detail/gpu/dispatch/check.cuh>
#include <kuhn/detail/gpu/dispatch/context.cuh>
#include <kuhn/detail/support/config.hpp>

namespace kuhn::detail::gpu {

/// The stream's device must be current, or a thread with no context would get one on GPU 0.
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

/// Finds the one device that a call's pointers belong to.
class device_finder {
 public:
  void add(const void* pointer, const char* name) {
    if (pointer == nullptr) return;
    const memory_location found = locate(pointer);
    if (!found.is_registered && unregistered_ == nullptr) unregistered_ = name;
    if (found.device < 0) return;
    if (device_ >= 0 && found.device != device_) {
      throw std::invalid_argument("kuhn: a call on device " + std::to_string(device_) +
                                  " was given " + name + " on device " +
                                  std::to_string(found.device));
    }
    device_ = found.device;
  }

  /// With no pointer to go by, the stream decides. Throws if that device cannot read the memory.
  int device(cudaStream_t stream) const {
    const int device = device_ >= 0 ? device_ : device_of(stream);
    if (unregistered_ != nullptr && !may_use_unregistered(device, stream)) {
      throw std::invalid_argument(std::string("kuhn: a device call was given ") + unregistered_ +
                                  " in pageable host memory");
    }
    return device;
  }

 private:
  static bool may_use_unregistered(int device, cudaStream_t stream) {
    // Grace Hopper, and systems with HMM, let kernels use what malloc gave.
    if (device_attribute(cudaDevAttrPageableMemoryAccess, device) != 0) return true;
    // During a capture, cudaMallocAsync gives an address that has no memory until the graph runs.
    const device_scope scope(device);
    return is_capturing(stream);
  }

  int device_ = -1;
  /// The name of the first pointer that CUDA does not know.
  const char* unregistered_ = nullptr;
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

/// On the current device. Returns false if a cooperative launch has more blocks than fit at once.
template <class... Parameters>
bool try_launch(void (*kernel)(Parameters...), launch_size size, cudaStream_t stream,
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
  const cudaError_t code = cudaLaunchKernelEx(&config, kernel, arguments...);
  if (code == cudaErrorCooperativeLaunchTooLarge) {
    cudaGetLastError();
    return false;
  }
  check(code, "launching a kernel");
  return true;
}

template <class... Parameters>
void launch(void (*kernel)(Parameters...), launch_size size, cudaStream_t stream,
            const Parameters&... arguments) {
  if (!try_launch(kernel, size, stream, arguments...)) {
    throw cuda_error(cudaErrorCooperativeLaunchTooLarge, "launching a kernel");
  }
}

}  // namespace kuhn::detail::gpu
