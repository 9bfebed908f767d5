// Contexts and pointer queries, with the driver's calls that programs reach through entry points.
#include "contexts.hpp"

#include <cuda.h>

#include <iterator>
#include <string>

#include "allocations.hpp"
#include "failures.hpp"
#include "host_state.hpp"
#include "streams.hpp"

using namespace standin;
using namespace standin::detail;

struct CUctx_st {
  int device;
  std::uint64_t bindings;
};

namespace {

CUctx_st primary_contexts[device_count] = {{0, 0}, {1, 0}};

struct pushed_over {
  int device;
  bool has_context;
};

thread_local bool has_context = false;
// Not a vector, which would be gone when a static object's destructor calls the runtime.
thread_local pushed_over pushed[8];
thread_local std::size_t push_depth = 0;

void make_current(int device) {
  const auto lock = lock_runtime();
  current_device = device;
  has_context = true;
  ++primary_contexts[device].bindings;
}

CUresult get_device(CUdevice* handle, int device) {
  *handle = device;
  return is_device(device) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult retain_primary(CUcontext* context, CUdevice device) {
  *context = &primary_contexts[device];
  return CUDA_SUCCESS;
}

CUresult get_current_context(CUcontext* context) {
  *context = has_context ? &primary_contexts[current_device] : nullptr;
  return CUDA_SUCCESS;
}

CUresult push_context(CUcontext context) {
  if (push_depth == std::size(pushed)) abort_with("too many contexts are pushed");
  pushed[push_depth++] = {current_device, has_context};
  make_current(context->device);
  return CUDA_SUCCESS;
}

CUresult pop_context(CUcontext* context) {
  if (push_depth == 0) abort_with("a context was popped that was never pushed");
  *context = &primary_contexts[current_device];
  --push_depth;
  current_device = pushed[push_depth].device;
  has_context = pushed[push_depth].has_context;
  return CUDA_SUCCESS;
}

CUresult get_stream_context(CUstream handle, CUcontext* context) {
  const auto lock = lock_runtime();
  const bool is_default =
      handle == nullptr || handle == cudaStreamLegacy || handle == cudaStreamPerThread;
  if (is_default && !has_context) return CUDA_ERROR_INVALID_CONTEXT;
  const shared_stream stream = find_stream(handle);
  if (stream == nullptr) return CUDA_ERROR_INVALID_HANDLE;
  *context = &primary_contexts[stream->device];
  return CUDA_SUCCESS;
}

CUresult get_resource(CUcontext /*context*/, CUdevResource* resource, CUdevResourceType type) {
  const auto lock = lock_runtime();
  const settings& active = active_settings();
  resource->type = type;
  resource->sm.smCount = active.green_context_sms > 0 ? active.green_context_sms : active.sm_count;
  return CUDA_SUCCESS;
}

// False if the query fails.
bool describe(const void* pointer, cudaPointerAttributes& attributes) {
  const auto lock = lock_runtime();
  ++executed.pointer_queries;
  attributes = {};
  const allocated_memory* memory = find_allocation(pointer);
  if (memory != nullptr && memory->is_mapped != nullptr && !*memory->is_mapped) {
    if (active_settings().fails_graph_memory_query) return false;
    memory = nullptr;
  }
  attributes.type = memory != nullptr ? memory->type : cudaMemoryTypeUnregistered;
  attributes.device = memory != nullptr ? memory->device : cudaInvalidDeviceId;
  if (memory != nullptr || active_settings().has_pageable_access) {
    attributes.devicePointer = const_cast<void*>(pointer);
  }
  if (attributes.type != cudaMemoryTypeDevice) attributes.hostPointer = const_cast<void*>(pointer);
  return true;
}

// The driver calls managed memory device memory, and has no name for what it does not know.
unsigned driver_type_of(cudaMemoryType type) {
  if (type == cudaMemoryTypeUnregistered) return 0;
  return type == cudaMemoryTypeHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the driver's signature
CUresult get_pointer_attributes(unsigned count, CUpointer_attribute* wanted, void** answers,
                                CUdeviceptr address) {
  cudaPointerAttributes found{};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (!describe(reinterpret_cast<const void*>(address), found)) return CUDA_ERROR_INVALID_VALUE;
  for (unsigned at = 0; at < count; ++at) {
    if (wanted[at] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE) {
      *static_cast<unsigned*>(answers[at]) = driver_type_of(found.type);
    } else if (wanted[at] == CU_POINTER_ATTRIBUTE_IS_MANAGED) {
      *static_cast<bool*>(answers[at]) = found.type == cudaMemoryTypeManaged;
    } else if (wanted[at] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) {
      *static_cast<int*>(answers[at]) = found.device;
    } else {
      abort_with("pointer attribute " + std::to_string(wanted[at]) + " is not imitated");
    }
  }
  return CUDA_SUCCESS;
}

void* driver_function(const std::string& name, unsigned version) {
  if (name == "cuDeviceGet") return reinterpret_cast<void*>(get_device);
  if (name == "cuDevicePrimaryCtxRetain") return reinterpret_cast<void*>(retain_primary);
  if (name == "cuCtxGetCurrent") return reinterpret_cast<void*>(get_current_context);
  if (name == "cuCtxPushCurrent") return reinterpret_cast<void*>(push_context);
  if (name == "cuCtxPopCurrent") return reinterpret_cast<void*>(pop_context);
  if (name == "cuPointerGetAttributes") return reinterpret_cast<void*>(get_pointer_attributes);
  // From CUDA 12.5 on, this name stands for a function with a third parameter.
  if (name == "cuStreamGetCtx" && version < 12050) {
    return reinterpret_cast<void*>(get_stream_context);
  }
  if (name == "cuCtxGetDevResource") {
    return version < 12040 ? nullptr : reinterpret_cast<void*>(get_resource);
  }
  abort_with("the driver's " + name + " is not imitated for version " + std::to_string(version));
}

cudaError_t find_entry_point(const char* name, void** function, unsigned version,
                             cudaDriverEntryPointQueryResult* status) {
  if (const cudaError_t error = check_driver()) return error;
  if (version > static_cast<unsigned>(current_settings().driver_version)) {
    return remember(cudaErrorInvalidValue);
  }
  *function = driver_function(name, version);
  if (status != nullptr) {
    *status = *function != nullptr ? cudaDriverEntryPointSuccess
                                   : cudaDriverEntryPointVersionNotSufficent;
  }
  return cudaSuccess;
}

}  // namespace

namespace standin {
namespace detail {

void bind_context() {
  if (!has_context) make_current(current_device);
}

int usable_sm_count() {
  const settings& active = active_settings();
  if (active.unreported_sm_limit > 0) return active.unreported_sm_limit;
  return active.green_context_sms > 0 ? active.green_context_sms : active.sm_count;
}

}  // namespace detail

std::uint64_t context_bindings(int device) {
  const auto lock = lock_runtime();
  return primary_contexts[device].bindings;
}

}  // namespace standin

cudaError_t cudaSetDevice(int device) {
  if (const cudaError_t error = check_driver()) return error;
  if (!is_device(device)) return remember(cudaErrorInvalidDevice);
  make_current(device);
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  if (const cudaError_t error = check_driver()) return error;
  bind_context();
  return remember(describe(pointer, *attributes) ? cudaSuccess : cudaErrorInvalidValue);
}

#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned long long /*flags*/,
                                             cudaDriverEntryPointQueryResult* status) {
  return find_entry_point(name, function, version, status);
}
#else
cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long /*flags*/,
                                    cudaDriverEntryPointQueryResult* status) {
  return find_entry_point(name, function, CUDART_VERSION, status);
}
#endif
