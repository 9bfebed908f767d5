#include "collectives.hpp"

#include <algorithm>
#include <utility>

#include "barrier_sites.hpp"
#include "host_state.hpp"
#include "scheduler.hpp"

namespace standin::detail {
namespace {

// What a shuffle reads from a lane that takes no part in it.
constexpr std::int64_t undefined_value = 0x7bad5eed7bad5eed;

std::int64_t combine(warp_operation operation, std::int64_t a, std::int64_t b) {
  switch (operation) {
    case warp_operation::reduce_min:
      return std::min(a, b);
    case warp_operation::reduce_max:
      return std::max(a, b);
    case warp_operation::reduce_add:
      return a + b;
    case warp_operation::reduce_and:
      return a & b;
    case warp_operation::reduce_xor:
      return a ^ b;
    default:
      return a | b;
  }
}

void compute_results(thread_state* lanes, unsigned group) {
  const thread_state& first = lanes[lowest_lane(group)];
  if (first.operation == warp_operation::shuffle) {
    for_each_lane(group, [&](unsigned lane) {
      const unsigned source = lanes[lane].source_lane;
      lanes[lane].result = (group >> source & 1) != 0 ? lanes[source].value : undefined_value;
    });
  } else if (first.operation == warp_operation::match_any) {
    for_each_lane(group, [&](unsigned lane) {
      unsigned equal = 0;
      for_each_lane(group, [&](unsigned other) {
        if (lanes[other].value == lanes[lane].value) equal |= 1U << other;
      });
      lanes[lane].result = equal;
    });
  } else {
    std::int64_t total = first.value;
    for_each_lane(group & (group - 1), [&](unsigned lane) {
      total = combine(first.operation, total, lanes[lane].value);
    });
    for_each_lane(group, [&](unsigned lane) { lanes[lane].result = total; });
  }
}

// One for each mask, or a __syncwarp of some lanes would seem to order the others.
repeated_ordering& sync_ordering(warp_state& warp, unsigned mask) {
  const hidden_from_race_detector hidden;
  return warp.sync_by_mask[mask];
}

void complete_if_all_arrived(const thread_state& member) {
  warp_state& warp = *member.warp;
  const unsigned group = member.mask & warp.live;
  if ((group & ~warp.in_collective) != 0) return;
  for (unsigned rest = group; rest != 0; rest &= rest - 1) {
    const thread_state& other = warp.lanes[lowest_lane(rest)];
    // It may yet come here, once its own collective is done.
    if (other.mask != member.mask) return;
    if (other.operation != member.operation || !same_site(other.site, member.site)) {
      fail_kernel(fault::divergent_collective, "lanes of one mask are in different collectives",
                  member.site, other.site);
    }
  }
  if (member.operation == warp_operation::sync) {
    note_executed(member.site);
    if (has_thread_sanitizer()) sync_ordering(warp, member.mask).advance();
  } else {
    compute_results(warp.lanes, group);
  }
  ++executed.warp_collectives;
  warp.in_collective &= ~group;
  grid->ready.add(warp, group);
}

std::int64_t join_collective(warp_operation operation, unsigned mask, std::int64_t value,
                             call_site site) {
  thread_state& self = *running_thread;
  if ((mask >> self.lane & 1) == 0) {
    fail_kernel(fault::divergent_collective, "the mask leaves out the calling lane", site);
  }
  self.site = site;
  self.operation = operation;
  self.mask = mask;
  self.value = value;
  self.warp->in_collective |= 1U << self.lane;
  complete_if_all_arrived(self);
  suspend();
  return self.result;
}

unsigned source_lane(shuffle_mode mode, unsigned lane, unsigned operand, unsigned width) {
  const unsigned first = lane & ~(width - 1);
  const unsigned end = first + width;
  operand %= warp_size;
  switch (mode) {
    case shuffle_mode::index:
      return first + operand % width;
    case shuffle_mode::up:
      return lane >= first + operand ? lane - operand : lane;
    case shuffle_mode::down:
      return lane + operand < end ? lane + operand : lane;
    case shuffle_mode::butterfly:
      return (lane ^ operand) < end ? lane ^ operand : lane;
  }
  __builtin_unreachable();
}

// Returns what to acquire on waking.
ordering_point& arrive(barrier_state& barrier, call_site site) {
  if (barrier.arrived++ == 0) barrier.site = site;
  if (!same_site(barrier.site, site)) {
    fail_kernel(fault::divergent_collective, "threads are at different barriers", site,
                barrier.site);
  }
  running_thread->site = site;
  barrier.ordering.this_round().release();
  return barrier.ordering.this_round();
}

void begin_next_round(barrier_state& barrier) {
  barrier.arrived = 0;
  barrier.ordering.advance();
}

void wake(block_state& block) {
  for (warp_state& warp : block.warps) grid->ready.add(warp, warp.live);
}

void complete_if_all_arrived(block_state& block) {
  if (block.barrier.arrived == 0 || block.barrier.arrived < block.live_threads) return;
  block.last_vote = {std::exchange(block.yes_votes, 0), static_cast<int>(block.live_threads)};
  ++executed.block_barriers;
  begin_next_round(block.barrier);
  wake(block);
}

}  // namespace

void stop_waiting_for(thread_state& returned) {
  warp_state& warp = *returned.warp;
  for_each_lane(warp.in_collective, [&](unsigned lane) {
    if ((warp.in_collective >> lane & 1) != 0) complete_if_all_arrived(warp.lanes[lane]);
  });
  complete_if_all_arrived(*warp.block);
}

std::int64_t warp_collective(warp_operation operation, unsigned mask, std::int64_t value,
                             call_site site) {
  if (operation == warp_operation::ballot) {
    value = value != 0 ? std::int64_t{1} << running_thread->lane : 0;
  } else if (operation != warp_operation::match_any && !grid->has_warp_reduce) {
    fail_kernel(fault::illegal_instruction, "a warp reduction needs sm_80", site);
  }
  return join_collective(operation, mask, value, site);
}

std::int64_t shuffle(shuffle_mode mode, unsigned mask, std::int64_t value, unsigned operand,
                     int width, call_site site) {
  if (width < 1 || width > static_cast<int>(warp_size) || (width & (width - 1)) != 0) {
    fail_kernel(fault::illegal_instruction, "a shuffle's width must divide 32", site);
  }
  running_thread->source_lane =
      source_lane(mode, running_thread->lane, operand, static_cast<unsigned>(width));
  return join_collective(warp_operation::shuffle, mask, value, site);
}

void sync_warp(unsigned mask, call_site site) {
  if (is_dropped(site)) return;
  ordering_point* ordering =
      has_thread_sanitizer() ? &sync_ordering(*running_thread->warp, mask).this_round() : nullptr;
  if (ordering != nullptr) ordering->release();
  join_collective(warp_operation::sync, mask, 0, site);
  if (ordering != nullptr) ordering->acquire();
}

block_vote sync_block_and_vote(bool predicate, call_site site) {
  block_state& block = *running_thread->warp->block;
  ordering_point& ordering = arrive(block.barrier, site);
  block.yes_votes += predicate ? 1 : 0;
  complete_if_all_arrived(block);
  suspend();
  ordering.acquire();
  return block.last_vote;
}

void sync_block(call_site site) {
  if (is_dropped(site)) return;
  if (running_thread->warp->block->barrier.arrived == 0) note_executed(site);
  sync_block_and_vote(false, site);
}

void sync_grid(call_site site) {
  const kernel_launch& launch = *grid->launch;
  if (!launch.cooperative)
    fail_kernel(fault::bad_launch, "a grid sync needs a cooperative launch", site);
  if (is_dropped(site)) return;
  ordering_point& ordering = arrive(grid->barrier, site);
  if (grid->barrier.arrived == volume(launch.grid) * volume(launch.block)) {
    note_executed(site);
    ++executed.grid_barriers;
    begin_next_round(grid->barrier);
    for (std::size_t place = 0; place < launch.resident_blocks; ++place) wake(grid->blocks[place]);
  }
  suspend();
  ordering.acquire();
}

}  // namespace standin::detail
