// What the tests of the device's own paths share.
#pragma once

#include <cuda_runtime.h>

#include <utility>

#include <kuhn/detail/gpu/tuning.cuh>

#include "device/runtime.cuh"
#include "support/testing.hpp"

namespace kuhn::test {

using detail::gpu::tuning;

/// Changes the back end's numbers for as long as it lives.
class scoped_tuning {
 public:
  explicit scoped_tuning(const tuning& wanted)
      : before_(std::exchange(detail::gpu::active_tuning, wanted)) {}
  scoped_tuning(const scoped_tuning&) = delete;
  scoped_tuning& operator=(const scoped_tuning&) = delete;
  ~scoped_tuning() { detail::gpu::active_tuning = before_; }

 private:
  tuning before_;
};

/// The defaults, with one number changed.
template <class Number>
tuning changed(Number tuning::* member, std::int64_t value, tuning numbers = {}) {
  numbers.*member = static_cast<Number>(value);
  return numbers;
}

/// Gives even a tiny problem a block of this size.
inline tuning blocks_of(std::int32_t threads) {
  tuning numbers;
  numbers.warp_costs = 0;
  numbers.least_block_threads = threads;
  numbers.most_block_threads = threads;
  return numbers;
}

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
