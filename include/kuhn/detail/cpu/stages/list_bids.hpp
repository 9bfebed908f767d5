// Bids from candidate lists. With epsilon 0 they keep the duals exact; above 0 they are an
// auction's.
#pragma once

#include <cmath>
#include <cstdint>

#include <kuhn/detail/cpu/rows/candidate_lists.hpp>

namespace kuhn::detail::cpu {

struct bidding_terms {
  double epsilon;
  std::int32_t tolerated_free;  ///< Stop once no more rows than this are free.
  std::int64_t budget;          ///< Stop after reading this many costs.
  bool keeps_prices_whole;      ///< Integer costs stay exact, though a bound may be a fraction.
};

/// The free rows bid in turn. Returns false if the budget ran out.
template <class Line>
bool run_bids(dual_state& state, candidate_lists<Line>& lists, const bidding_terms& terms,
              work_meter& meter) {
  const std::int32_t capacity = state.rows + 1;
  std::int32_t* const queue = state.free_rows;
  std::int32_t head = 0;
  std::int32_t tail = state.free_count;
  std::int32_t waiting = state.free_count;
  const std::int64_t stop = meter.spent() + terms.budget;

  const auto bid = [&](std::int32_t row, const listed_choice& choice) {
    if (!(choice.best < state.limit)) {
      state.u[row] = state.limit;
      return;
    }
    const std::int32_t col = lists.pick(row, choice.best_places);
    const double bound = terms.keeps_prices_whole ? std::floor(lists.bound(row)) : lists.bound(row);
    const double second = greater(lesser(choice.second, bound), choice.best);
    const std::int32_t loser = place_bid(state, row, col, {choice.best, second}, terms.epsilon);
    lists.note_price(col);
    const bool is_queued = loser != unmatched && loser != row;
    queue[tail] = loser;
    tail += is_queued ? 1 : 0;
    tail = tail == capacity ? 0 : tail;
    waiting += is_queued ? 1 : 0;
  };
  const auto is_stale = [&](std::int32_t row, const listed_choice& choice) {
    return lesser(choice.best, state.limit) > lists.bound(row) + terms.epsilon;
  };

  // Rows whose lists have run out are refreshed together: the next line is fetched while one is
  // read, and threads can share them. The batch's size does not depend on their number.
  constexpr std::int32_t room = 128;
  const std::int32_t batch = lesser(state.rows / 32 + tuning::lines_together, room);
  std::int32_t stale[room];
  std::int32_t stale_count = 0;
  while (waiting + stale_count > terms.tolerated_free && meter.spent() < stop) {
    if (waiting > 0 && stale_count < batch) {
      const std::int32_t row = queue[head];
      head = head + 1 == capacity ? 0 : head + 1;
      --waiting;
      const listed_choice choice = lists.choose(row);
      if (is_stale(row, choice)) {
        stale[stale_count++] = row;
      } else {
        bid(row, choice);
      }
      meter.spend(tuning::bid_work);
      continue;
    }
    lists.refresh(stale, stale_count);
    const std::int32_t refreshed = stale_count;
    stale_count = 0;
    for (std::int32_t at = 0; at < refreshed; ++at) {
      const listed_choice choice = lists.choose(stale[at]);
      if (is_stale(stale[at], choice)) {
        stale[stale_count++] = stale[at];
      } else {
        bid(stale[at], choice);
      }
    }
  }
  state.list_free_rows();
  return waiting + stale_count <= terms.tolerated_free;
}

/// Frees every row that is more than `epsilon` from its best choice.
template <class Line>
void release_unhappy_rows(dual_state& state, const candidate_lists<Line>& lists, double epsilon) {
  for (std::int32_t row = 0; row < state.rows; ++row) {
    const std::int32_t col = state.col_of_row[row];
    double value = infinity;
    if (col != unmatched) {
      const candidate_list<Line>& list = lists.list(row);
      std::int32_t place = 0;
      for (std::int32_t at = candidate_list_length - 1; at >= 0; --at)
        place = list.cols[at] == col ? at : place;
      if (list.cols[place] == col) value = list.costs[place] - state.v[col];
    }
    if (value < state.limit &&
        value <= lesser(lists.choose(row).best, lists.bound(row)) + epsilon) {
      state.u[row] = value;
    } else {
      state.release(row);
    }
  }
  state.list_free_rows();
}

}  // namespace kuhn::detail::cpu
