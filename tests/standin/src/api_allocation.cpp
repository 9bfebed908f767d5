// The runtime's calls that allocate, free and identify memory.
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "allocations.hpp"
#include "capture.hpp"
#include "carved_gaps.hpp"
#include "failures.hpp"
#include "guard.hpp"
#include "protection.hpp"

using namespace standin;
using namespace standin::detail;

struct CUmemPoolHandle_st {
  int device;
  std::uint64_t release_threshold;
};

namespace {

CUmemPoolHandle_st default_pools[device_count] = {{0, 0}, {1, 0}};

cudaError_t allocate_into(void** pointer, std::size_t bytes, cudaMemoryType type, int device,
                          std::shared_ptr<bool> is_mapped = nullptr) {
  ++executed.allocations;
  *pointer = bytes == 0 ? nullptr : allocate(bytes, type, device, std::move(is_mapped));
  return bytes != 0 && *pointer == nullptr ? cudaErrorMemoryAllocation : cudaSuccess;
}

cudaError_t allocate_at_once(const char* call, void** pointer, std::size_t bytes,
                             cudaMemoryType type) {
  const auto lock = lock_runtime();
  if (const cudaError_t error = check_driver()) return error;
  bind_context();
  guard_allocation(call, false, current_device);
  if (const cudaError_t error = refuse_during_capture(call)) return error;
  return remember(allocate_into(pointer, bytes, type, current_device));
}

cudaError_t enqueue_pool_call(const char* call, const shared_stream& stream, operation work) {
  if (stream->capture == nullptr) {
    if (const cudaError_t error = refuse_during_capture(call)) return error;
  }
  return enqueue(call, stream, std::move(work));
}

cudaError_t allocate_on_stream(void** pointer, std::size_t bytes, int device,
                               const shared_stream& stream) {
  guard_allocation("cudaMallocAsync", true, device);
  const auto is_mapped = std::make_shared<bool>(stream->capture == nullptr);
  const auto map = [is_mapped] { *is_mapped = true; };
  if (const cudaError_t error = enqueue_pool_call("cudaMallocAsync", stream, map)) return error;
  return allocate_into(pointer, bytes, cudaMemoryTypeDevice, device, is_mapped);
}

cudaError_t check_freeable(const char* call, const void* pointer, bool pinned) {
  forget_host_carved_gaps();
  const allocated_memory* memory = find_allocation(pointer);
  if (memory != nullptr && memory->begin == pointer &&
      (memory->type == cudaMemoryTypeHost) == pinned) {
    return cudaSuccess;
  }
  return refuse(fault::bad_handle, call + std::string(" was given a pointer that it cannot free"),
                cudaErrorInvalidValue);
}

cudaError_t free_at_once(const char* call, void* pointer, bool pinned) {
  if (pointer == nullptr) return cudaSuccess;
  const auto lock = lock_runtime();
  if (const cudaError_t error = check_freeable(call, pointer, pinned)) return error;
  const cudaError_t error = wait_for_device(call, find_allocation(pointer)->device);
  deallocate(pointer);
  return remember(error);
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return allocate_at_once("cudaMalloc", pointer, bytes, cudaMemoryTypeDevice);
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  return allocate_at_once("cudaMallocManaged", pointer, bytes, cudaMemoryTypeManaged);
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return allocate_at_once("cudaMallocHost", pointer, bytes, cudaMemoryTypeHost);
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  return allocate_at_once("cudaHostAlloc", pointer, bytes, cudaMemoryTypeHost);
}

cudaError_t cudaFree(void* pointer) { return free_at_once("cudaFree", pointer, false); }

cudaError_t cudaFreeHost(void* pointer) { return free_at_once("cudaFreeHost", pointer, true); }

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t handle) {
  return with_stream(handle, [&](const shared_stream& stream) {
    return allocate_on_stream(pointer, bytes, stream->device, stream);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, std::size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t handle) {
  return with_stream(handle, [&](const shared_stream& stream) {
    return allocate_on_stream(pointer, bytes, pool->device, stream);
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t handle) {
  if (pointer == nullptr) return cudaSuccess;
  return with_stream(handle, [&](const shared_stream& stream) {
    if (const cudaError_t error = check_freeable("cudaFreeAsync", pointer, false)) return error;
    // The memory goes when the operation does: after it has run, or with the graph that holds it.
    return enqueue_pool_call("cudaFreeAsync", stream,
                             [owner = std::shared_ptr<void>(pointer, deallocate)] {});
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  if (!is_device(device)) return remember(cudaErrorInvalidDevice);
  *pool = &default_pools[device];
  return cudaSuccess;
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return cudaDeviceGetDefaultMemPool(pool, device);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  if (properties->allocType != cudaMemAllocationTypePinned ||
      properties->location.type != cudaMemLocationTypeDevice ||
      !is_device(properties->location.id)) {
    return remember(cudaErrorInvalidValue);
  }
  bind_context();
  *pool = new CUmemPoolHandle_st{properties->location.id, 0};
  return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  if (pool == &default_pools[pool->device]) return remember(cudaErrorInvalidValue);
  delete pool;
  return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  if (attribute != cudaMemPoolAttrReleaseThreshold)
    abort_with("this pool attribute is not imitated");
  const auto lock = lock_runtime();
  pool->release_threshold = *static_cast<std::uint64_t*>(value);
  return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  if (attribute != cudaMemPoolAttrReleaseThreshold)
    abort_with("this pool attribute is not imitated");
  const auto lock = lock_runtime();
  *static_cast<std::uint64_t*>(value) = pool->release_threshold;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes) {
  const auto lock = lock_runtime();
  *total_bytes = device_memory_bytes;
  *free_bytes = device_memory_bytes - allocated_bytes(current_device);
  return cudaSuccess;
}
