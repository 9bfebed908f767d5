// One attempt at one problem, by a multi-block group. It starts with the cheapest method, and moves
// on when the data call for it:
//
//   searches on candidate lists -> an auction's prices, then those again -> searches on whole lines
//
// Where many rows must take a big-M cost or go without, an auction would bid for ever, and a search
// would place only one of them. So those rows are first dropped at a soft limit, near the ordinary
// costs. Once that is lifted they are all as far from a dummy column, and leave together.
#pragma once

#include <cmath>
#include <cstdint>
#include <cuda/std/optional>
#include <type_traits>

#include <kuhn/detail/core/refinement.hpp>
#include <kuhn/detail/gpu/stages/list_auction.cuh>
#include <kuhn/detail/gpu/stages/list_paths.cuh>
#include <kuhn/detail/gpu/stages/precision.cuh>

namespace kuhn::detail::gpu {

template <class Problem>
class multi_block_driver {
  using Line = typename Problem::line_type;
  static constexpr bool is_integer = std::is_integral_v<typename Problem::value_type>;

 public:
  KUHN_DEVICE multi_block_driver(list_state<Problem>& all, const cost_transform& read,
                                 const work_budgets& allowed)
      : all_(all), group_(all.group), state_(all.state), read_(read), allowed_(allowed) {}

  KUHN_DEVICE attempt solve(method wanted) {
    // A scaled-down attempt's duals must stay small enough to be scaled back.
    wanted_ = ::fabs(read_.factor) == 1 ? wanted : method::shortest_paths;
    state_.limit = read_.limit;
    ending end;
    while (!end) end = solve_from_zero();
    return {*end, all_.peak};
  }

 private:
  enum class search_end : std::uint8_t { placed_all, too_slow, dead_end, needs_lines };
  /// Empty if the solve must start again, with `wanted_` or the limit changed. That happens twice
  /// at most.
  using ending = ::cuda::std::optional<status>;

  KUHN_DEVICE ending solve_from_zero() {
    has_priced_ = false;
    const status opened = open();
    if (opened != status::optimal) return opened;
    const double cap = largest_bid(all_.peak);
    const std::uint32_t last_turn = state_.queue.turn + 1 + all_.allowed.bid_rounds;
    const std::int32_t free_rows =
        run_list_bids(all_, {0, 0, cap, 0, last_turn}, queue_free_rows(all_)).free();
    if (free_rows == 0 && !is_limit_soft()) return status::optimal;

    const bool is_crowded = free_rows > state_.rows * schedule::crowded_share;
    bool may_price = wanted_ != method::shortest_paths;
    search_end end = search_end::too_slow;
    for (bool should_price = is_crowded || wanted_ == method::auction; end == search_end::too_slow;
         should_price = true) {
      if (may_price && should_price) {
        const ordinary_costs ordinary = measure_ordinary_costs(all_);
        if (soften_limit(ordinary)) return {};
        list_auction<Problem> prices(all_, cap);
        const double widening = is_limit_soft() ? schedule::soft_limit_widening : 1;
        has_priced_ = prices.plan(ordinary.spread * widening, is_crowded, longest_path_);
        if (has_priced_) prices.run();
        may_price = false;
      }
      end = search_lists(may_price);
    }
    if (end == search_end::dead_end) {
      if (!read_.may_drop_rows) return status::infeasible;
      // Which rows to drop can be told only if no unmatched column has a price.
      if (has_priced_) return fall_back();
    }
    return finish(end != search_end::placed_all);
  }

  KUHN_DEVICE ending finish(bool has_free_rows) {
    for (;; has_free_rows = true) {
      const status outcome = search_lines(has_free_rows);
      if (!has_priced_ && !is_limit_soft()) return outcome;
      if (outcome != status::optimal) return read_.may_drop_rows ? fall_back() : ending(outcome);
      if (!kept_precision<Line>(group_, state_, all_.peak, is_integer, !is_limit_soft()))
        return fall_back();
      if (!is_limit_soft()) return outcome;
      lift_limit();
    }
  }

  /// To searches alone.
  KUHN_DEVICE ending fall_back() {
    wanted_ = method::shortest_paths;
    state_.limit = read_.limit;
    return {};
  }

  KUHN_DEVICE bool is_limit_soft() const { return state_.limit < read_.limit; }

  /// Returns false, with nothing changed, unless most costs are big-M costs or may be gone without.
  KUHN_DEVICE bool soften_limit(const ordinary_costs& ordinary) {
    double soft = ordinary.highest + ordinary.spread * schedule::soft_limit_spreads;
    if (is_integer) soft = ::ceil(soft);
    const bool helps = !is_limit_soft() && ordinary.spread > 0 && soft < state_.limit &&
                       is_mostly_above(all_, soft, read_.may_drop_rows);
    if (helps) state_.limit = soft;
    return helps;
  }

  /// Frees the dropped rows. No unmatched column has a price by now, as if there had been no
  /// auction. Until the next barrier, a thread may look only at its own rows.
  KUHN_DEVICE void lift_limit() {
    state_.limit = read_.limit;
    has_priced_ = false;
    for_each_own(group_, state_.rows,
                 [&](std::int32_t row) { state_.note[row].mark = row_mark::none; });
  }

  /// The first pass: makes the lists, at zero prices.
  KUHN_DEVICE status open() {
    longest_path_ = 0;
    state_.queue.reset(group_);
    for_each_own(group_, state_.cols, [&](std::int32_t col) {
      state_.row_of_col[col] = unmatched;
      state_.v[col] = 0;
      all_.best_bid[col] = ~0ULL;
    });
    group_.sync();
    for_each_own(group_, state_.rows, [&](std::int32_t row) {
      state_.col_of_row[row] = unmatched;
      state_.queue.push(row);
    });
    all_.refresh(all_.close_queue(), state_.v, 0);
    group_.sync();

    struct findings {
      double largest_best = 0;
      std::int32_t hopeless_rows = 0;

      KUHN_DEVICE void merge(const findings& other) {
        largest_best = greater(other.largest_best, largest_best);
        hopeless_rows += other.hopeless_rows;
      }
    } found;
    review_rows(all_, 0, [&](const standing& values, std::int32_t row) {
      const bool wants_one = values.other < state_.limit || !is_valid_cost(values.other);
      const bool is_hopeless = !wants_one && state_.limit == infinity;
      found.merge({wants_one ? ::fabs(values.other) : 0, is_hopeless ? 1 : 0});
      state_.note[row].distance = 0;
      state_.note[row].mark = wants_one ? row_mark::none : row_mark::dropped;
      state_.u[row] = is_hopeless ? 0 : lesser(values.other, state_.limit);
    });
    found = group_.reduce(found);
    all_.peak = found.largest_best < infinity ? found.largest_best : 0;
    if (is_limit_soft()) all_.peak = greater(::fabs(state_.limit), all_.peak);
    if (found.largest_best == infinity) return status::invalid_cost;
    return found.hopeless_rows > 0 && !read_.may_drop_rows ? status::infeasible : status::optimal;
  }

  KUHN_DEVICE search_end search_lists(bool may_give_up) {
    list_search<Problem> search(all_);
    std::int32_t free_before = 0;
    std::int64_t passes_before = 0;
    for (;;) {
      const std::int32_t free_rows = search.start();
      if (free_rows == 0) return search_end::placed_all;
      // The passes that the latest search would have taken to place all its rows, at its pace.
      const std::int32_t placed = greater(free_before - free_rows, 1);
      const std::int64_t pace = (search.passes() - passes_before) * free_before / placed;
      const std::int32_t halvings = 32 - __clz(free_rows);
      if (may_give_up && pace * halvings > schedule::work_budget) return search_end::too_slow;
      free_before = free_rows;
      passes_before = search.passes();

      const double length = search.find_paths();
      if (length == infinity) return note_dead_end();
      if (!(length < overflow_threshold)) return search_end::needs_lines;
      longest_path_ = greater(length, longest_path_);
      all_.peak = greater(length, all_.peak);
      search.augment(length);
    }
  }

  /// A free row has no path, unless its length overflowed: the peak tells the caller which.
  KUHN_DEVICE search_end note_dead_end() {
    all_.peak = greater(largest_finite_state(group_, state_), all_.peak);
    return search_end::dead_end;
  }

  /// Places the rows that are still free. Then the same search, with the sides swapped and a limit
  /// of 0, fills each unmatched column that has a price, or takes its price away.
  KUHN_DEVICE status search_lines(bool has_free_rows) {
    solver_state<Line> side = state_;
    line_source<Problem> lines = all_.lines;
    for (bool is_turned = !has_free_rows;; is_turned = true) {
      if (is_turned) {
        if (!has_priced_) return status::optimal;
        side.turn();
        lines.turn();
      }
      for_each_own(group_, side.cols, [&](std::int32_t col) {
        side.col_notes[col].claim = unclaimed;
        side.price[col] =
            round_down<Line>(side.row_of_col[col] == unmatched ? -side.v[col] : infinity);
      });
      pad_prices(group_, side);
      const std::int32_t waiting = count_where(group_, side.rows, [&](std::int32_t row) {
        const bool is_spare = side.col_of_row[row] == unmatched && side.u[row] == 0;
        if (is_turned) side.note[row].mark = is_spare ? row_mark::dropped : row_mark::none;
        return side.is_free(row);
      });
      if (waiting == 0) return status::optimal;
      const paths_end end =
          run_paths(group_, side, lines, read_.may_drop_rows && !has_priced_, allowed_.eager_passes,
                    all_.peak, [](const search_progress& /*made*/) { return false; });
      if (end != paths_end::placed_all) return status::infeasible;
      if (is_turned) return status::optimal;
    }
  }

  list_state<Problem>& all_;
  multi_block_group& group_;
  solver_state<Line>& state_;
  const cost_transform& read_;
  const work_budgets& allowed_;
  method wanted_ = method::automatic;
  bool has_priced_ = false;
  double longest_path_ = 0;
};

}  // namespace kuhn::detail::gpu
