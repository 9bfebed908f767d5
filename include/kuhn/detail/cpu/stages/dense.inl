// Jonker and Volgenant (1987), on whole lines: bids with epsilon 0, then shortest augmenting paths.

/// Every row bids once, at zero prices. Returns false if a cost is invalid.
template <class Line>
KUHN_ISA bool reduce_rows(const solve_context<Line>& work, bool has_top2) {
  dual_state state = work.state;
  state.clear_columns();

  line_source<Line>& lines = *work.lines;
  const row_top2<Line> top2 = work.top2;
  const bool is_long =
      state.cols >= 2 * chunk && state.cols <= top2.most_cols && !lines.are_stored();
  double largest_best = 0;
  for (std::int32_t row = 0; row < state.rows; ++row) {
    const Line* line = nullptr;
    bool is_known = has_top2;
    if (!has_top2) {
      line = lines.line(row, work.buffer);
      is_known =
          is_long && reduce_along<Line>({line, 0}, 1, state.cols, state.cols, top2.from(row));
      work.meter.spend(state.cols);
    }
    const two_lowest lowest =
        is_known ? two_lowest{top2.best[row], top2.second[row]} : scan_costs(line, state.cols);
    if (!is_valid_cost(lowest.best)) return false;

    const auto best = static_cast<Line>(lowest.best);
    const bool is_unique = lowest.best < lowest.second;
    std::int32_t col = is_known ? static_cast<std::int32_t>(top2.best_col[row]) : unmatched;
    if (!(lowest.best < state.limit)) {
      col = unmatched;
    } else if (!is_known || (!is_unique && !state.is_free(col))) {
      col = lines.lies_across() ? lines.find_free(work.state, row, col, best)
                                : locate(has_top2 ? lines.line(row, work.buffer) : line, state.cols,
                                         best, state.free_col_bits, is_unique);
    }
    note_initial_bid(state, row, col, lowest, largest_best);
  }
  settle_initial_bids(work.state, largest_best);
  return true;
}

/// Column reduction, right after the initial bids: each free column's price falls until some row
/// is indifferent to it. Only where every column ends up matched may free ones differ in price.
template <class Line>
KUHN_ISA void reduce_free_cols(const solve_context<Line>& work) {
  constexpr std::int32_t step = lanes<double>;
  const dual_state state = work.state;
  double* const slack = state.distance;
  for (std::int32_t col = 0; col < state.cols; col += step)
    store(slack + col, splat(state.bid_cap));
  for (std::int32_t row = 0; row < state.rows; ++row) {
    const Line* const line = work.lines->line(row, work.buffer);
    const doubles u = splat(greater(state.u[row], initial_best(state, row)));
    std::int32_t col = 0;
    for (; col + step <= state.cols; col += step) {
      store(slack + col, min(load_doubles(line + col) - u, load(slack + col)));
    }
    if (col < state.cols) {
      store(slack + col,
            min(load_first_doubles(line + col, state.cols - col) - u, load(slack + col)));
    }
  }
  work.meter.spend(std::int64_t{state.rows} * state.cols);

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

/// One round of bids by the free rows.
template <class Line>
KUHN_ISA void bid_again(const solve_context<Line>& work) {
  dual_state state = work.state;
  std::int32_t still_free = 0;
  for (std::int32_t at = 0; at < state.free_count; ++at) {
    const std::int32_t row = state.free_rows[at];
    const two_lowest lowest =
        scan_values(work.lines->line(row, work.buffer), state.v, state.cols, state.distance);
    std::int32_t loser = row;
    if (lowest.best < state.limit) {
      const std::int32_t col =
          locate(state.distance, round_up(state.cols, lanes<double>), lowest.best,
                 state.free_col_bits, lowest.best < lowest.second);
      loser = place_bid(state, row, col, lowest);
    }
    state.free_rows[still_free] = loser;
    still_free += loser != unmatched ? 1 : 0;
    work.meter.spend(dense_step_work(state.cols));
  }
  work.state.free_count = still_free;
}

template <bool IsFirst>
KUHN_ISA KUHN_INLINE doubles relax_lanes(const dual_state& state, std::int32_t col, doubles costs,
                                         doubles offset, doubles row) {
  doubles through = costs - load(state.v + col);
  if constexpr (!IsFirst) {
    through += offset;
    const doubles known = load(state.distance + col);
    row = through < known ? row : load(state.predecessor + col);
    through = min(through, known);
  }
  store(state.distance + col, through);
  store(state.predecessor + col, row);
  return through;
}

/// Offers every column a path through `row`. Returns the nearest unsettled column's distance.
template <bool IsFirst, class Line>
KUHN_ISA KUHN_INLINE double relax(const dual_state& state, const Line* line, std::int32_t row,
                                  double row_offset) {
  constexpr std::int32_t step = lanes<double>;
  const doubles offset = splat(row_offset);
  const doubles from = splat(static_cast<double>(row));
  doubles nearest = infinities<double>();
  std::int32_t col = 0;
  for (; col + 2 * step <= state.cols; col += 2 * step) {
    const doubles first = relax_lanes<IsFirst>(state, col, load_doubles(line + col), offset, from);
    const doubles second =
        relax_lanes<IsFirst>(state, col + step, load_doubles(line + col + step), offset, from);
    nearest = min(min(first, second), nearest);
  }
  KUHN_NO_UNROLL
  for (; col < state.cols; col += step) {
    const doubles costs = load_doubles_within(line, col, state.cols);
    nearest = min(relax_lanes<IsFirst>(state, col, costs, offset, from), nearest);
  }
  return min_across(nearest);
}

/// Places a free row by Dijkstra's shortest path to any free column.
template <class Line>
KUHN_ISA search_result search(const solve_context<Line>& work, std::int32_t source) {
  const dual_state state = work.state;
  const std::int32_t length = round_up(state.cols, lanes<double>);
  dummy_column exit{0, source};
  std::int32_t settled_count = 0;
  std::int32_t sink = unmatched;
  double nearest = relax<true>(state, work.lines->line(source, work.buffer), source, 0);
  while (nearest < exit.key + state.limit) {
    work.meter.spend(dense_step_work(state.cols));
    const std::int32_t col = locate(state.distance, length, nearest, state.free_col_bits, false,
                                    (source + settled_count) * golden_step >> 16);
    const std::int32_t row = state.row_of_col[col];
    if (row == unmatched) {
      sink = col;
      break;
    }
    settle(state, settled_count++, col, row, nearest);
    if (state.has_duplicate_rows) {
      for (std::int32_t duplicate = state.next_duplicate[row]; duplicate != row;
           duplicate = state.next_duplicate[duplicate]) {
        const std::int32_t held = state.col_of_row[duplicate];
        if (held != unmatched) settle(state, settled_count++, held, duplicate, nearest);
      }
    }
    const double offset = nearest - state.u[row];
    exit.offer(offset, row);
    nearest = relax<false>(state, work.lines->line(row, work.buffer), row, offset);
  }
  return end_search(work.state, source, settled_count, sink, nearest, exit);
}
