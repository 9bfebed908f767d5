// Bertsekas's auction with epsilon scaling, on whole rows. It goes on from the searches' prices and
// matching, and only makes the remaining searches short: the result is optimal whatever it does.
#pragma once

#include <cmath>
#include <cstdint>

#include <kuhn/detail/gpu/stages/bids.cuh>
#include <kuhn/detail/gpu/stages/paths.cuh>
#include <kuhn/detail/gpu/stages/spare_price.cuh>
#include <kuhn/detail/gpu/tuning.cuh>

namespace kuhn::detail::gpu {

/// Each row adds a fixed random share of epsilon to each cost. Without that, rows that are alike
/// would all bid for one column, and only one would win in each round.
template <class Line>
struct auction_terms : all_columns<Line> {
  Line epsilon;

  KUHN_DEVICE Line seen_cost(Line cost, std::int32_t row, std::int32_t col) const {
    return ieee::fma(random_share<Line>(row, col), epsilon, cost);
  }
  KUHN_DEVICE Line plus_epsilon(Line amount) const { return ieee::add(amount, epsilon); }
};

/// Whether the searches still to come, at the pace of the latest, would cost more than an auction.
KUHN_DEVICE bool needs_auction(const search_progress& made, std::int32_t rows,
                               const work_budgets& allowed) {
  const std::int64_t left = made.free_before - made.placed;
  return rows >= schedule::least_auction_rows && left * left > rows &&
         (made.rounds + schedule::search_overhead_rounds) * left >
             std::int64_t{allowed.search_rounds} * made.placed;
}

template <class Group, class Source>
class auction {
  using Line = typename Source::line_type;

 public:
  KUHN_DEVICE auction(Group& group, solver_state<Line>& state, const Source& lines, bool is_integer)
      : group_(group),
        state_(state),
        lines_(lines),
        bids_(group, state, lines),
        terms_{{state.price, state.cols}, 0},
        is_integer_(is_integer) {}

  /// Whether a path of this length gives epsilon a scale on which no number of bids can overflow.
  KUHN_DEVICE static bool has_scale(double length) {
    return is_smaller(sizeof(Line) == 8 ? 0x1p-900 : 0x1p-90, length) &&
           is_smaller(length, sizeof(Line) == 8 ? 0x1p800 : 0x1p80);
  }

  /// Epsilon rises until a phase can finish, and then falls. Leaves all rows queued for exact bids,
  /// and free columns perhaps with a price. Returns the highest price on the way.
  KUHN_DEVICE double run(const search_progress& made, Line cap) {
    for_each_own(group_, state_.cols, [&](std::int32_t col) {
      state_.price[col] = round_down<Line>(-state_.v[col]);  // Never to infinity.
    });
    // The prices would move by about this much if every search still to come were as long.
    const Line first = ieee::multiply(
        ieee::from_double<Line>(made.length),
        power_of_two(ceil_log2(made.free_before / made.placed) - schedule::first_epsilon_halvings));
    terms_.epsilon = first;
    cap_ = cap;
    tolerated_free_ = (1 << floor_log2(state_.rows) / 2) / 2;

    Line last = 0;
    KUHN_ROLLED
    for (bool is_first = true;; is_first = false) {
      run_phase(is_first);
      const Line epsilon = terms_.epsilon;
      if (is_first) {
        const Line share =
            power_of_two(schedule::last_epsilon_doublings - 2 * floor_log2(state_.rows));
        last = ieee::min(ieee::multiply(epsilon, share), ieee::multiply<Line>(first, 0.25));
        if (is_integer_) last = ieee::max<Line>(last, 0.25);
      }
      lower_prices(epsilon);
      if (!ieee::is_less(last, epsilon)) break;
      terms_.epsilon = ieee::multiply<Line>(epsilon, 0.25);
    }
    remove_regrets();
    return ieee::to_double(highest_);
  }

 private:
  KUHN_DEVICE static Line power_of_two(std::int32_t exponent) {
    if constexpr (sizeof(Line) == 8) {
      return bit_cast<double>(std::int64_t{exponent + 1023} << 52);
    } else {
      return bit_cast<float>((exponent + 127) << 23);
    }
  }

  /// The first round frees the rows that are more than epsilon from their best choice.
  KUHN_DEVICE void run_phase(bool may_rise) {
    state_.queue.fill(group_, state_.rows);
    group_.sync();
    std::int32_t rises = may_rise ? schedule::most_rises : -1;
    std::int32_t bidders = state_.rows;
    std::int32_t before = bidders;
    KUHN_ROLLED
    for (std::int32_t round = 1; round <= 2 * state_.rows + schedule::spare_phase_rounds; ++round) {
      bids_.place(terms_, bidders);
      group_.sync();
      bidders = bids_.settle(bidders, ieee::max(cap_, largest_bid(terms_.epsilon)));
      if (bidders <= tolerated_free_) return;
      if (rises < 0 || round % schedule::rounds_per_rise != 0) continue;
      if (5 * bidders > 4 * before) {
        // Rows that even these bids do not place have no ordinary column left.
        if (rises-- == 0) {
          tolerated_free_ += bidders;
          return;
        }
        terms_.epsilon = ieee::multiply<Line>(terms_.epsilon, 4);
      }
      before = bidders;
    }
  }

  /// By the spare columns' price, and by `extra` for what the bids have overpaid.
  KUHN_DEVICE void lower_prices(Line extra) {
    const auto price_of = [&](std::int32_t col) { return state_.price[col]; };
    Line highest = 0;
    for_each_own(group_, state_.cols,
                 [&](std::int32_t col) { highest = ieee::max(price_of(col), highest); });
    highest = group_.sync_and_max(highest, state_.cols);
    highest_ = ieee::max(highest, highest_);
    const Line level = ieee::add(
        spare_price(group_, state_, price_of, highest, ieee::multiply<Line>(extra, 0.125)), extra);
    for_each_own(group_, state_.cols, [&](std::int32_t col) {
      state_.price[col] = ieee::max<Line>(ieee::subtract(price_of(col), level), 0);
    });
  }

  /// Lowers each held column's price until it is its row's best, so that exact bids free few rows.
  KUHN_DEVICE void remove_regrets() {
    state_.queue.fill(group_, state_.rows);
    group_.sync();
    const auto note_price = [&](const row_minimum<Line>& found, std::int32_t row) {
      const std::int32_t col = state_.col_of_row[row];
      if (col != unmatched)
        state_.bids[row].price = bids_.highest_price(found, col, lines_.at(row, col));
    };
    row_reduce(group_, lines_, all_rows{state_.rows}, all_columns<Line>{state_.price, state_.cols},
               state_.partials, note_price);
    group_.sync();
    for_each_own(group_, state_.cols, [&](std::int32_t col) {
      const std::int32_t row = state_.row_of_col[col];
      Line lowered = state_.price[col];
      if (row != unmatched)
        lowered = ieee::max<Line>(ieee::min(state_.bids[row].price, lowered), 0);
      const double price =
          is_integer_ ? ::floor(ieee::to_double(lowered)) : ieee::to_double(lowered);
      state_.v[col] = -price;
      state_.price[col] = ieee::from_double<Line>(price);
    });
  }

  Group& group_;
  solver_state<Line>& state_;
  const Source& lines_;
  bidding<Group, Source> bids_;
  auction_terms<Line> terms_;
  bool is_integer_;
  Line cap_ = 0;
  Line highest_ = 0;
  std::int32_t tolerated_free_ = 0;
};

}  // namespace kuhn::detail::gpu
