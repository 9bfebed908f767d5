// The two ways to find rows' lowest costs: across their lines, or along them.

/// With one row to a lane, adds a tile to its rows' `top2`. Returns false if a cost may be NaN.
template <class Line>
KUHN_ISA bool reduce_across(spans_of<Line> columns, tile part, row_top2<Line> top2) {
  bool is_clean = true;
  for (std::int32_t row = 0; row < part.rows; row += lanes<Line>) {
    placed_top2<Line> lowest{{load(top2.best + row), load(top2.second + row)},
                             load(top2.best_col + row)};
    vec<Line> sum = splat(Line{0});
    vec<Line> col = splat(static_cast<Line>(part.col));
    const std::uintptr_t ahead = tuning::prefetched_lines * columns.stride * sizeof(Line);
    KUHN_NO_UNROLL
    for (std::int32_t at = 0; at < part.cols; ++at, col += splat(Line{1})) {
      const Line* const column = columns.first + at * columns.stride;
      prefetch(column + row, ahead);
      const vec<Line> costs = load_within(column, row, part.rows);
      lowest.add(costs, col);
      sum += costs;
    }
    store(top2.best + row, lowest.best);
    store(top2.second + row, lowest.second);
    store(top2.best_col + row, lowest.place);
    is_clean = is_clean && !has_nan_lane<Line>(sum);
  }
  return is_clean;
}

/// Each lane's least in the chunk from `start`. The costs are added to `sum`.
template <class Line>
KUHN_ISA KUHN_INLINE vec<Line> least_of_chunk(const Line* line, std::int32_t start,
                                              std::int32_t cols, vec<Line>& sum) {
  constexpr std::int32_t step = lanes<Line>;
  vec<Line> least = infinities<Line>();
  vec<Line> own_sum = splat(-Line{0});
  if (start + chunk <= cols) {
    KUHN_UNROLL
    for (std::int32_t at = 0; at < chunk; at += 2 * step) {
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

/// From the two lowest costs of each chunk to those of the line, by reading the best chunk again.
template <class Line>
KUHN_ISA KUHN_INLINE void look_into_chunk(const Line* line, std::int32_t cols,
                                          const placed_top2<Line>& chunks, row_top2<Line> own) {
  const two_lowest two = chunks.across();
  const vec<Line> best = splat(static_cast<Line>(two.best));
  const Line place = min_across(chunks.best == best ? chunks.place : infinities<Line>());
  const auto start = static_cast<std::int32_t>(lesser(place, static_cast<Line>(cols - chunk)));
  std::uint64_t holders = 0;
  vec<Line> others = splat(static_cast<Line>(two.second));
  KUHN_UNROLL
  for (std::int32_t at = 0; at < chunk; at += lanes<Line>) {
    const vec<Line> costs = load(line + start + at);
    holders |= std::uint64_t{equal_bits(costs, best)} << at;
    others = min(costs == best ? infinities<Line>() : costs, others);
  }
  *own.best = static_cast<Line>(two.best);
  *own.second = (holders & (holders - 1)) != 0 ? *own.best : min_across(others);
  // There is no holder if the costs changed meanwhile.
  *own.best_col = static_cast<Line>(start + lowest_bit(holders | std::uint64_t{1} << 63));
}

/// For lines of a chunk or more. Taking each chunk's least first saves two comparisons in
/// three. A few lines take turns of `turn` costs. Returns false if a cost may be NaN.
template <class Line>
KUHN_ISA KUHN_NOINLINE bool reduce_along(spans_of<Line> lines, std::int32_t rows, std::int32_t cols,
                                         std::int32_t turn, row_top2<Line> top2) {
  constexpr std::int32_t together = tuning::lines_together;
  for (std::int32_t first = 0; first < rows; first += together) {
    const std::int32_t count = lesser(together, rows - first);
    placed_top2<Line> chunks[together];
    for (placed_top2<Line>& own : chunks) own.best = own.second = own.place = infinities<Line>();
    vec<Line> sum = splat(Line{0});
    for (std::int32_t from = 0; from < cols; from += turn) {
      KUHN_NO_UNROLL
      for (std::int32_t at = 0; at < count; ++at) {
        const Line* const line = lines.first + (first + at) * lines.stride;
        placed_top2<Line> own = chunks[at];
        for (std::int32_t start = from; start < lesser(from + turn, cols); start += chunk)
          own.add(least_of_chunk(line, start, cols, sum), splat(static_cast<Line>(start)));
        chunks[at] = own;
      }
    }
    if (has_nan_lane<Line>(sum)) return false;
    KUHN_NO_UNROLL
    for (std::int32_t at = 0; at < count; ++at) {
      look_into_chunk(lines.first + (first + at) * lines.stride, cols, chunks[at],
                      top2.from(first + at));
    }
  }
  return true;
}
