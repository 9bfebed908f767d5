// The allocator behind device, pinned and managed memory.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>

namespace standin::detail {

struct allocated_memory {
  unsigned char* begin;
  std::size_t bytes;
  cudaMemoryType type;
  int device;
  // False for a captured allocation until a graph has run it. Null unless it is stream-ordered.
  std::shared_ptr<bool> is_mapped;

  bool holds(const void* address, std::size_t count) const {
    const auto offset =
        static_cast<std::size_t>(static_cast<const unsigned char*>(address) - begin);
    return offset <= bytes && count <= bytes - offset;
  }
};

// Filled with garbage. Null when the memory is used up.
void* allocate(std::size_t bytes, cudaMemoryType type, int device,
               std::shared_ptr<bool> is_mapped = nullptr);
void deallocate(void* begin);

// The live allocation that holds the address, or null.
const allocated_memory* find_allocation(const void* address);

std::size_t allocated_bytes(int device);

}  // namespace standin::detail
