// Each row's best column in each of 32 interleaved groups, and a bound on all its others. Prices
// only rise, so a bound stays valid, and a row's line is read again only when its list no longer
// beats the bound.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/dual_state.cuh>
#include <kuhn/detail/gpu/group/multi_block_group.cuh>
#include <kuhn/detail/gpu/rows/lines.cuh>
#include <kuhn/detail/gpu/rows/two_lowest.cuh>

namespace kuhn::detail::gpu {

/// What a column is worth to a row, plus a fixed random share of `noise`. Without that, rows that
/// are alike would all bid for one column, and only one would win in each round.
KUHN_DEVICE double value_of(double cost, double v, double noise, std::uint32_t row,
                            std::uint32_t col) {
  return cost - v + noise * (random_share<double>(row, col) - 1);
}

/// `tie_rank`, but with every held column after all the free ones.
inline constexpr std::uint32_t held_mark = 1U << 31;
KUHN_DEVICE std::uint32_t free_first_rank(std::int32_t row, std::int32_t col, std::int32_t holder) {
  return tie_rank(row, col) >> 1 | (holder == unmatched ? 0 : held_mark);
}

/// Swaps a column's place within its run of 32 for its group, or back. Each run is shuffled in its
/// own way, or the cells above and below one another in an image would share a group.
KUHN_DEVICE std::int32_t shuffle_in_span(std::int32_t col) {
  const auto span = static_cast<std::uint32_t>(col) / warp_lanes;
  return col ^ static_cast<std::int32_t>(span * 0x9e3779b1U >> 27);
}

/// What one load brings. Unused places have an infinite cost.
template <class Line>
struct alignas(16) list_part {
  static constexpr std::int32_t length = 4;
  Line costs[length];
  std::int32_t cols[length];
};

template <class Line>
struct candidate_lists {
  static constexpr std::int32_t parts_per_row = warp_lanes / list_part<Line>::length;

  list_part<Line>* parts;
  double* bounds;

  KUHN_HOST_DEVICE candidate_lists(device_arena& memory, std::int32_t most_rows)
      : parts(memory.take<list_part<Line>>(std::int64_t{most_rows} * parts_per_row)),
        bounds(memory.take<double>(most_rows)) {}

  /// Of a column that is in the row's list.
  KUHN_DEVICE double cost(std::int32_t row, std::int32_t col) const {
    constexpr std::int32_t length = list_part<Line>::length;
    const std::int32_t place = row * warp_lanes + shuffle_in_span(col) % warp_lanes;
    return ieee::to_double(parts[place / length].costs[place % length]);
  }

  /// Calls `visit(cost, col)` for the entries of every `step`th part of a list.
  template <class Visitor>
  KUHN_DEVICE void for_each_entry(std::int32_t row, Visitor visit, std::int32_t first = 0,
                                  std::int32_t step = 1) const {
    KUHN_ROLLED
    for (std::int32_t at = first; at < parts_per_row; at += step) {
      const list_part<Line> part = parts[row * parts_per_row + at];
#pragma unroll
      for (int place = 0; place < list_part<Line>::length; ++place) {
        visit(ieee::to_double(part.costs[place]), part.cols[place]);
      }
    }
  }

  /// As `row_reduce`, over the lists of the rows `row_at(0)` to `row_at(count - 1)`.
  template <class Result, class RowAt, class Add, class Finish>
  KUHN_DEVICE void row_reduce(const multi_block_group& group, std::int32_t count, RowAt row_at,
                              Add add, Finish finish) const {
    KUHN_COUNT(lists_read, group.rank() == 0 ? count : 0);
    std::int32_t shift = 0;
    while (1 << shift < parts_per_row && count << (shift + 1) <= group.size()) ++shift;
    const std::int32_t slice = lane_number() & ((1 << shift) - 1);
    KUHN_ROLLED
    for (std::int32_t at = group.spread_rank() >> shift; at - (lane_number() >> shift) < count;
         at += group.size() >> shift) {
      const std::int32_t row = at < count ? row_at(at) : unmatched;
      Result own;
      const auto visit = [&](double cost, std::int32_t col) { add(own, cost, row, col); };
      if (row != unmatched) for_each_entry(row, visit, slice, 1 << shift);
      own = multi_block_group::lanes().merge_spans(own, 1 << shift);
      if (row != unmatched && slice == 0) finish(own, row);
    }
  }
};

/// The rows whose lists are to be made afresh, and at what prices.
template <class Line>
struct refresh_order {
  candidate_lists<Line> lists;
  const std::int32_t* rows;
  std::int32_t count;
  std::int32_t cols;
  const double* v;
  const std::int32_t* row_of_col;
  double noise;

  /// Among equals a row lists its own column, or else a free one.
  KUHN_DEVICE std::uint32_t tie_order(std::int32_t row, std::int32_t col) const {
    const std::int32_t holder = row_of_col[col];
    return holder == row ? 0 : free_first_rank(row, col, holder) | 1;
  }
};

/// By one warp. An invalid cost is listed as minus infinity.
template <class Lines, class Line>
KUHN_DEVICE void make_list(const Lines& lines, const refresh_order<Line>& order, std::int32_t row) {
  constexpr int batch = Lines::batch;
  double best = infinity;
  double second = infinity;
  auto best_cost = static_cast<Line>(infinity);
  std::int32_t best_col = 0;
  KUHN_ROLLED
  for (std::int32_t first = lane_number(); first - lane_number() < order.cols;
       first += batch * warp_lanes) {
    std::int32_t cols[batch];
    Line costs[batch];
    double v[batch];
#pragma unroll
    for (int step = 0; step < batch; ++step) {
      cols[step] = lesser(shuffle_in_span(first + step * warp_lanes), order.cols - 1);
      v[step] = order.v[cols[step]];
    }
    lines.load(row, cols, costs);
#pragma unroll
    for (int step = 0; step < batch; ++step) {
      const std::int32_t col = shuffle_in_span(first + step * warp_lanes);
      const Line cost = costs[step];
      const double value = value_of(ieee::to_double(cost), v[step], order.noise, row, col);
      if (col >= order.cols || value > second || value == infinity) continue;
      second = greater(value, best);
      if (value > best) continue;
      if (value == best && order.tie_order(row, col) > order.tie_order(row, best_col)) continue;
      best = value;
      best_cost = cost;
      best_col = col;
    }
  }
  constexpr std::int32_t length = list_part<Line>::length;
  list_part<Line>& part = order.lists.parts[(row * warp_lanes + lane_number()) / length];
  part.costs[lane_number() % length] = best_cost;
  part.cols[lane_number() % length] = best_col;
  const double bound = from_ordered_key(multi_block_group::lanes().least(ordered_key(second)));
  if (lane_number() == 0) order.lists.bounds[row] = bound;
}

/// Has no barrier of its own. Not inlined, since it holds the cost function and has many callers.
template <class Source, class Line>
__device__ __noinline__ void refresh_lists(std::int32_t warp, std::int32_t warps,
                                           const Source source, const refresh_order<Line> order) {
  source.with_lines([&](const auto& lines) {
    KUHN_ROLLED
    for (std::int32_t at = warp; at < order.count; at += warps) {
      make_list(lines, order, order.rows[at]);
    }
  });
}

}  // namespace kuhn::detail::gpu
