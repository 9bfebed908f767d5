#include "carved_gaps.hpp"

#include <utility>

#include "allocations.hpp"
#include "host_state.hpp"
#include "scheduler.hpp"
#include "standin/detail/library_hooks.hpp"
#include "static_shared.hpp"

namespace standin::detail {
namespace {

thread_local std::vector<memory_range> host_carved_gaps;

bool is_in_device_memory(memory_range gap) {
  const allocated_memory* memory = find_allocation(gap.begin);
  return memory != nullptr && memory->type != cudaMemoryTypeHost &&
         memory->holds(gap.begin, gap.bytes);
}

bool is_in_shared_memory(memory_range gap, const block_state& block) {
  if (is_in_static_shared_memory(gap)) return true;
  return gap.begin >= block.shared &&
         gap.begin + gap.bytes <= block.shared + grid->launch->shared_bytes;
}

}  // namespace

std::size_t carved_gap_bytes() { return has_address_sanitizer() ? 32 : 0; }

void poison_carved_gap(const void* begin, std::size_t bytes) {
  if (!has_address_sanitizer() || bytes == 0) return;
  const memory_range gap{static_cast<const unsigned char*>(begin), bytes};
  if (!inside_kernel) {
    const auto lock = lock_runtime();
    if (is_in_device_memory(gap)) host_carved_gaps.push_back(gap);
    return;
  }
  block_state& block = *running_thread->warp->block;
  if (!is_in_shared_memory(gap, block) && !is_in_device_memory(gap)) return;
  // Every thread of a block tends to carve the same gaps.
  if (__asan_address_is_poisoned(gap.begin + bytes / 2) != 0) return;
  poison(gap.begin, gap.bytes);
  block.carved_gaps.push_back(gap);
}

std::vector<memory_range> take_host_carved_gaps() { return std::exchange(host_carved_gaps, {}); }

void forget_host_carved_gaps() { host_carved_gaps.clear(); }

}  // namespace standin::detail
