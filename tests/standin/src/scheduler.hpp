// Runs one kernel: a fiber for each thread of a few resident blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "grid_state.hpp"
#include "ready_queue.hpp"
#include "standin/control.hpp"

namespace standin::detail {

struct kernel_launch {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  bool cooperative = false;
  std::size_t resident_blocks = 0;
  std::shared_ptr<void> closure;
  void (*run)(void* closure) = nullptr;
  std::vector<memory_range> carved_gaps;
};

inline std::uint64_t volume(dim3 size) { return std::uint64_t{size.x} * size.y * size.z; }

struct running_grid {
  const kernel_launch* launch = nullptr;
  std::deque<block_state> blocks;  // kept between launches; the first resident_blocks are in use
  barrier_state barrier;
  ready_queue ready;
  const block_state* static_shared_owner = nullptr;
  bool has_warp_reduce = false;
};

inline running_grid* grid = nullptr;
// Null outside a kernel.
inline thread_state* running_thread = nullptr;

// Lets a host thread tell its own kernel from one that another host thread is running.
inline thread_local bool inside_kernel = false;

void run_kernel(const kernel_launch& launch);

// Makes the thread orders that follow depend on the seed alone, not on earlier launches.
void restart_thread_orders();

// Runs other threads until someone has put this one in the ready queue and its turn has come.
void suspend();

// Reports a failure of the running thread and abandons the kernel.
[[noreturn]] void fail_kernel(fault kind, const char* reason,
                              std::optional<call_site> site = std::nullopt,
                              std::optional<call_site> other_site = std::nullopt);

}  // namespace standin::detail
