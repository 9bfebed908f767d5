// Bids from candidate lists, by all free rows at once. With epsilon 0 they keep the duals exact;
// above 0 they are an auction's.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/list_state.cuh>
#include <kuhn/detail/gpu/stages/bids.cuh>

namespace kuhn::detail::gpu {

struct bidding_terms {
  double epsilon;
  double noise;
  double cap;                   ///< On a bid, less epsilon.
  std::int32_t tolerated_free;  ///< Stop once no more rows than this are free.
  std::uint32_t last_turn;      ///< Of the queue.
};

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

/// Also the lists of rows that are matched for now, or each eviction would hold up the bidding.
/// Has no barrier after the refreshing. Returns how many there were.
template <class Problem>
KUHN_DEVICE std::int32_t refresh_stale_lists(list_state<Problem>& all, const bidding_terms& terms) {
  review_rows(all, terms.noise, [&](const standing& values, std::int32_t row) {
    if (lesser(values.other, all.state.limit) > all.lists.bounds[row]) all.state.queue.push(row);
  });
  const std::int32_t stale = all.close_queue();
  all.refresh(stale, all.state.v, terms.noise);
  return stale;
}

/// Frees every row that is more than epsilon from its best choice. No list may be stale. Each u
/// becomes feasible if epsilon is 0. Until the next barrier, a thread may look only at its own
/// rows.
template <class Problem>
KUHN_DEVICE void release_unhappy_rows(list_state<Problem>& all, const bidding_terms& terms) {
  const dual_state& state = all.state;
  review_rows(all, terms.noise, [&](const standing& values, std::int32_t row) {
    const double best = lesser(lesser(values.own, values.other), state.limit);
    const double bound = lesser(best, all.lists.bounds[row]);
    const bool is_happy = values.own < state.limit && values.own <= bound + terms.epsilon;
    state.note[row].next_col = is_happy ? state.col_of_row[row] : unmatched;
    if (best == infinity) return;
    state.u[row] = best;
    state.note[row].mark = best < state.limit ? row_mark::none : row_mark::dropped;
  });
  all.group.sync();
  for_each_own(all.group, state.rows, [&](std::int32_t row) {
    const std::int32_t col = state.col_of_row[row];
    if (col == state.note[row].next_col) return;
    state.row_of_col[col] = unmatched;
    state.col_of_row[row] = unmatched;
  });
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

/// Raises the price of `col` by `rise`, and gives it to `row`. Returns the row that this frees.
KUHN_DEVICE std::int32_t buy(const dual_state& state, std::int32_t row, std::int32_t col,
                             double rise) {
  state.v[col] -= rise;
  state.u[row] += rise;
  const std::int32_t holder = state.row_of_col[col];
  state.replace(holder, row, col);
  return holder;
}

/// The queued rows bid. The losers and the evicted take their place.
template <class Problem>
KUHN_DEVICE bidders bid_once(list_state<Problem>& all, const bidding_terms& terms, bidders now) {
  KUHN_COUNT(bid_rounds, all.group.rank() == 0);
  const dual_state& state = all.state;
  const std::int32_t* const rows = all.state.queue.rows();
  const auto key_of = [stamp = ~all.state.queue.turn](double margin, std::int32_t row) {
    return static_cast<unsigned long long>(stamp) << 32 | bid_key(margin, row);
  };
  const auto add = [&](two_lowest<double>& values, double cost, std::int32_t row,
                       std::int32_t col) {
    values.add({value_of(cost, state.v[col], terms.noise, row, col),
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
    const std::int32_t loser =
        wins ? buy(state, row, col, lesser(margin, terms.cap) + terms.epsilon) : row;
    if (loser != unmatched) all.state.queue.push(loser);
  });
  bidders next = all.group.reduce(bidders{all.state.queue.close(all.group), waiting});
  next.waiting += now.waiting;
  return next;
}

/// Rounds of bids, until most free rows wait. The last few bidders are left to one block.
template <class Problem>
KUHN_DEVICE bidders run_list_bids(list_state<Problem>& all, const bidding_terms& terms,
                                  bidders now) {
  struct handover {
    bidders left;
    std::uint32_t turn = 0;

    KUHN_DEVICE void merge(const handover& other) { *this = other.turn > turn ? other : *this; }
  };
  bool is_alone = false;
  while (now.active > 0 && now.free() > terms.tolerated_free &&
         all.state.queue.turn < terms.last_turn &&
         (terms.epsilon == 0 || now.waiting <= 2 * now.active)) {
    if (!is_alone && now.active <= all.allowed.lone_block_bidders) {
      is_alone = true;
      if (!all.group.go_alone()) break;
    }
    KUHN_COUNT(lone_bid_rounds, is_alone && all.group.rank() == 0);
    now = bid_once(all, terms, now);
  }
  if (!is_alone) return now;
  all.group.rejoin();
  const handover latest = all.group.reduce(handover{now, all.state.queue.turn});
  all.state.queue.turn = latest.turn;
  return latest.left;
}

}  // namespace kuhn::detail::gpu
