// Bertsekas's auction with epsilon scaling, on candidate lists. Only its prices are kept: they make
// the exact searches short, and the result is optimal whatever they are.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include <kuhn/detail/core/refinement.hpp>
#include <kuhn/detail/gpu/stages/cost_scales.cuh>
#include <kuhn/detail/gpu/stages/list_bids.cuh>
#include <kuhn/detail/gpu/stages/spare_price.cuh>
#include <kuhn/detail/gpu/stages/starting_prices.cuh>

namespace kuhn::detail::gpu {

template <class Problem>
class list_auction {
  static constexpr bool is_integer = std::is_integral_v<typename Problem::value_type>;

 public:
  KUHN_DEVICE list_auction(list_state<Problem>& all, double cap)
      : all_(all), group_(all.group), state_(all.state), terms_{0, 0, cap, 0, 0} {}

  /// Returns false, with nothing changed, if the costs have no scale to go by, or if a search has
  /// shown that rows must take big-M costs. They do that quickest from prices that started at zero.
  KUHN_DEVICE bool plan(double spread, bool is_crowded, double longest_path) {
    spread_ = spread;
    first_depth_ = lesser(typical_depth(all_), spread_);
    terms_.epsilon = is_crowded ? spread_ * schedule::first_epsilon_of_spread
                                : first_depth_ * schedule::first_epsilon;
    if (!(terms_.epsilon > 0) || longest_path > spread_ * schedule::big_m_spreads) return false;
    // Sorting the columns must not cost more than a few passes.
    if (is_crowded && state_.limit == infinity && state_.cols / 16 <= state_.rows) try_guess();
    return true;
  }

  /// Epsilon first rises until a phase can finish, then falls until prices move little within the
  /// lists. A last phase at epsilon 0 leaves the duals exact, though some columns may be priced but
  /// free.
  KUHN_DEVICE void run() {
    const std::int32_t few = few_rows();
    double depth = first_depth_;
    bool is_rising = true;
    std::int32_t stuck = 0;
    std::int32_t repeats = 0;
    for (std::int32_t phase = 0;; ++phase) {
      const double epsilon = terms_.epsilon;
      reprice(repeats > 0 ? 1.5 * epsilon : 0);
      // A row left free at a coarse epsilon hides a shortage that is dear to put right at a fine
      // one.
      const bool is_coarse = epsilon > depth * schedule::coarse_epsilon;
      const phase_end end = run_phase(epsilon == 0 ? 0 : stuck + (is_coarse ? 0 : few));
      if (epsilon == 0) return;

      if (is_rising && end.free > few) {
        if (epsilon * 16 < spread_ && phase < schedule::most_phases / 2) {
          terms_.epsilon = lesser(epsilon * 4, spread_ / 8);
          continue;
        }
        // Rows that even these bids do not place have no ordinary column left.
        stuck = end.free + end.free / 4;
      }
      is_rising = false;
      const bool may_go_on = phase < schedule::most_phases;
      const bool may_repeat = may_go_on && repeats < schedule::most_repeats;
      repeats = may_repeat && has_many_priced_free(end.free) ? repeats + 1 : 0;
      if (repeats > 0) continue;
      depth = lesser(typical_depth(all_), spread_);
      terms_.epsilon =
          may_go_on && !is_fine_enough(depth, end) ? epsilon / schedule::epsilon_factor : 0;
    }
  }

 private:
  struct phase_end {
    std::int32_t free = 0;
    std::int32_t refreshed = 0;
  };

  /// Keeps the guess if it lets the auction skip phases.
  KUHN_DEVICE void try_guess() {
    const double gain = guess_prices(all_, spread_ * schedule::highest_price_of_spread);
    if (gain < terms_.epsilon) {
      const double finest = is_integer ? 0.2 : first_depth_ * schedule::finest_epsilon;
      terms_.epsilon = gain + finest > 0 ? greater(gain, finest) : terms_.epsilon;
      for_each_own(group_, state_.cols,
                   [&](std::int32_t col) { state_.v[col] = all_.trial_v[col]; });
    } else {
      for_each_own(group_, state_.rows,
                   [&](std::int32_t row) { all_.lists.bounds[row] = -infinity; });
    }
  }

  /// Bidding until only k rows are free takes about rows / k rounds, and each of those k rows then
  /// takes up to a search.
  KUHN_DEVICE std::int32_t few_rows() const {
    return static_cast<std::int32_t>(::sqrt(state_.rows * schedule::round_to_search_ratio)) + 1;
  }

  KUHN_DEVICE bool is_fine_enough(double depth, const phase_end& end) const {
    const double epsilon = terms_.epsilon;
    // Alike rows make a list's depth follow epsilon down for ever.
    const bool is_calm = end.refreshed < state_.rows * schedule::calm_refresh_share;
    return depth == 0 ||
           epsilon <= greater(depth, is_calm ? first_depth_ : 0) * schedule::last_epsilon ||
           epsilon < first_depth_ * schedule::finest_epsilon || (is_integer && epsilon < 0.25);
  }

  KUHN_DEVICE phase_end run_phase(std::int32_t tolerated_free) {
    const bool is_exact = terms_.epsilon == 0;
    terms_.cap = greater(terms_.cap, largest_bid(terms_.epsilon));
    if (is_integer) terms_.cap = ::floor(terms_.cap);
    terms_.tolerated_free = tolerated_free;
    terms_.last_turn = all_.state.queue.turn +
                       (is_exact ? schedule::exact_phase_turns
                                 : schedule::spare_phase_turns + 2 * state_.rows / few_rows());
    phase_end end;
    for (bool is_first = true;; is_first = false) {
      end.refreshed += refresh_stale_lists(all_, terms_);
      if (is_first) {
        group_.sync();
        release_unhappy_rows(all_, terms_);
      }
      end.free = run_list_bids(all_, terms_, queue_free_rows(all_)).free();
      const bool is_spent = all_.state.queue.turn >= terms_.last_turn ||
                            end.refreshed > schedule::phase_passes * state_.rows;
      if (is_exact || is_spent || end.free <= tolerated_free) return end;
    }
  }

  KUHN_DEVICE bool has_many_priced_free(std::int32_t free_rows) {
    const std::int32_t priced_free = count_where(group_, state_.cols, [&](std::int32_t col) {
      return state_.row_of_col[col] == unmatched && state_.v[col] < -terms_.epsilon;
    });
    return priced_free > free_rows + 3 * terms_.tolerated_free;
  }

  /// Lowers the prices by the spare columns' and by `extra`, and changes the noise to suit the new
  /// epsilon.
  KUHN_DEVICE void reprice(double extra) {
    double highest = 0;
    for_each_own(group_, state_.cols,
                 [&](std::int32_t col) { highest = greater(-state_.v[col], highest); });
    highest = group_.sync_and_max(highest);
    all_.peak = greater(highest, all_.peak);
    const auto price_of = [&](std::int32_t col) { return -state_.v[col]; };
    const double level =
        spare_price(group_, state_, price_of, highest, greater(terms_.noise, terms_.epsilon) / 8) +
        extra;
    const bool must_be_whole = is_integer && terms_.epsilon == 0;
    const auto rounded = [&](double value) { return must_be_whole ? ::floor(value) : value; };
    for_each_own(group_, state_.cols, [&](std::int32_t col) {
      state_.v[col] = rounded(lesser(state_.v[col] + level, 0.0));
    });
    const double noise = terms_.epsilon;
    const double fall = level + greater(terms_.noise - noise, 0.0);
    for_each_own(group_, state_.rows, [&](std::int32_t row) {
      all_.lists.bounds[row] = rounded(all_.lists.bounds[row] - fall);
    });
    terms_.noise = noise;
    group_.sync();
  }

  list_state<Problem>& all_;
  multi_block_group& group_;
  const dual_state& state_;
  bidding_terms terms_;
  double spread_ = 0;
  double first_depth_ = 0;
};

}  // namespace kuhn::detail::gpu
