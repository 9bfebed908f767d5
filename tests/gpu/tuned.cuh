// What the tests of the device's own paths share.
#pragma once

#include <cuda_runtime.h>

#include <utility>

#include <kuhn/detail/gpu/tuning.cuh>

#include "device/runtime.cuh"
#include "support/testing.hpp"

namespace kuhn::test {

/// The defaults, with one number changed.
template <class Number>
tuning changed(Number tuning::* member, std::int64_t value, tuning numbers = {}) {
  numbers.*member = static_cast<Number>(value);
  return numbers;
}

/// Gives even a tiny problem a block of this size.
inline tuning blocks_of(std::int32_t threads) {
  tuning numbers;
  numbers.small_group_costs = 0;
  numbers.block_threads = threads;
  return numbers;
}

/// Gives even a tiny problem a multi-block group of several blocks.
inline tuning several_blocks() {
  tuning numbers = blocks_of(32);
  numbers.multi_block_rows = 0;
  numbers.multi_block_costs_per_block = 64;
  numbers.budgets.lone_block_bidders = 6;
  return numbers;
}

/// Exact bids stop after their first round, or else go on while they place any row.
inline tuning with_later_bids(bool has_them, tuning numbers = {}) {
  numbers.budgets.least_placed = has_them ? 1 : INT16_MAX;
  return numbers;
}

/// Free rows are placed one by one, or else all by searches for all at once.
inline tuning with_single_paths(bool has_them, tuning numbers = {}) {
  numbers.budgets.steps_per_search = has_them ? INT16_MAX : 0;
  return numbers;
}

inline tuning with_eager_passes(std::int8_t passes, tuning numbers = {}) {
  numbers.budgets.eager_passes = passes;
  return numbers;
}

inline job by_method(method wanted, job call) {
  call.options.method = wanted;
  return call;
}

inline job by_auction(job call) { return by_method(method::auction, std::move(call)); }

inline job job_of(family kind, int count, int rows, int cols, cost_type type = cost_type::f32) {
  dice random(rows * 1000 + cols);
  std::vector<matrix> costs;
  costs.reserve(count);
  for (int at = 0; at < count; ++at)
    costs.push_back(ordinary_costs(random, type, rows, cols, kind));
  return make_job(type, costs);
}

#if defined(KUHN_STANDIN)
inline standin::counters work_done_for(const job& call) {
  standin::reset_counters();
  solve(call);
  return standin::read_counters();
}
#endif

}  // namespace kuhn::test
