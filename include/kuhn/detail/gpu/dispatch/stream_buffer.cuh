// Device memory that is allocated and freed in a stream's order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <map>
#include <memory>
#include <mutex>

#include <kuhn/detail/gpu/dispatch/runtime.cuh>

namespace kuhn::detail::gpu {

/// The default pool hands its memory back at every synchronisation, and the next call would have to
/// map it anew. This one keeps a little.
inline cudaMemPool_t memory_pool(int device) {
  static std::mutex guard;
  // Never destroyed: the pools last as long as the process, and may serve it while it exits.
  static auto& pools = *new std::map<int, cudaMemPool_t>;
  const std::lock_guard<std::mutex> lock(guard);
  cudaMemPool_t& pool = pools[device];
  if (pool != nullptr) return pool;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device;
  check(cudaMemPoolCreate(&pool, &properties), "creating a memory pool");
  std::uint64_t kept_bytes = 64 << 20;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes),
        "creating a memory pool");
  return pool;
}

struct stream_release {
  int device = 0;
  cudaStream_t stream = nullptr;

  void operator()(void* memory) const noexcept {
    // A failure, as while the runtime shuts down, cannot be reported from a destructor.
    try {
      const device_scope scope(device);
      const relaxed_capture_scope beside_captures;
      check(cudaFreeAsync(memory, stream), "freeing device memory");
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    }
  }
};

using stream_buffer = std::unique_ptr<void, stream_release>;

/// `device` must be current.
inline stream_buffer allocate(std::size_t bytes, int device, cudaStream_t stream) {
  void* memory = nullptr;
  if (bytes > 0) {
    const relaxed_capture_scope beside_captures;
    // A graph owns the memory that it allocates, so a capture has no use for the pool.
    check(is_capturing(stream)
              ? cudaMallocAsync(&memory, bytes, stream)
              : cudaMallocFromPoolAsync(&memory, bytes, memory_pool(device), stream),
          "allocating device memory");
  }
  return {memory, stream_release{device, stream}};
}

}  // namespace kuhn::detail::gpu
