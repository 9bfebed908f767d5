#include "static_shared.hpp"

#include <sys/mman.h>

#include "failures.hpp"
#include "garbage.hpp"
#include "scheduler.hpp"

// Defined by sections.ld.
extern "C" unsigned char standin_shared_begin[];
extern "C" unsigned char standin_shared_end[];

namespace standin::detail {
namespace {

void refresh_static_shared_memory() {
  const auto bytes = static_cast<std::size_t>(&standin_shared_end[0] - &standin_shared_begin[0]);
  if (has_thread_sanitizer() && bytes > 0) {
    // A new mapping makes ThreadSanitizer forget the last owner's accesses. Ordering the two blocks
    // would do that too, but would hide their races in device memory.
    const hidden_from_race_detector hidden;
    if (mmap(standin_shared_begin, bytes, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED) {
      abort_with("cannot map the static shared memory");
    }
  }
  fill_with_garbage(standin_shared_begin, bytes);
}

}  // namespace

void claim_static_shared_memory(call_site site) {
  if (!inside_kernel) abort_with("host code declared a __shared__ variable");
  if (grid->launch->cooperative && volume(grid->launch->grid) > 1) {
    abort_with("static shared memory in a cooperative launch of several blocks is not imitated");
  }
  thread_state& self = *running_thread;
  while (grid->static_shared_owner != self.warp->block) {
    if (grid->static_shared_owner == nullptr) {
      grid->static_shared_owner = self.warp->block;
      refresh_static_shared_memory();
    } else {
      self.site = site;
      self.warp->awaiting_static_shared |= 1U << self.lane;
      suspend();
    }
  }
}

bool is_in_static_shared_memory(memory_range range) {
  return range.begin >= standin_shared_begin && range.begin + range.bytes <= standin_shared_end;
}

void release_static_shared_memory(const block_state& block) {
  if (grid->static_shared_owner != &block) return;
  grid->static_shared_owner = nullptr;
  for (block_state& other : grid->blocks) {
    for (warp_state& warp : other.warps) {
      grid->ready.add(warp, warp.awaiting_static_shared);
      warp.awaiting_static_shared = 0;
    }
  }
}

}  // namespace standin::detail
