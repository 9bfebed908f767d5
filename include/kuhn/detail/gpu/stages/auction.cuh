// Bertsekas's auction with epsilon scaling. It goes on from the searches' prices and matching, and
// only makes the remaining searches short: the result is optimal whatever it does.
#pragma once

#include <cmath>
#include <cstdint>

#include <kuhn/detail/core/epsilon_schedule.hpp>
#include <kuhn/detail/gpu/stages/bids.cuh>
#include <kuhn/detail/gpu/stages/paths.cuh>
#include <kuhn/detail/gpu/stages/quantile.cuh>
#include <kuhn/detail/gpu/tuning.cuh>

namespace kuhn::detail::gpu {

/// `Stages` makes the bids, on whole rows or on candidate lists.
template <class Stages>
class auction {
  using Price = typename Stages::price_type;

 public:
  /// `magnitude` is the largest among the rows' best values.
  KUHN_DEVICE auction(Stages& stages, double magnitude)
      : stages_(stages), state_(stages.state), magnitude_(magnitude) {}

  /// Follows the search that `made` describes. Returns the highest price at the end, when pairs
  /// need not be tight, free columns may have a price, and the limit may be lower. Returns a
  /// negative number, with nothing changed, if the search gives epsilon no usable scale.
  KUHN_DEVICE double run(const search_progress& made) {
    // The prices would move by about this much if every search still to come were alike.
    const std::int32_t searches = made.free_before / made.placed;
    const double typical = median_distance(made.length) * searches / epsilon_factor;
    if (!epsilon_schedule::suits<Price>(typical)) return -1;
    double highest = highest_price();
    if (is_too_fine(typical / epsilon_factor, highest)) return -1;

    const double resolution =
        Stages::is_integer ? 1 : resolution_at<typename Stages::line_type>(typical);
    epsilon_schedule schedule(typical, resolution, not_hoisted(state_.rows), epsilon_factor,
                              highest);
    double last = typical / (epsilon_factor * epsilon_factor);
    KUHN_ROLLED
    for (bool is_first = true;; is_first = false) {
      run_phase(schedule, is_first);
      const double epsilon = schedule.epsilon();
      if (is_first) {
        const double rows = not_hoisted(state_.rows);
        last = lesser(epsilon * last_epsilon / (rows * rows), last);
      }
      highest = highest_price();
      const bool is_last = epsilon <= last || is_too_fine(epsilon, highest) || !schedule.fall();
      // The bids have overpaid by epsilon.
      lower_prices(spare_price(highest, epsilon) + epsilon, is_last ? grid_for(epsilon) : 0);
      if (is_last) return highest;
    }
  }

 private:
  /// Of the rows that are still free and have a way to go, to within a factor of 2, or else 0.
  KUHN_DEVICE double median_distance(double longest) {
    if (!is_smaller(0, longest)) return 0;
    const auto distance = [&](std::int32_t row) {
      const double own = state_.note[row].distance;
      return state_.is_free(row) && is_smaller(0, own) ? own : infinity;
    };
    const std::int32_t count = count_where(stages_.group, state_.rows, [&](std::int32_t row) {
      return is_smaller(distance(row), infinity);
    });
    if (count == 0) return 0;
    return kth_smallest(stages_.group, state_.rows, distance, (count + 1) / 2, 0, longest,
                        [](double low, double high) { return high <= 2 * low; });
  }

  /// Whether the next epsilon would be lost in the rounding of the prices.
  KUHN_DEVICE static bool is_too_fine(double epsilon, double highest) {
    return epsilon / epsilon_factor < 2 * resolution_at<Price>(highest);
  }

  KUHN_DEVICE double highest_price(call_site site = {}) {
    const auto price = [&](std::int32_t col) { return negated(state_.v[col]); };
    return largest_over(stages_.group, state_.cols, price, site);
  }

  /// Bidding until k rows are free takes about rows / k rounds, and leaves up to k searches. So a
  /// phase aims for a little under the square root of the rows, and ends sooner if it stops making
  /// progress.
  KUHN_DEVICE void run_phase(epsilon_schedule& schedule, bool is_first) {
    const std::int32_t few = 1 << floor_log2(divide_up(not_hoisted(state_.rows), 2)) / 2;
    stages_.begin_phase(schedule.epsilon());
    const std::int32_t rounds = is_first ? rounds_per_rise : few;
    KUHN_ROLLED
    for (std::int32_t before = state_.rows;;) {
      const double epsilon = schedule.epsilon();
      const std::int32_t left =
          stages_.bid({epsilon, largest_bid(larger(magnitude_, epsilon)), few, rounds}, before);
      if (left <= few) return;
      if (!is_progress(before, left) && !schedule.rise()) break;
      before = left;
    }
    if (is_first) lower_limit();
  }

  /// Rows that even the highest epsilon does not place have only big-M costs or forbidden pairs
  /// left, and would bid for ever. This lets them give up for now, at the value that they have
  /// reached.
  KUHN_DEVICE void lower_limit() {
    const double reached = largest_over(stages_.group, state_.rows, [&](std::int32_t row) {
      const bool counts = state_.is_free(row) && is_smaller(magnitude_of(state_.u[row]), infinity);
      return counts ? state_.u[row] : -infinity;
    });
    if (reached > -infinity)
      state_.limit = lesser(Stages::is_integer ? ::floor(reached) : reached, state_.limit);
  }

  /// To well within `epsilon`, the price of the dearest column that an optimum would leave
  /// unmatched. Those are the cheapest, and must come to cost nothing.
  KUHN_DEVICE double spare_price(double highest, double epsilon) {
    const auto is_dropped = [&](std::int32_t row) {
      return state_.note[row].mark == row_mark::dropped;
    };
    std::int32_t spare = state_.cols - state_.rows;
    if (!is_plus_infinity(state_.limit))
      spare += count_where(stages_.group, state_.rows, is_dropped);
    if (spare == 0) return 0;
    const double precision = epsilon / epsilon_factor;
    return kth_smallest(
        stages_.group, state_.cols, [&](std::int32_t col) { return negated(state_.v[col]); }, spare,
        precision, larger(highest, precision),
        [&](double low, double high) { return high - low <= precision; });
  }

  /// A power of two. On it, columns that are alike get the very same price again, so that a search
  /// spreads its paths over them. Integer costs need whole prices.
  KUHN_DEVICE static double grid_for(double epsilon) {
    return greater(power_of_two_below(price_grid * epsilon), Stages::is_integer ? 1.0 : 0.0);
  }

  /// By `fall`, and then to the `grid` unless that is 0.
  KUHN_DEVICE void lower_prices(double fall, double grid) {
    for_each_own(stages_.group, state_.cols, [&](std::int32_t col) {
      const double price = larger(0, -state_.v[col] - fall);
      state_.v[col] = grid > 0 ? -::floor(price * inverse_of_power(grid)) * grid : -price;
    });
    stages_.note_fall(fall + grid);
  }

  Stages& stages_;
  dual_state& state_;
  double magnitude_;
};

}  // namespace kuhn::detail::gpu
