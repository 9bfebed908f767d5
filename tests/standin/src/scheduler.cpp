#include "scheduler.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "barrier_sites.hpp"
#include "collectives.hpp"
#include "failures.hpp"
#include "garbage.hpp"
#include "host_state.hpp"
#include "standin/detail/library_hooks.hpp"
#include "static_shared.hpp"

uint3 threadIdx;
uint3 blockIdx;
// NOLINTBEGIN(bugprone-throwing-static-initialization): dim3 only lacks noexcept
dim3 blockDim;
dim3 gridDim;
// NOLINTEND(bugprone-throwing-static-initialization)

namespace standin::detail {
namespace {

// Fibers outlive kernels: making one costs system calls, and far more under ThreadSanitizer.
struct fiber_pool : std::vector<std::unique_ptr<fiber>> {};

fiber* host = nullptr;
ordering_point kernel_start;
ordering_point kernel_end;
std::uint64_t steps_left = 0;
std::uint64_t blocks_started = 0;
std::uint64_t launches_since_restart = 0;
bool blocks_run_backwards = false;

struct kernel_failure {
  fault kind;
  const char* reason;
  std::optional<call_site> site;
  std::optional<call_site> other_site;
};
std::optional<kernel_failure> stopped_by;

uint3 index_of(std::uint64_t rank, dim3 size) {
  return {static_cast<unsigned>(rank % size.x), static_cast<unsigned>(rank / size.x % size.y),
          static_cast<unsigned>(rank / size.x / size.y)};
}

std::string to_string(uint3 index) {
  return "(" + std::to_string(index.x) + "," + std::to_string(index.y) + "," +
         std::to_string(index.z) + ")";
}

void switch_to_next_thread(fiber& from) {
  thread_state* next = running_thread = grid->ready.take();
  if (next == nullptr) return from.switch_to(*host);
  threadIdx = next->index;
  blockIdx = next->warp->block->index;
  if (next->context != &from) from.switch_to(*next->context);
}

void start_next_block(block_state& block) {
  const kernel_launch& launch = *grid->launch;
  const std::uint64_t rank = blocks_started++;
  block.index = index_of(blocks_run_backwards ? volume(launch.grid) - 1 - rank : rank, launch.grid);
  block.live_threads = volume(launch.block);
  block.handover.advance();
  fill_with_garbage(block.shared, launch.shared_bytes);
  for (std::size_t first = 0; first < block.live_threads; first += warp_size) {
    warp_state& warp = block.warps[first / warp_size];
    warp.live = ~0U >> (warp_size - std::min<std::size_t>(warp_size, block.live_threads - first));
    grid->ready.add(warp, warp.live);
  }
}

void lift_carved_gaps(block_state& block) {
  for (const memory_range gap : block.carved_gaps) unpoison(gap.begin, gap.bytes);
  block.carved_gaps.clear();
}

void finish_block(block_state& block) {
  lift_carved_gaps(block);
  if (!red_zone_is_intact(block.shared - red_zone_bytes) ||
      !red_zone_is_intact(block.shared + grid->launch->shared_bytes)) {
    fail_kernel(fault::out_of_bounds, "the block wrote outside its shared memory");
  }
  release_static_shared_memory(block);
  if (blocks_started < volume(grid->launch->grid)) start_next_block(block);
}

[[noreturn]] void run_threads_forever() {
  for (;;) {
    thread_state& self = *running_thread;
    block_state& block = *self.warp->block;
    kernel_start.acquire();
    block.handover.last_round().acquire();
    grid->launch->run(grid->launch->closure.get());
    block.handover.this_round().release();
    kernel_end.release();

    self.warp->live &= ~(1U << self.lane);
    --block.live_threads;
    stop_waiting_for(self);
    if (block.live_threads == 0) finish_block(block);
    switch_to_next_thread(*self.context);
  }
}

void prepare_shared_memory(block_state& block, std::size_t bytes) {
  std::vector<unsigned char>& storage = block.shared_storage;
  unpoison(storage.data(), storage.size());
  storage.resize(std::max(storage.size(), bytes + 2 * red_zone_bytes));
  block.shared = storage.data() + red_zone_bytes;
  paint_red_zone(storage.data());
  paint_red_zone(block.shared + bytes);
  poison(storage.data(), red_zone_bytes);
  poison(block.shared + bytes, storage.size() - red_zone_bytes - bytes);
}

void prepare_block(block_state& block, std::size_t first_fiber) {
  const kernel_launch& launch = *grid->launch;
  const std::size_t threads = volume(launch.block);
  auto& fibers = immortal<fiber_pool>();
  while (fibers.size() < first_fiber + threads) {
    fibers.push_back(std::make_unique<fiber>(run_threads_forever));
  }
  block.warps.resize((threads + warp_size - 1) / warp_size);
  for (std::size_t rank = 0; rank < threads; ++rank) {
    warp_state& warp = block.warps[rank / warp_size];
    thread_state& thread = warp.lanes[rank % warp_size];
    warp.block = &block;
    thread.warp = &warp;
    thread.lane = rank % warp_size;
    thread.index = index_of(rank, launch.block);
    thread.context = fibers[first_fiber + rank].get();
  }
  prepare_shared_memory(block, launch.shared_bytes);
}

void prepare_grid(const kernel_launch& launch) {
  const settings& active = active_settings();
  const std::uint64_t seed =
      active.seed == 0 ? 0 : random_bits(active.seed).next() + launches_since_restart++;
  grid = &immortal<running_grid>();
  grid->launch = &launch;
  grid->has_warp_reduce = active.card.major >= 8;
  grid->ready.reset(launch.resident_blocks * (volume(launch.block) / warp_size + 1), seed);
  if (grid->blocks.size() < launch.resident_blocks) grid->blocks.resize(launch.resident_blocks);
  blockDim = launch.block;
  gridDim = launch.grid;
  steps_left = active.step_budget;
  blocks_started = 0;
  blocks_run_backwards = seed % 2 == 1;
  stopped_by.reset();
  for (std::size_t place = 0; place < launch.resident_blocks; ++place) {
    prepare_block(grid->blocks[place], place * volume(launch.block));
    start_next_block(grid->blocks[place]);
  }
}

// With no thread ready, every thread that has not returned is stuck.
bool report_any_deadlock() {
  std::map<std::string, int> stuck_at;
  for (const block_state& block : grid->blocks) {
    if (block.live_threads == 0) continue;
    for (const warp_state& warp : block.warps) {
      for_each_lane(warp.live,
                    [&](unsigned lane) { ++stuck_at[to_string(warp.lanes[lane].site)]; });
    }
  }
  if (stuck_at.empty()) return false;
  std::string message = "deadlock:";
  for (const auto& [site, threads] : stuck_at) {
    message += " " + std::to_string(threads) + " threads wait at " + site + ";";
  }
  message.pop_back();
  report(fault::deadlock, message);
  return true;
}

void report_kernel_failure(const kernel_failure& failure) {
  std::string message = failure.reason;
  if (failure.site) message += " at " + to_string(*failure.site);
  if (failure.other_site) message += " and " + to_string(*failure.other_site);
  report(failure.kind,
         message + ", in block " + to_string(blockIdx) + ", thread " + to_string(threadIdx));
}

// The threads stopped in mid-kernel, so their fibers and barriers cannot be used again.
void discard_abandoned_grid() {
  auto& fibers = immortal<fiber_pool>();
  const auto unused = fibers.begin() + static_cast<std::ptrdiff_t>(grid->launch->resident_blocks *
                                                                   volume(grid->launch->block));
  for (auto stopped = fibers.begin(); stopped != unused; ++stopped) {
    (*stopped)->release_while_suspended(kernel_end);
  }
  kernel_end.acquire();
  fibers.erase(fibers.begin(), unused);
  for (block_state& block : grid->blocks) lift_carved_gaps(block);
  grid->blocks.clear();
  grid->barrier.arrived = 0;
  grid->static_shared_owner = nullptr;
  sticky_error = cudaErrorLaunchFailure;
}

}  // namespace

void run_kernel(const kernel_launch& launch) {
  ++executed.launches;
  if (launch.cooperative) executed.cooperative_blocks += volume(launch.grid);
  prepare_grid(launch);
  for (const memory_range gap : launch.carved_gaps) poison(gap.begin, gap.bytes);

  fiber caller;
  host = &caller;
  inside_kernel = true;
  kernel_start.release();
  switch_to_next_thread(caller);
  kernel_end.acquire();
  inside_kernel = false;
  host = nullptr;

  for (const memory_range gap : launch.carved_gaps) unpoison(gap.begin, gap.bytes);
  if (stopped_by) report_kernel_failure(*stopped_by);
  if (stopped_by || report_any_deadlock()) discard_abandoned_grid();
}

void restart_thread_orders() { launches_since_restart = 0; }

void suspend() {
  if (steps_left-- == 0) {
    fail_kernel(fault::runaway_kernel, "the kernel has used up its step budget");
  }
  switch_to_next_thread(*running_thread->context);
}

void fail_kernel(fault kind, const char* reason, std::optional<call_site> site,
                 std::optional<call_site> other_site) {
  // The host writes the message: a string made here would never be freed.
  stopped_by = kernel_failure{kind, reason, site, other_site};
  std::exchange(running_thread, nullptr)->context->switch_to(*host);
  __builtin_unreachable();
}

void yield_thread() {
  if (!inside_kernel) abort_with("host code called a device function");
  grid->ready.add(*running_thread->warp, 1U << running_thread->lane);
  suspend();
}

void trap(call_site site) { fail_kernel(fault::illegal_instruction, "__trap", site); }

unsigned char* dynamic_shared() { return running_thread->warp->block->shared; }

bool has_warp_reduce() {
  return inside_kernel ? grid->has_warp_reduce : current_settings().card.major >= 8;
}

}  // namespace standin::detail
