// The dense method's loops, for each instruction set.
#pragma once

#include <cmath>
#include <cstdint>

#include <kuhn/detail/cpu/bids.hpp>
#include <kuhn/detail/cpu/job.hpp>
#include <kuhn/detail/cpu/lanes.hpp>
#include <kuhn/detail/cpu/market.hpp>
#include <kuhn/detail/cpu/tuning.hpp>
#include <kuhn/detail/tally.hpp>

namespace kuhn::detail::cpu {

constexpr std::int64_t dense_step_work(std::int64_t cols) { return 2 * cols + tuning::bid_work; }

template <class Line>
KUHN_COLD bool has_nan(const Line* line, std::int32_t cols) {
  for (std::int32_t col = 0; col < cols; ++col) {
    if (std::isnan(line[col])) return true;
  }
  return false;
}

}  // namespace kuhn::detail::cpu

#define KUHN_ISA_BODY <kuhn/detail/cpu/scans.inl>
#include <kuhn/detail/cpu/each_isa.inl>
#define KUHN_ISA_BODY <kuhn/detail/cpu/dense.inl>
#include <kuhn/detail/cpu/each_isa.inl>

namespace kuhn::detail::cpu {

template <class Line>
class dense_method {
 public:
  explicit dense_method(const job<Line>& work) : work_(work) {}

  bool open_bidding() const { return KUHN_FOR_ACTIVE_ISA(open_bidding<Line>)(work_); }
  /// Does nothing unless it is valid and likely to pay.
  void reduce_free_cols() const {
    const market& state = work_.state;
    const bool matches_all =
        state.rows == state.cols && !work_.task.may_drop_rows && state.limit == infinity;
    if (matches_all && state.free_count >= tuning::reduction_free_rows)
      KUHN_FOR_ACTIVE_ISA(reduce_free_cols<Line>)(work_);
  }
  void bid_again() const { KUHN_FOR_ACTIVE_ISA(bid_again<Line>)(work_); }
  search_result search(std::int32_t row) const {
    return KUHN_FOR_ACTIVE_ISA(search<Line>)(work_, row);
  }

 private:
  const job<Line>& work_;
};

}  // namespace kuhn::detail::cpu
