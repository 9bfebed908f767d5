// The two ways to find rows' lowest costs: across their lines, or along them.

/// With one row to a lane, adds a piece to its rows' `lows`. Returns false if a cost may be NaN.
template <class Line>
KUHN_ISA bool scan_across(runs_of<Line> columns, piece part, row_lows<Line> lows) {
  bool is_clean = true;
  for (std::int32_t row = 0; row < part.rows; row += lanes<Line>) {
    placed_lows<Line> lowest{{load(lows.best + row), load(lows.second + row)},
                             load(lows.best_col + row)};
    vec<Line> sum = splat(Line{0});
    vec<Line> col = splat(static_cast<Line>(part.col));
    const std::uintptr_t ahead = tuning::prefetched_columns * columns.stride * sizeof(Line);
    KUHN_NO_UNROLL
    for (std::int32_t at = 0; at < part.cols; ++at, col += splat(Line{1})) {
      const Line* const column = columns.first + at * columns.stride;
      prefetch(column + row, ahead);
      const vec<Line> costs = load_within(column, row, part.rows);
      lowest.add(costs, col);
      sum += costs;
    }
    store(lows.best + row, lowest.best);
    store(lows.second + row, lowest.second);
    store(lows.best_col + row, lowest.place);
    is_clean = is_clean && !has_nan_lane<Line>(sum);
  }
  return is_clean;
}

/// Each lane's least in the stretch from `start`. The costs are added to `sum`.
template <class Line>
KUHN_ISA KUHN_INLINE vec<Line> least_of_stretch(const Line* line, std::int32_t start,
                                                std::int32_t cols, vec<Line>& sum) {
  constexpr std::int32_t step = lanes<Line>;
  vec<Line> least = infinities<Line>();
  vec<Line> own_sum = splat(-Line{0});
  if (start + stretch <= cols) {
    KUHN_UNROLL
    for (std::int32_t at = 0; at < stretch; at += 2 * step) {
      const vec<Line> first = load(line + start + at);
      const vec<Line> second = load(line + start + at + step);
      least = at == 0 ? min(first, second) : min(min(first, second), least);
      own_sum += first + second;
    }
  } else {
    KUHN_NO_UNROLL
    for (std::int32_t col = start; col < cols; col += step) {
      const vec<Line> costs = load_within(line, col, cols);
      least = min(costs, least);
      own_sum += costs;
    }
  }
  sum += own_sum;
  return least;
}

/// From the lows of a line's stretches to its own, by reading the best stretch again.
template <class Line>
KUHN_ISA KUHN_INLINE void look_into_stretch(const Line* line, std::int32_t cols,
                                            const placed_lows<Line>& stretches,
                                            row_lows<Line> own) {
  const two_lowest two = stretches.across();
  const vec<Line> best = splat(static_cast<Line>(two.best));
  const Line place = min_across(stretches.best == best ? stretches.place : infinities<Line>());
  const auto start = static_cast<std::int32_t>(lesser(place, static_cast<Line>(cols - stretch)));
  std::uint64_t holders = 0;
  vec<Line> others = splat(static_cast<Line>(two.second));
  KUHN_UNROLL
  for (std::int32_t at = 0; at < stretch; at += lanes<Line>) {
    const vec<Line> costs = load(line + start + at);
    holders |= std::uint64_t{equal_bits(costs, best)} << at;
    others = min(costs == best ? infinities<Line>() : costs, others);
  }
  *own.best = static_cast<Line>(two.best);
  *own.second = (holders & (holders - 1)) != 0 ? *own.best : min_across(others);
  *own.best_col = static_cast<Line>(start + lowest_bit(holders));
}

/// For lines of a stretch or more. Taking each stretch's least first saves two comparisons in
/// three. A few lines take turns of `turn` costs. Returns false if a cost may be NaN.
template <class Line>
KUHN_ISA KUHN_NOINLINE bool scan_along(runs_of<Line> lines, std::int32_t rows, std::int32_t cols,
                                       std::int32_t turn, row_lows<Line> lows) {
  constexpr std::int32_t together = tuning::memory_streams;
  for (std::int32_t first = 0; first < rows; first += together) {
    const std::int32_t count = lesser(together, rows - first);
    placed_lows<Line> stretches[together];
    for (placed_lows<Line>& own : stretches) own.best = own.second = own.place = infinities<Line>();
    vec<Line> sum = splat(Line{0});
    for (std::int32_t from = 0; from < cols; from += turn) {
      KUHN_NO_UNROLL
      for (std::int32_t at = 0; at < count; ++at) {
        const Line* const line = lines.first + (first + at) * lines.stride;
        placed_lows<Line> own = stretches[at];
        for (std::int32_t start = from; start < lesser(from + turn, cols); start += stretch)
          own.add(least_of_stretch(line, start, cols, sum), splat(static_cast<Line>(start)));
        stretches[at] = own;
      }
    }
    if (has_nan_lane<Line>(sum)) return false;
    KUHN_NO_UNROLL
    for (std::int32_t at = 0; at < count; ++at) {
      look_into_stretch(lines.first + (first + at) * lines.stride, cols, stretches[at],
                        lows.from(first + at));
    }
  }
  return true;
}
