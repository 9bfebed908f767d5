// Dijkstra's search from all free rows at once, on whole lines. It finds distances and no paths, so
// equally near rows are read together.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <kuhn/detail/cpu/rows/candidate_lists.hpp>
#include <kuhn/detail/cpu/rows/line_batches.hpp>
#include <kuhn/detail/cpu/rows/row_classes.hpp>

namespace kuhn::detail::cpu {

template <class Line>
class multi_source_search {
 public:
  KUHN_COLD multi_source_search(host_arena& memory, const solve_context<Line>& work,
                                row_classes<Line>& classes, const candidate_lists<Line>& lists)
      : work_(work),
        state_(work.state),
        classes_(classes),
        lists_(lists),
        open_v_(memory.take<double>(round_up(state_.cols, 32))),
        row_distance_(memory.take<double>(state_.rows + 1)),
        queue_(memory.take<std::int32_t>(state_.rows + 1)) {}

  /// Goes on until it has reached `wanted` free columns, and returns that distance, or `most` if
  /// that is less. Columns within half of `epsilon` of the nearest are settled with it.
  KUHN_NOINLINE double run(std::int32_t wanted, double epsilon, double most = infinity) {
    const std::int32_t cols = state_.cols;
    const selection_scratch& scratch = lists_.scratch();
    double* const distance = scratch.values;
    std::fill_n(distance, round_up(cols, 32), infinity);
    std::fill_n(state_.distance, cols, infinity);
    std::fill(std::copy_n(state_.v, cols, open_v_), open_v_ + round_up(cols, 32), -infinity);
    std::int32_t queued = 0;
    for (std::int32_t row = 0; row < classes_.end(); ++row) {
      row_distance_[row] = classes_.missing[row] > 0 ? 0 : infinity;
      queue_[queued] = row;
      queued += classes_.missing[row] > 0 ? 1 : 0;
    }

    const auto collect = KUHN_FOR_ACTIVE_ISA(collect_below<double>);
    double level = 0;
    while (wanted > 0) {
      const double nearest = relax(queued, distance);
      if (!(nearest < most)) return most;
      level = nearest > level + epsilon / 2 ? nearest : level;
      const std::int32_t count =
          collect(distance, cols, std::nextafter(level + epsilon / 2, infinity), scratch.words,
                  scratch.cols);
      queued = 0;
      for (std::int32_t at = 0; at < count; ++at) {
        const std::int32_t col = scratch.cols[at];
        state_.distance[col] = level;
        distance[col] = infinity;
        open_v_[col] = -infinity;
        const std::int32_t row = state_.row_of_col[col];
        if (row == unmatched) {
          --wanted;
        } else if (row_distance_[row] == infinity) {
          row_distance_[row] = level;
          queue_[queued++] = row;
        }
      }
      work_.meter.spend(cols / 2 + tuning::bid_work);
    }
    return level;
  }

  /// Shifts the duals so that every path of up to this `length` is tight.
  KUHN_NOINLINE void raise_prices(double length) {
    for (std::int32_t col = 0; col < state_.cols; ++col)
      state_.v[col] -= greater(length - state_.distance[col], 0.0);
    for (std::int32_t row = 0; row < classes_.end(); ++row)
      classes_.u[row] += greater(length - row_distance_[row], 0.0);
  }

 private:
  /// Offers every open column a path through each queued class. Returns the least distance.
  double relax(std::int32_t queued, double* distance) {
    double nearest = infinity;
    std::int32_t at = 0;
    do {
      line_batch<Line> batch;
      for (; at < queued && batch.count < work_.lines->readable_together(); ++at) {
        const std::int32_t row = queue_[at];
        const double offset = row_distance_[row] - classes_.u[row];
        batch.add(classes_.line(row), offset);
        batch.ceiling = lesser(classes_.ceiling(row) + offset, batch.ceiling);
      }
      // An infinite line changes no distance.
      if (batch.count == 0) batch.add(classes_.line(classes_.dummy()), 0);
      nearest = relax_batch_(batch, state_.cols, open_v_, distance);
      work_.meter.spend((2 * batch.count + 1) * std::int64_t{state_.cols} / 2);
    } while (at < queued);
    return nearest;
  }

  const solve_context<Line>& work_;
  dual_state& state_;
  row_classes<Line>& classes_;
  const candidate_lists<Line>& lists_;
  /// v, or minus infinity once the column is settled.
  double* open_v_;
  double* row_distance_;
  std::int32_t* queue_;
  decltype(&scalar::relax_batch<Line>) relax_batch_ = KUHN_FOR_ACTIVE_ISA(relax_batch<Line>);
};

}  // namespace kuhn::detail::cpu
