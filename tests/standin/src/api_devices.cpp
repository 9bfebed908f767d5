// The runtime's device queries.
#include <cstdio>
#include <string>

#include "failures.hpp"
#include "grid_state.hpp"
#include "host_state.hpp"
#include "protection.hpp"

using namespace standin;
using namespace standin::detail;

namespace {

int attribute_of(const settings& active, cudaDeviceAttr attribute) {
  const profile& card = active.card;
  switch (attribute) {
    case cudaDevAttrComputeCapabilityMajor:
      return card.major;
    case cudaDevAttrComputeCapabilityMinor:
      return card.minor;
    case cudaDevAttrMultiProcessorCount:
      return active.sm_count;
    case cudaDevAttrWarpSize:
      return warp_size;
    case cudaDevAttrMaxThreadsPerBlock:
      return card.max_threads_per_block;
    case cudaDevAttrMaxThreadsPerMultiProcessor:
      return card.max_threads_per_sm;
    case cudaDevAttrMaxBlocksPerMultiprocessor:
      return card.max_blocks_per_sm;
    case cudaDevAttrMaxSharedMemoryPerBlock:
      return card.shared_bytes_per_block;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
      return card.shared_bytes_per_block_opt_in;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
      return card.shared_bytes_per_sm;
    case cudaDevAttrReservedSharedMemoryPerBlock:
      return card.reserved_shared_bytes_per_block;
    case cudaDevAttrMaxRegistersPerBlock:
      return card.registers_per_block;
    case cudaDevAttrMaxRegistersPerMultiprocessor:
      return card.registers_per_sm;
    case cudaDevAttrMaxBlockDimX:
      return card.max_block_size[0];
    case cudaDevAttrMaxBlockDimY:
      return card.max_block_size[1];
    case cudaDevAttrMaxBlockDimZ:
      return card.max_block_size[2];
    case cudaDevAttrMaxGridDimX:
      return card.max_grid_size[0];
    case cudaDevAttrMaxGridDimY:
      return card.max_grid_size[1];
    case cudaDevAttrMaxGridDimZ:
      return card.max_grid_size[2];
    case cudaDevAttrCooperativeLaunch:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrMemoryPoolsSupported:
    case cudaDevAttrUnifiedAddressing:
      return 1;
    case cudaDevAttrPageableMemoryAccess:
      return active.has_pageable_access ? 1 : 0;
    default:
      abort_with("device attribute " + std::to_string(attribute) + " is not imitated");
  }
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  if (const cudaError_t error = check_driver()) return error;
  *count = device_count;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  if (const cudaError_t error = check_driver()) return error;
  *device = current_device;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  if (!is_device(device)) return remember(cudaErrorInvalidDevice);
  const auto lock = lock_runtime();
  *value = attribute_of(active_settings(), attribute);
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  if (!is_device(device)) return remember(cudaErrorInvalidDevice);
  const auto lock = lock_runtime();
  const profile& card = active_settings().card;
  cudaDeviceProp& out = *properties = {};
  std::snprintf(out.name, sizeof out.name, "stand-in %s", card.name);
  out.major = card.major;
  out.minor = card.minor;
  out.multiProcessorCount = active_settings().sm_count;
  out.totalGlobalMem = device_memory_bytes;
  out.warpSize = warp_size;
  out.maxThreadsPerBlock = card.max_threads_per_block;
  out.maxThreadsPerMultiProcessor = card.max_threads_per_sm;
  out.maxBlocksPerMultiProcessor = card.max_blocks_per_sm;
  out.sharedMemPerBlock = static_cast<std::size_t>(card.shared_bytes_per_block);
  out.sharedMemPerBlockOptin = static_cast<std::size_t>(card.shared_bytes_per_block_opt_in);
  out.sharedMemPerMultiprocessor = static_cast<std::size_t>(card.shared_bytes_per_sm);
  out.reservedSharedMemPerBlock = static_cast<std::size_t>(card.reserved_shared_bytes_per_block);
  out.regsPerBlock = card.registers_per_block;
  out.regsPerMultiprocessor = card.registers_per_sm;
  for (int axis = 0; axis < 3; ++axis) {
    out.maxThreadsDim[axis] = card.max_block_size[axis];
    out.maxGridSize[axis] = card.max_grid_size[axis];
  }
  out.cooperativeLaunch = out.managedMemory = out.memoryPoolsSupported = out.unifiedAddressing = 1;
  out.pageableMemoryAccess = active_settings().has_pageable_access ? 1 : 0;
  return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = current_settings().driver_version;
  return cudaSuccess;
}
