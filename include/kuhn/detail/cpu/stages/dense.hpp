// The method that reads whole lines: when each of its steps pays, and their loops for each
// instruction set.
#pragma once

#include <cmath>
#include <cstdint>

#include <kuhn/detail/cpu/dual_state.hpp>
#include <kuhn/detail/cpu/rows/duplicate_rows.hpp>
#include <kuhn/detail/cpu/rows/row_top2.hpp>
#include <kuhn/detail/cpu/solve_context.hpp>
#include <kuhn/detail/cpu/stages/bids.hpp>
#include <kuhn/detail/cpu/tuning.hpp>

namespace kuhn::detail::cpu {

/// Takes `col`, which `row` holds, out of a search on whole lines.
KUHN_INLINE void settle(const dual_state& state, std::int32_t place, std::int32_t col,
                        std::int32_t row, double distance) {
  state.settled[place] = {distance, state.v[col], col, row};
  state.v[col] = -infinity;
  state.distance[col] = infinity;
}

constexpr std::int64_t dense_step_work(std::int64_t cols) { return 2 * cols + tuning::bid_work; }

}  // namespace kuhn::detail::cpu

#define KUHN_ISA_BODY <kuhn/detail/cpu/stages/dense.inl>
#include <kuhn/detail/cpu/simd/each_isa.inl>

namespace kuhn::detail::cpu {

template <class Line>
class dense_method {
 public:
  explicit dense_method(const solve_context<Line>& work) : work_(work) {}

  /// Returns false if a cost is invalid.
  KUHN_NOINLINE bool reduce_rows() {
    const std::int32_t rows = work_.state.rows;
    if (rows_with_top2_ < rows && find_top2(work_, rows_with_top2_, rows)) rows_with_top2_ = rows;
    const bool has_top2 = rows_with_top2_ >= rows;
    if (!has_top2 && work_.lines->lies_across()) work_.lines->expect_all();
    if (!KUHN_FOR_ACTIVE_ISA(reduce_rows<Line>)(work_, has_top2)) return false;
    if (work_.state.limit < infinity) drop_rows_with_no_other_choice(work_.state);
    work_.lines->expect(tuning::lines_per_free_row * work_.state.free_count);
    return true;
  }
  /// Right after the initial bids. Returns true if so few rows differ that searches on whole lines
  /// are the quickest method.
  bool find_duplicate_rows() const {
    const dual_state& state = work_.state;
    if (state.rows < tuning::duplicate_rows || state.free_count * 2 <= state.rows) return false;
    const double distinct = state.rows - link_duplicate_rows(work_);
    return distinct < state.rows * tuning::distinct_share &&
           distinct * state.rows <= tuning::distinct_rows * state.cols;
  }
  /// Does nothing unless it is valid and likely to pay.
  void reduce_free_cols() const {
    const dual_state& state = work_.state;
    const bool matches_all = state.rows == state.cols && work_.must_match_all();
    const std::int32_t worthwhile =
        tuning::reduction_free_rows + state.rows / tuning::reduction_rows_per_free;
    if (!matches_all || state.free_count < worthwhile) return;
    work_.lines->expect_all();
    KUHN_FOR_ACTIVE_ISA(reduce_free_cols<Line>)(work_);
  }
  void bid_in_rounds() const {
    for (std::int32_t round = 0; round < tuning::bid_rounds && work_.state.free_count > 0; ++round)
      KUHN_FOR_ACTIVE_ISA(bid_again<Line>)(work_);
  }
  search_result search(std::int32_t row) const {
    return KUHN_FOR_ACTIVE_ISA(search<Line>)(work_, row);
  }

 private:
  const solve_context<Line>& work_;
  std::int32_t rows_with_top2_ = 0;
};

}  // namespace kuhn::detail::cpu
