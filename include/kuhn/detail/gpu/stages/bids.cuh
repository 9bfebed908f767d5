// Bids, by all free rows at once. A row raises its best column's price until its second choice is
// as good, plus epsilon.
//
// With epsilon 0, every matched row holds a column that is exactly its best. Float costs have float
// prices, rounded so that this stays true: a row whose two choices are too close to tell apart
// waits for a search.
#pragma once

#include <cstdint>

#include <kuhn/detail/core/epsilon_schedule.hpp>
#include <kuhn/detail/core/refinement.hpp>
#include <kuhn/detail/gpu/rows/row_reduce.cuh>
#include <kuhn/detail/gpu/solver_state.cuh>
#include <kuhn/detail/gpu/tuning.cuh>

namespace kuhn::detail::gpu {

/// The lowest key wins a column. Any choice would be correct: this favours the larger margin, by
/// its leading bits, and then the lower row.
template <class Number>
KUHN_DEVICE std::uint32_t bid_key(Number margin, std::int32_t row) {
  constexpr auto row_bits = static_cast<std::uint32_t>(max_short_side - 1);
  float narrow;
  if constexpr (sizeof(Number) == 8) {
    narrow = ieee::from_double<float>(margin);
  } else {
    narrow = margin;
  }
  return (~bit_cast<std::uint32_t>(narrow) << 1 & ~row_bits) | row;
}

/// Clears the claim if it has this key, so that no pass need do so.
KUHN_DEVICE bool wins_claim(const dual_state& state, std::int32_t col, std::uint32_t key) {
  return atomicCAS(&state.col_notes[col].claim, key, unclaimed) == key;
}

/// The terms of bids with epsilon 0.
template <class Line>
struct exact_terms : all_columns<Line> {
  static constexpr Line epsilon = 0;
};

/// Each row adds a fixed random share of epsilon to each cost. Without that, rows that are alike
/// would all bid for one column, and only one would win in each round.
template <class Line>
struct auction_terms : all_columns<Line> {
  Line epsilon;

  KUHN_DEVICE Line seen_cost(Line cost, std::int32_t row, std::int32_t col) const {
    return ieee::fma(random_share<Line>(row, col), epsilon, cost);
  }
};

template <class Group, class Source>
class bidding {
  using Line = typename Source::line_type;

 public:
  KUHN_DEVICE bidding(Group& group, solver_state<Line>& state, const Source& lines)
      : group_(group), state_(state), lines_(lines) {
    if (is_plus_infinity(state.limit)) return;
    low_limit_ = round_down<Line>(state.limit);
    high_limit_ = round_up_to<Line>(state.limit);
  }

  /// Scans the `count` queued rows. Each claims a column, keeps its own, gives up or waits.
  template <class Terms>
  KUHN_DEVICE void place(const Terms& terms, std::int32_t count, call_site site = {}) {
    KUHN_COUNT(bid_rounds, group_.rank() == 0);
    const auto bid_for_best = [&](const row_minimum<Line>& found, std::int32_t row) {
      place_bid(terms, found, row);
    };
    row_reduce(group_, lines_, listed_rows{state_.queue.rows(), count}, terms, state_.partials,
               bid_for_best, site);
  }

  /// After a barrier, gives each claimed column to one bidder, for a rise of `cap` at most. Queues
  /// the losers and the evicted, and returns their number after another barrier.
  KUHN_DEVICE std::int32_t settle(std::int32_t count, Line cap, Line epsilon, call_site site = {}) {
    const std::int32_t* const rows = state_.queue.rows();
    for_each_own(group_, count, [&](std::int32_t at) {
      const std::int32_t row = rows[at];
      const std::int32_t col = state_.note[row].next_col;
      const bid<Line> own = state_.bids[row];
      if (col == unmatched) return;
      const std::int32_t loser =
          wins_claim(state_, col, own.key) ? buy(row, col, own, cap, epsilon) : row;
      if (loser != unmatched) state_.queue.push(loser);
    });
    state_.queue.close(group_);
    group_.sync(site);
    return state_.queue.size();
  }

  /// The largest magnitude among the best values of this thread's bidders, but for those that gave
  /// up. It is infinite if a cost is invalid.
  Line largest_best = 0;

 private:
  template <class Terms>
  KUHN_DEVICE void place_bid(const Terms& terms, const row_minimum<Line>& found, std::int32_t row) {
    const std::int32_t held = state_.col_of_row[row];
    const bool wants_one = ieee::is_less(found.best, high_limit_) || !is_valid_cost(found.best);
    const bool gives_up = !wants_one && !is_plus_infinity(state_.limit);
    const auto bid_for = [&](std::int32_t col, Line cost, Line old_price) {
      // The highest price at which `col` is as good as any other choice.
      const Line other = ieee::min(col == found.at ? found.second : found.best, low_limit_);
      const Line price = subtract_down(other, terms.seen_cost(cost, row, col));
      const Line margin = ieee::add<Line>(ieee::subtract(price, old_price), terms.epsilon);
      state_.bids[row] = {price, cost, found.best, bid_key(margin, row)};
      return wants_one && !ieee::is_less<Line>(margin, 0);
    };
    state_.note[row].next_col = unmatched;
    state_.note[row].mark = gives_up ? row_mark::dropped : row_mark::none;

    if (held != unmatched) {
      if (bid_for(held, lines_.at(row, held), state_.price[held])) return;
      state_.row_of_col[held] = unmatched;
      state_.col_of_row[row] = unmatched;
    }
    if (wants_one) largest_best = ieee::max(ieee::magnitude(found.best), largest_best);
    if (!bid_for(found.at, found.cost, found.price)) return;
    state_.note[row].next_col = found.at;
    atomicMin(&state_.col_notes[found.at].claim, state_.bids[row].key);
  }

  /// Returns the row that is to bid next, if any.
  KUHN_DEVICE std::int32_t buy(std::int32_t row, std::int32_t col, const bid<Line>& own, Line cap,
                               Line epsilon) const {
    const Line before = state_.price[col];
    const std::int32_t holder = state_.row_of_col[col];
    const Line price = price_after_bid(before, own.price, cap, epsilon);
    // An eviction that moves no price achieves nothing.
    if (holder != unmatched && !ieee::is_less(before, price)) return unmatched;
    state_.price[col] = price;
    state_.bids[row].value = add_down(own.cost, price);
    state_.replace(holder, row, col);
    return holder;
  }

  Group& group_;
  solver_state<Line>& state_;
  const Source& lines_;
  Line low_limit_ = static_cast<Line>(infinity);
  Line high_limit_ = static_cast<Line>(infinity);
};

KUHN_DEVICE bool is_progress(std::int32_t bidders, std::int32_t left) {
  return bidders - left >= greater<std::int32_t>(bidders / bidders_per_placed, 1);
}

/// Whether a round of exact bids is worth another.
KUHN_DEVICE bool is_paying(std::int32_t bidders, std::int32_t left, const work_budgets& allowed) {
  return lesser(left, bidders - left) >= allowed.least_placed && is_progress(bidders, left);
}

struct bids_end {
  status outcome;
  /// The largest magnitude among the rows' best values.
  double largest_best;
  bool has_free_rows;
};

struct bidding_rules {
  double epsilon;
  double cap;                   ///< On a bid, less epsilon.
  std::int32_t tolerated_free;  ///< Stop once no more rows than this are free,
  std::int32_t rounds;          ///< or after this many rounds.
};

/// Goes on from `bidders` queued rows, and returns how many are left. Each thread then leaves its
/// own columns' prices in `v`, and its own rows' best values in `u`.
template <class Group, class Source, class Line>
KUHN_DEVICE std::int32_t run_auction_bids(Group& group, solver_state<Line>& state,
                                          const Source& lines, const bidding_rules& given,
                                          std::int32_t bidders) {
  bidding<Group, Source> bids(group, state, lines);
  const auction_terms<Line> terms{{state.price, state.cols},
                                  ieee::from_double<Line>(given.epsilon)};
  const Line cap = round_down<Line>(given.cap);
  KUHN_ROLLED
  for (std::int32_t round = 0; round < given.rounds && bidders > given.tolerated_free; ++round) {
    bids.place(terms, bidders);
    group.sync();
    bidders = bids.settle(bidders, cap, terms.epsilon);
  }
  for_each_own(group, state.cols, [&](std::int32_t col) {
    state.v[col] = negated(ieee::to_double(state.price[col]));
  });
  for_each_own(group, state.rows,
               [&](std::int32_t row) { state.u[row] = ieee::to_double(state.bids[row].value); });
  return bidders;
}

/// All rows must be queued. The first round is the row reduction, or after an auction it frees the
/// rows whose column is not their best. More follow while they place rows. Returns the largest
/// magnitude among the rows' best values, which is infinite if a cost is invalid.
template <class Group, class Source, class Line>
KUHN_DEVICE Line run_exact_bids(Group& group, solver_state<Line>& state, const Source& lines,
                                const work_budgets& allowed) {
  bidding<Group, Source> bids(group, state, lines);
  const exact_terms<Line> terms{{state.price, state.cols}};
  Line largest_best = 0;
  std::int32_t bidders = state.rows;
  KUHN_ROLLED
  for (bool is_first = true;; is_first = false) {
    bids.place(terms, bidders);
    if (is_first) {
      largest_best = group.sync_and_max(bids.largest_best, bidders);
      if (!is_below_infinity(largest_best)) break;
    } else {
      group.sync();
    }
    const std::int32_t left = bids.settle(bidders, largest_bid(largest_best), 0);
    if (!is_paying(bidders, left, allowed)) break;
    bidders = left;
  }
  return largest_best;
}

/// Turns exact bids into duals. Free columns' v must be right
/// already. Returns whether any row is free, after a barrier.
template <class Group, class Line>
KUHN_DEVICE bool set_duals(Group& group, const solver_state<Line>& state) {
  bool has_free_row = false;
  for_each_own(group, state.rows, [&](std::int32_t row) {
    const std::int32_t col = state.col_of_row[row];
    const bid<Line>& own = state.bids[row];
    if (col != unmatched) {
      const double price = ieee::to_double(state.price[col]);
      state.u[row] = add_wide(own.cost, price);
      state.v[col] = negated(price);
    } else if (state.note[row].mark == row_mark::dropped) {
      state.u[row] = state.limit;
    } else {
      state.u[row] = is_below_infinity(own.value) ? ieee::to_double(own.value) : 0;
      has_free_row = true;
    }
  });
  return group.sync_and_any(has_free_row);
}

}  // namespace kuhn::detail::gpu
