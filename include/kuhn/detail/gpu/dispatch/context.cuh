// Which device a call runs on. The runtime API cannot borrow a device and put everything back:
// cudaSetDevice(0) makes a context on GPU 0, of hundreds of megabytes, in a thread that had none.
// So this file calls the driver, through the runtime, and a program need not link to it.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

#include <map>
#include <mutex>
#include <optional>

#include <kuhn/detail/gpu/dispatch/check.cuh>

namespace kuhn::detail::gpu {

/// Null if the driver lacks it. `version` chooses among a function's signatures.
template <class Function>
Function* find_in_driver(const char* name, [[maybe_unused]] unsigned version) {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  const cudaError_t code =
      cudaGetDriverEntryPointByVersion(name, &function, version, cudaEnableDefault);
#else
  const cudaError_t code = cudaGetDriverEntryPoint(name, &function, cudaEnableDefault);
#endif
  if (code == cudaSuccess) return reinterpret_cast<Function*>(function);
  cudaGetLastError();
  return nullptr;
}

/// For functions that every driver of CUDA 12 has.
template <class Function>
Function* require_in_driver(const char* name) {
  current_device();  // Starts the driver, or says that it is missing or too old.
  auto* const function = find_in_driver<Function>(name, 12000);
  if (function == nullptr) throw cuda_error(cudaErrorSymbolNotFound, name);
  return function;
}

/// The driver's error codes have the runtime's numbers.
inline void check(CUresult code, const char* action) {
  if (code != CUDA_SUCCESS) throw cuda_error(static_cast<cudaError_t>(code), action);
}

/// The context that cudaSetDevice would choose. Like the runtime, this keeps it for good.
inline CUcontext primary_context(int device) {
  static const auto get_handle = require_in_driver<CUresult(CUdevice*, int)>("cuDeviceGet");
  static const auto retain =
      require_in_driver<CUresult(CUcontext*, CUdevice)>("cuDevicePrimaryCtxRetain");
  static std::mutex guard;
  // Never destroyed: a static `device_solution` may need it while the process exits.
  static auto& contexts = *new std::map<int, CUcontext>;
  const std::lock_guard<std::mutex> lock(guard);
  CUcontext& context = contexts[device];
  if (context == nullptr) {
    CUdevice handle = 0;
    check(get_handle(&handle, device), "selecting the data's device");
    check(retain(&context, handle), "selecting the data's device");
  }
  return context;
}

/// Makes a context current for as long as it lives. The thread then has its own back, or none.
class context_scope {
 public:
  explicit context_scope(CUcontext context) {
    static const auto push = require_in_driver<CUresult(CUcontext)>("cuCtxPushCurrent");
    static const auto pop = require_in_driver<CUresult(CUcontext*)>("cuCtxPopCurrent");
    check(push(context), "selecting a device");
    pop_ = pop;
  }
  context_scope(const context_scope&) = delete;
  context_scope& operator=(const context_scope&) = delete;
  ~context_scope() {
    CUcontext popped = nullptr;
    pop_(&popped);
  }

 private:
  CUresult (*pop_)(CUcontext*);
};

/// Makes a device current for as long as it lives. If it already is, the thread keeps its context,
/// which may be a green one.
class device_scope {
 public:
  explicit device_scope(int device) {
    if (device != current_device()) borrowed_.emplace(primary_context(device));
  }

 private:
  std::optional<context_scope> borrowed_;
};

/// Null if the driver does not say, as for the default stream of a thread with no context.
inline CUcontext context_of(cudaStream_t stream) {
  static const auto get = require_in_driver<CUresult(CUstream, CUcontext*)>("cuStreamGetCtx");
  CUcontext context = nullptr;
  return get(stream, &context) == CUDA_SUCCESS ? context : nullptr;
}

/// Not cudaStreamGetDevice, which needs the driver of CUDA 12.8 and may fail during a capture.
inline int device_of(cudaStream_t stream) {
  CUcontext context = context_of(stream);
  if (context == nullptr) return current_device();
  const context_scope scope(context);
  return current_device();
}

struct memory_location {
  bool is_registered = false;
  /// -1 unless the memory belongs to one device. Managed and pinned memory suit any.
  int device = -1;
};

/// Not cudaPointerGetAttributes, which gives a context on GPU 0 to a thread that has none.
inline memory_location locate(const void* pointer) {
  static const auto query =
      require_in_driver<CUresult(unsigned, CUpointer_attribute*, void**, CUdeviceptr)>(
          "cuPointerGetAttributes");
  unsigned type = 0;
  unsigned is_managed = 0;
  int device = -1;
  CUpointer_attribute wanted[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                  CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  void* answers[] = {&type, &is_managed, &device};
  const CUresult code = query(3, wanted, answers, reinterpret_cast<CUdeviceptr>(pointer));
  if (code == CUDA_ERROR_INVALID_VALUE || code == CUDA_ERROR_INVALID_CONTEXT) return {};
  check(code, "finding the data's device");
  return {type != 0, type == CU_MEMORYTYPE_DEVICE && is_managed == 0 ? device : -1};
}

/// The SMs that a stream's kernels may use. A green context has fewer than its device reports.
inline int sm_count_of(cudaStream_t stream, int device_sm_count) {
  // Green contexts came with CUDA 12.4.
  static const auto get = find_in_driver<CUresult(CUcontext, CUdevResource*, CUdevResourceType)>(
      "cuCtxGetDevResource", 12040);
  CUcontext context = get == nullptr ? nullptr : context_of(stream);
  CUdevResource resource{};
  if (context == nullptr || get(context, &resource, CU_DEV_RESOURCE_TYPE_SM) != CUDA_SUCCESS) {
    return device_sm_count;
  }
  return static_cast<int>(resource.sm.smCount);
}

}  // namespace kuhn::detail::gpu
