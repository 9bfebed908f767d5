// Bids from candidate lists, by all free rows at once. With epsilon 0 they keep the duals exact;
// above 0 they are an auction's.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/list_state.cuh>
#include <kuhn/detail/gpu/stages/bids.cuh>

namespace kuhn::detail::gpu {

/// The value of a row's own column, and the best of its others.
struct standing {
  double own = infinity;
  double other = infinity;

  KUHN_DEVICE void merge(const standing& more) {
    own = lesser(more.own, own);
    other = lesser(more.other, other);
  }
};

template <class Problem, class Finish>
KUHN_DEVICE void review_rows(list_state<Problem>& all, double noise, Finish finish) {
  const dual_state& state = all.state;
  const auto add = [&](standing& values, double cost, std::int32_t row, std::int32_t col) {
    const double value = value_of(cost, state.v[col], noise, row, col);
    values.merge(col == state.col_of_row[row] ? standing{value, infinity}
                                              : standing{infinity, value});
  };
  all.template reduce_all_lists<standing>(add, finish);
}

/// The first pass. Has no barrier after it.
template <class Problem>
KUHN_DEVICE void make_first_lists(list_state<Problem>& all) {
  all.state.queue.fill(all.group, all.state.rows);
  for_each_own(all.group, all.state.cols, [&](std::int32_t col) { all.best_bid[col] = ~0ULL; });
  all.group.sync();
  all.refresh(all.state.rows, all.state.v, 0);
}

/// Also the lists of rows that are matched for now, or each eviction would hold up the bidding.
/// Has no barrier after the refreshing.
template <class Problem>
KUHN_DEVICE void refresh_stale_lists(list_state<Problem>& all, double noise) {
  review_rows(all, noise, [&](const standing& values, std::int32_t row) {
    if (lesser(values.other, all.state.limit) > all.lists.bounds[row]) all.state.queue.push(row);
  });
  all.refresh(all.close_queue(), all.state.v, noise);
}

struct row_findings {
  /// The largest magnitude among the rows' best values. It is infinite if a cost is invalid.
  double largest_best = 0;
  /// Those with nothing but forbidden pairs, and no limit to give up at.
  std::int32_t hopeless_rows = 0;

  KUHN_DEVICE void merge(const row_findings& other) {
    largest_best = greater(other.largest_best, largest_best);
    hopeless_rows += other.hopeless_rows;
  }
};

/// Frees every row that is more than epsilon from its best choice, and drops those that have none.
/// No list may be stale. Each u becomes feasible if epsilon is 0. Until the next barrier, a thread
/// may look only at its own rows.
template <class Problem>
KUHN_DEVICE row_findings release_unhappy_rows(list_state<Problem>& all, double epsilon) {
  const dual_state& state = all.state;
  row_findings found;
  review_rows(all, epsilon, [&](const standing& values, std::int32_t row) {
    const double lowest_value = lesser(values.own, values.other);
    const double best = lesser(lowest_value, state.limit);
    const double bound = lesser(best, all.lists.bounds[row]);
    const bool is_happy = values.own < state.limit && values.own <= bound + epsilon;
    const bool wants_one = best < state.limit || !is_valid_cost(lowest_value);
    found.merge({wants_one ? ::fabs(best) : 0, best == infinity ? 1 : 0});
    state.note[row].distance = 0;
    state.note[row].next_col = is_happy ? state.col_of_row[row] : unmatched;
    state.note[row].mark = wants_one ? row_mark::none : row_mark::dropped;
    state.u[row] = best == infinity ? 0 : best;
  });
  found = all.group.reduce(found);
  for_each_own(all.group, state.rows, [&](std::int32_t row) {
    const std::int32_t col = state.col_of_row[row];
    if (col == state.note[row].next_col) return;
    state.row_of_col[col] = unmatched;
    state.col_of_row[row] = unmatched;
  });
  return found;
}

struct bidders {
  std::int32_t active = 0;
  /// Free rows that wait for a new list or, with epsilon 0, for a search.
  std::int32_t waiting = 0;

  KUHN_DEVICE void merge(const bidders& other) {
    active += other.active;
    waiting += other.waiting;
  }
  KUHN_DEVICE std::int32_t free() const { return active + waiting; }
};

template <class Problem>
KUHN_DEVICE bidders queue_free_rows(list_state<Problem>& all, call_site site = {}) {
  for_each_own(all.group, all.state.rows, [&](std::int32_t row) {
    if (all.state.is_free(row)) all.state.queue.push(row);
  });
  return {all.close_queue(site), 0};
}

/// Gives `col` to `row`, which prefers it by `margin`. Returns the row that this frees.
KUHN_DEVICE std::int32_t buy(const dual_state& state, std::int32_t row, std::int32_t col,
                             double margin, const bidding_rules& terms) {
  const double before = -state.v[col];
  const double price = price_after_bid(before, before + margin, terms.cap, terms.epsilon);
  state.v[col] = -price;
  state.u[row] += price - before;
  const std::int32_t holder = state.row_of_col[col];
  state.replace(holder, row, col);
  return holder;
}

/// The queued rows bid. The losers and the evicted take their place.
template <class Problem>
KUHN_DEVICE bidders bid_once(list_state<Problem>& all, const bidding_rules& terms, bidders now) {
  KUHN_COUNT(bid_rounds, all.group.rank() == 0);
  const dual_state& state = all.state;
  const std::int32_t* const rows = all.state.queue.rows();
  const auto key_of = [stamp = ~all.state.queue.turn](double margin, std::int32_t row) {
    return static_cast<unsigned long long>(stamp) << 32 | bid_key(margin, row);
  };
  const auto add = [&](two_lowest<double>& values, double cost, std::int32_t row,
                       std::int32_t col) {
    values.add({value_of(cost, state.v[col], terms.epsilon, row, col),
                free_first_rank(row, col, state.row_of_col[col])});
  };
  const auto bid = [&](const two_lowest<double>& values, std::int32_t row) {
    const double best = lesser(values.first.best, state.limit);
    const double bound = all.lists.bounds[row];
    state.note[row].next_col = unmatched;
    if (best > bound + terms.epsilon || best == infinity) return;
    if (best == state.limit) return state.drop(row);
    state.u[row] = best;
    const double margin = greater(lesser(lesser(values.second, bound), state.limit) - best, 0.0);
    // An eviction that moves no price achieves nothing.
    if (margin + terms.epsilon == 0 && values.first.rank >= held_mark) return;
    const std::int32_t col = col_of_rank(row, values.first.rank << 1);
    state.note[row].next_col = col;
    all.margins[row] = margin;
    atomicMin(all.best_bid + col, key_of(margin, row));
  };
  all.lists.template row_reduce<two_lowest<double>>(
      all.group, now.active, [&](std::int32_t at) { return rows[at]; }, add, bid);
  all.group.sync();

  std::int32_t waiting = 0;
  for_each_own(all.group, now.active, [&](std::int32_t at) {
    const std::int32_t row = rows[at];
    const std::int32_t col = state.note[row].next_col;
    if (col == unmatched) {
      waiting += all.is_dropped(row) ? 0 : 1;
      return;
    }
    const double margin = all.margins[row];
    const bool wins = all.best_bid[col] == key_of(margin, row);
    const std::int32_t loser = wins ? buy(state, row, col, margin, terms) : row;
    if (loser != unmatched) all.state.queue.push(loser);
  });
  bidders next = all.group.reduce(bidders{all.state.queue.close(all.group), waiting});
  next.waiting += now.waiting;
  return next;
}

/// Rounds of bids, up to the queue's `last_turn`, until most free rows wait or exact bids stop
/// paying. The last few bidders are left to one block.
template <class Problem>
KUHN_DEVICE bidders run_list_bids(list_state<Problem>& all, const bidding_rules& terms,
                                  std::uint32_t last_turn, bidders now) {
  struct handover {
    bidders left;
    std::uint32_t turn = 0;

    KUHN_DEVICE void merge(const handover& other) { *this = other.turn > turn ? other : *this; }
  };
  bool is_alone = false;
  while (now.active > 0 && now.free() > terms.tolerated_free && all.state.queue.turn < last_turn &&
         (terms.epsilon == 0 || now.waiting <= 2 * now.active)) {
    if (!is_alone && now.active <= all.allowed.lone_block_bidders) {
      is_alone = true;
      if (!all.group.go_alone()) break;
    }
    KUHN_COUNT(lone_bid_rounds, is_alone && all.group.rank() == 0);
    const std::int32_t before = now.active;
    now = bid_once(all, terms, now);
    if (terms.epsilon == 0 && !is_paying(before, now.active, all.allowed)) break;
  }
  if (!is_alone) return now;
  all.group.rejoin();
  const handover latest = all.group.reduce(handover{now, all.state.queue.turn});
  all.state.queue.turn = latest.turn;
  return latest.left;
}

}  // namespace kuhn::detail::gpu
