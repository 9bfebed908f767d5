#include "allocations.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <utility>

#include "failures.hpp"
#include "garbage.hpp"
#include "host_state.hpp"
#include "protection.hpp"
#include "sanitizers.hpp"

namespace standin {
namespace detail {
namespace {

// Garbage and poison stop here, so that a huge allocation costs only the pages that a test touches.
constexpr std::size_t prepared_bytes = std::size_t{32} << 20;

// A chunk is a red zone, a power of two of bytes, and another red zone. It keeps its size for good.
struct heap {
  std::map<const void*, allocated_memory> live;
  std::map<std::pair<int, std::size_t>, std::deque<unsigned char*>> spare_by_range_and_capacity;
  std::size_t bytes_in_range[device_count + 1] = {};
};

int range_of(cudaMemoryType type, int device) {
  return type == cudaMemoryTypeDevice ? device : host_range;
}

std::size_t capacity_for(std::size_t bytes) {
  std::size_t capacity = red_zone_bytes;
  while (capacity < bytes) capacity *= 2;
  return capacity;
}

unsigned char* take_chunk(int range, std::size_t capacity) {
  auto& spare = immortal<heap>().spare_by_range_and_capacity[{range, capacity}];
  if (spare.empty()) {
    unsigned char* chunk = take_addresses(range, capacity + 2 * red_zone_bytes);
    return chunk == nullptr ? nullptr : chunk + red_zone_bytes;
  }
  unsigned char* oldest = spare.front();
  spare.pop_front();
  return oldest;
}

void return_pages(unsigned char* begin, std::size_t bytes) {
  constexpr std::size_t largest_page = std::size_t{64} << 10;
  const std::size_t skipped = largest_page - reinterpret_cast<std::uintptr_t>(begin) % largest_page;
  madvise(begin + skipped, (bytes - skipped) / largest_page * largest_page, MADV_DONTNEED);
}

}  // namespace

void* allocate(std::size_t bytes, cudaMemoryType type, int device,
               std::shared_ptr<bool> is_mapped) {
  heap& memory = immortal<heap>();
  const int range = range_of(type, device);
  if (bytes > device_memory_bytes - memory.bytes_in_range[range]) return nullptr;
  unsigned char* begin = take_chunk(range, capacity_for(bytes));
  if (begin == nullptr) return nullptr;
  memory.live[begin] = {begin, bytes, type, device, std::move(is_mapped)};
  memory.bytes_in_range[range] += bytes;

  watch_for_forbidden_access();
  const device_access access(device);
  fill_with_garbage(begin, std::min(bytes, prepared_bytes));
  unpoison(begin, std::min(bytes, prepared_bytes));
  for (unsigned char* zone : {begin - red_zone_bytes, begin + bytes}) {
    paint_red_zone(zone);
    poison(zone, red_zone_bytes);
  }
  return begin;
}

void deallocate(void* pointer) {
  heap& memory = immortal<heap>();
  const auto entry = memory.live.find(pointer);
  if (entry == memory.live.end()) return report(fault::bad_handle, "memory was freed twice");
  const auto [begin, bytes, type, device, is_mapped] = entry->second;
  const int range = range_of(type, device);
  memory.live.erase(entry);
  memory.bytes_in_range[range] -= bytes;
  memory.spare_by_range_and_capacity[{range, capacity_for(bytes)}].push_back(begin);

  const device_access access(device);
  if (!red_zone_is_intact(begin - red_zone_bytes) || !red_zone_is_intact(begin + bytes)) {
    report(fault::out_of_bounds,
           "something wrote outside an allocation of " + std::to_string(bytes) + " bytes");
  }
  if (bytes > prepared_bytes) {
    unpoison(begin + bytes, red_zone_bytes);  // the next owner lifts only the prepared part
    return_pages(begin, bytes);
  } else {
    fill_with_garbage(begin, bytes);
  }
  poison(begin, std::min(bytes, prepared_bytes));
}

const allocated_memory* find_allocation(const void* address) {
  const auto& live = immortal<heap>().live;
  auto entry = live.upper_bound(address);
  if (entry == live.begin()) return nullptr;
  --entry;
  return entry->second.holds(address, 1) ? &entry->second : nullptr;
}

std::size_t allocated_bytes(int device) { return immortal<heap>().bytes_in_range[device]; }

}  // namespace detail

std::size_t live_allocations() {
  const auto lock = detail::lock_runtime();
  return detail::immortal<detail::heap>().live.size();
}

}  // namespace standin
