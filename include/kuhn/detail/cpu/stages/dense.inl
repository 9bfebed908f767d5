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
    top2.best[row] = best;
    top2.second[row] = static_cast<Line>(lowest.second);
    note_initial_bid(state, row, col, lowest, largest_best);
  }
  settle_initial_bids(work.state, largest_best, 0);
  return true;
}

/// A row's best column at the prices `v`: among equals, one whose bit is set in `preferred`. It is
/// `unmatched` if none is below the limit.
template <class Line>
KUHN_ISA KUHN_INLINE line_choice best_on_line(const Line* line, const double* v,
                                              const dual_state& state,
                                              const std::uint32_t* preferred) {
  const two_lowest lowest = scan_values(line, v, state.cols, state.distance);
  if (!(lowest.best < state.limit)) return {lowest, unmatched};
  return {lowest, locate(state.distance, round_up(state.cols, lanes<double>), lowest.best,
                         preferred, lowest.best < lowest.second)};
}

/// The same, compiled once for the callers that are in no hurry.
template <class Line>
KUHN_ISA KUHN_NOINLINE line_choice choose_on_line(const Line* line, const double* v,
                                                  const dual_state& state,
                                                  const std::uint32_t* preferred) {
  return best_on_line(line, v, state, preferred);
}

/// The columns that a row likes as much as its best, up to rounding, at the prices `v`.
template <class Line>
KUHN_ISA std::int32_t count_ties(const Line* line, const double* v, const dual_state& state) {
  const two_lowest lowest = choose_on_line(line, v, state, state.free_col_bits);
  const double highest = lowest.best + greater(std::fabs(lowest.best), state.peak) * rounding_share;
  if (!(lowest.second <= highest && highest < state.limit)) return 1;
  std::int32_t others = 0;
  const std::int32_t length = round_up(state.cols, lanes<double>);
  KUHN_NO_UNROLL
  for (std::int32_t col = 0; col < length; col += lanes<double>)
    others += count_bits(less_bits(splat(highest), load(state.distance + col)));
  return length - others;
}

/// Notes every row's initial bid, at the state's prices. Returns the largest of their magnitudes.
template <class Line>
KUHN_ISA double note_bids_at_prices(const solve_context<Line>& work) {
  dual_state& state = work.state;
  double largest_best = 0;
  for (std::int32_t row = 0; row < state.rows; ++row) {
    const line_choice choice =
        choose_on_line(work.lines->line(state.first_duplicate(row), work.buffer), state.v, state,
                       state.free_col_bits);
    note_initial_bid(state, row, choice.col, choice, largest_best);
    work.meter.spend(dense_step_work(state.cols));
  }
  return largest_best;
}

/// One round of bids by the free rows.
template <class Line>
KUHN_ISA void bid_again(const solve_context<Line>& work) {
  dual_state state = work.state;
  std::int32_t still_free = 0;
  for (std::int32_t at = 0; at < state.free_count; ++at) {
    const std::int32_t row = state.free_rows[at];
    const line_choice choice =
        best_on_line(work.lines->line(row, work.buffer), state.v, state, state.free_col_bits);
    const std::int32_t loser =
        choice.col == unmatched ? row : place_bid(state, row, choice.col, choice);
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

/// `relax` for several rows. A column's predecessor becomes `label`, which stands for all of them.
template <class Line>
KUHN_ISA KUHN_INLINE double relax_together(const dual_state& state, const line_batch<Line> batch,
                                           double label) {
  constexpr std::int32_t step = lanes<double>;
  constexpr std::int32_t count = tuning::lines_together;
  const doubles zero = splat(-0.0);
  doubles nearest = infinities<double>();
  std::int32_t col = 0;
  KUHN_NO_UNROLL
  for (; col + step <= state.cols; col += step) {
    const doubles costs = least_of_batch<count, true>(batch, col, state.cols);
    nearest = min(relax_lanes<false>(state, col, costs, zero, splat(label)), nearest);
  }
  if (col < state.cols) {
    const doubles costs = least_of_batch<count, false>(batch, col, state.cols);
    nearest = min(relax_lanes<false>(state, col, costs, zero, splat(label)), nearest);
  }
  return min_across(nearest);
}

/// Goes on with a search while several held columns are equally near, and reads their rows' lines
/// together. Only for stored lines.
template <class Line>
KUHN_ISA KUHN_NOINLINE void search_through_ties(const solve_context<Line>& work,
                                                dense_search& search) {
  const dual_state state = work.state;
  const std::int32_t length = round_up(state.cols, lanes<double>);
  const std::int32_t blocks = divide_up(length, 32);
  const double level = search.nearest;
  while (search.nearest <= level && level < search.exit.key + state.limit) {
    std::int32_t tied[tuning::lines_together];
    std::int32_t count = 0;
    const std::int32_t first_block = scattered(search.settled_count + search.source, blocks);
    for (std::int32_t turn = 0; turn < blocks; ++turn) {
      const std::int32_t block = first_block + turn - (first_block + turn < blocks ? 0 : blocks);
      const std::int32_t start = 32 * block;
      std::uint32_t bits = matches(state.distance + start, length - start, splat(search.nearest));
      if ((bits & state.free_col_bits[block]) != 0) return;
      for (; bits != 0 && count < tuning::lines_together; bits &= bits - 1)
        tied[count++] = start + lowest_bit(bits);
    }
    if (count < 2) return;

    line_batch<Line> batch;
    const std::int32_t first = search.settled_count;
    for (std::int32_t at = 0; at < count; ++at) {
      const std::int32_t row = state.row_of_col[tied[at]];
      if (state.v[tied[at]] == -infinity) continue;
      batch.add(work.lines->stored_from(row).first, search.settle(state, tied[at], row));
    }
    state.batch_ends[first] = search.settled_count;
    search.nearest = relax_together(state, batch, -1.0 - first);
    work.meter.spend((batch.count + 2) * std::int64_t{state.cols} + tuning::bid_work);
  }
}

/// Places a free row by Dijkstra's shortest path to any free column.
template <class Line>
KUHN_ISA search_result search(const solve_context<Line>& work, std::int32_t source) {
  const dual_state state = work.state;
  const std::int32_t length = round_up(state.cols, lanes<double>);
  dense_search search{
      source, 0, {0, source}, relax<true>(state, work.lines->line(source, work.buffer), source, 0)};
  std::int32_t sink = unmatched;
  bool has_batches = false;
  // Ties are looked for once this many steps in a row have been equally long.
  const std::int32_t tied_steps = work.lines->are_stored() ? tuning::sample_size : INT32_MAX / 2;
  std::int32_t next_try = tied_steps;
  while (search.nearest < search.exit.key + state.limit) {
    if (search.settled_count >= next_try) {
      if (search.nearest == state.settled[search.settled_count - tied_steps].distance) {
        // A copy, so that the search itself can stay in registers.
        dense_search copy = search;
        search_through_ties(work, copy);
        search = copy;
        has_batches = true;
      }
      next_try = search.settled_count + tied_steps;
      continue;
    }
    work.meter.spend(dense_step_work(state.cols));
    const std::int32_t col = locate(state.distance, length, search.nearest, state.free_col_bits,
                                    false, (source + search.settled_count) * golden_step >> 16);
    const std::int32_t row = state.row_of_col[col];
    if (row == unmatched) {
      sink = col;
      break;
    }
    const double offset = search.settle(state, col, row);
    search.nearest = relax<false>(state, work.lines->line(row, work.buffer), row, offset);
  }
  if (has_batches)
    resolve_predecessors(work, sink != unmatched ? sink : state.col_of_row[search.exit.row]);
  return end_search(work.state, source, search.settled_count, sink, search.nearest, search.exit);
}
