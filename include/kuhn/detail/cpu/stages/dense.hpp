// The method that reads whole lines: when each of its steps pays, and their loops for each
// instruction set.
#pragma once

#include <cmath>
#include <cstdint>

#include <kuhn/detail/cpu/dual_state.hpp>
#include <kuhn/detail/cpu/rows/duplicate_rows.hpp>
#include <kuhn/detail/cpu/rows/line_batches.hpp>
#include <kuhn/detail/cpu/rows/row_top2.hpp>
#include <kuhn/detail/cpu/solve_context.hpp>
#include <kuhn/detail/cpu/stages/bids.hpp>
#include <kuhn/detail/cpu/tuning.hpp>

namespace kuhn::detail::cpu {

/// A search on whole lines, under way.
struct dense_search {
  std::int32_t source;
  std::int32_t settled_count;
  dummy_column exit;
  /// The distance of the nearest column that is not settled.
  double nearest;

  /// Takes `col`, which `row` holds, out of the search, with those of the row's duplicates. Returns
  /// what a path through the row adds to its costs.
  KUHN_INLINE double settle(const dual_state& state, std::int32_t col, std::int32_t row) {
    settle_one(state, col, row);
    if (state.has_duplicate_rows) {
      for (std::int32_t duplicate = state.next_duplicate[row]; duplicate != row;
           duplicate = state.next_duplicate[duplicate]) {
        const std::int32_t held = state.col_of_row[duplicate];
        if (held != unmatched) settle_one(state, held, duplicate);
      }
    }
    const double offset = nearest - state.u[row];
    exit.offer(offset, row);
    return offset;
  }

  KUHN_INLINE void settle_one(const dual_state& state, std::int32_t col, std::int32_t row) {
    state.settled[settled_count++] = {nearest, state.v[col], col, row};
    state.v[col] = -infinity;
    state.distance[col] = infinity;
  }
};

/// Along the path that ends at `col`, replaces each label of a batch by the row that it came
/// through.
template <class Line>
KUHN_NOINLINE void resolve_predecessors(const solve_context<Line>& work, std::int32_t col) {
  const dual_state& state = work.state;
  while (col != unmatched) {
    if (state.predecessor[col] < 0) {
      const auto first = static_cast<std::int32_t>(-1 - state.predecessor[col]);
      double least = infinity;
      state.predecessor[col] = state.settled[first].row;
      for (std::int32_t at = first; at < state.batch_ends[first]; ++at) {
        const auto [distance, v, held, row] = state.settled[at];
        // A row's duplicates follow it, and their columns have no path of their own.
        if (at > first &&
            state.first_duplicate(row) == state.first_duplicate(state.settled[at - 1].row))
          continue;
        const double length = work.lines->cost(row, col) + (distance - state.u[row]);
        state.predecessor[col] = length < least ? row : state.predecessor[col];
        least = lesser(length, least);
      }
    }
    col = state.col_of_row[static_cast<std::int32_t>(state.predecessor[col])];
  }
}

struct line_choice : two_lowest {
  std::int32_t col;
};

constexpr std::int64_t dense_step_work(std::int64_t cols) { return 2 * cols + tuning::bid_work; }
inline bool is_long_line(std::int64_t cols) {
  return dense_step_work(cols) > active_tuning.step_work;
}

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
    work_.lines->expect(std::int64_t{2} * work_.state.free_count);
    return true;
  }
  /// Call after changing the lines.
  void start_again() { rows_with_top2_ = 0; }

  /// Column reduction, right after the initial bids: each free column's price falls until some row
  /// is indifferent to it. Only where every column ends up matched may free ones differ in price.
  KUHN_NOINLINE void reduce_free_cols() const {
    const dual_state state = work_.state;
    if (!work_.matches_all_cols() || state.free_count < state.rows * tuning::least_progress / 2 + 3)
      return;
    work_.lines->expect_all();
    double* const slack = state.distance;
    std::fill_n(slack, padded_length(state.cols), state.bid_cap);
    const auto relax = KUHN_FOR_ACTIVE_ISA(relax_batch<Line>);
    for (std::int32_t row = 0; row < state.rows;) {
      line_batch<Line> batch;
      for (; row < state.rows && batch.count < work_.lines->readable_together(); ++row)
        batch.add(work_.lines->line(row, work_.buffer),
                  -greater(state.u[row], initial_best(state, row)));
      relax(batch, state.cols, state.v, slack);
      work_.meter.spend(batch.count * std::int64_t{state.cols});
    }

    // All prices then rise together, so that none is negative.
    double largest = 0;
    for (std::int32_t col = 0; col < state.cols; ++col) {
      const double falls[] = {0, slack[col]};
      slack[col] = falls[state.row_of_col[col] == unmatched];
      largest = greater(slack[col], largest);
    }
    for (std::int32_t at = 0; at < state.cols; ++at) {
      state.v[at] += slack[at] - largest;
      state.u[at] += largest;
    }
  }

  /// While they make progress.
  void bid_in_rounds() const {
    const std::int32_t& free_count = work_.state.free_count;
    for (std::int32_t round = 0; round < tuning::bid_rounds && free_count > 0; ++round) {
      const std::int32_t before = free_count;
      KUHN_FOR_ACTIVE_ISA(bid_again<Line>)(work_);
      // A few rows may well all fail in one round.
      if (!has_progressed(before, free_count - 1)) break;
    }
  }

  search_result search(std::int32_t row) const {
    return KUHN_FOR_ACTIVE_ISA(search<Line>)(work_, row);
  }

 private:
  const solve_context<Line>& work_;
  std::int32_t rows_with_top2_ = 0;
};

}  // namespace kuhn::detail::cpu
