// The driver's stages for a multi-block group, which read candidate lists.
#pragma once

#include <cstdint>
#include <type_traits>

#include <kuhn/detail/core/refinement.hpp>
#include <kuhn/detail/gpu/stages/list_bids.cuh>
#include <kuhn/detail/gpu/stages/list_paths.cuh>

namespace kuhn::detail::gpu {

/// driver.cuh says what each member must do.
template <class Problem>
class list_stages : public list_state<Problem> {
 public:
  using price_type = double;
  static constexpr bool is_integer = std::is_integral_v<typename Problem::value_type>;
  static constexpr bool has_auction = true;

  using list_state<Problem>::group;
  using list_state<Problem>::state;

  KUHN_DEVICE explicit list_stages(const list_state<Problem>& all) : list_state<Problem>(all) {}

  KUHN_DEVICE bids_end bid_exactly(bool /*has_prices*/) {
    knows_exits_ = false;
    const row_findings found = review(0);
    if (found.largest_best == infinity) return {status::invalid_cost, 0, false};
    if (found.hopeless_rows > 0 && !this->may_drop_rows)
      return {status::infeasible, found.largest_best, false};
    const bidding_rules terms{0, largest_bid(found.largest_best), 0, 0};
    const bidders left = run_list_bids(*this, terms, UINT32_MAX, queue_free_rows(*this));
    return {status::optimal, found.largest_best, left.free() > 0};
  }

  /// A step of a single path would take a barrier across all the blocks.
  KUHN_DEVICE static bool place_singly(double& /*peak*/) { return true; }

  /// Turns to whole rows for good once a free row has no path, or lists do not suit the costs.
  KUHN_DEVICE search_progress search() {
    if (searches_lists_) {
      const search_progress made = list_search<Problem>(*this).run();
      if (made.placed > 0 || (made.length == infinity && !this->may_drop_rows)) return made;
      searches_lists_ = false;
      knows_exits_ = false;
    }
    const search_progress made =
        find_paths(group, state, this->lines, this->allowed.eager_passes, knows_exits_);
    knows_exits_ = true;
    return made;
  }

  KUHN_DEVICE void note_fall(double amount) {
    knows_exits_ = false;
    lower_bounds(amount);
  }

  KUHN_DEVICE void begin_phase(double epsilon) { review(epsilon); }

  KUHN_DEVICE std::int32_t bid(const bidding_rules& terms, std::int32_t /*left*/) {
    noise_ = terms.epsilon;
    const std::uint32_t last_turn = state.queue.turn + terms.rounds + 1;
    for (;;) {
      const bidders left = run_list_bids(*this, terms, last_turn, queue_free_rows(*this));
      if (left.free() <= terms.tolerated_free) return left.free();
      if (left.waiting > 0) refresh_stale_lists(*this, terms.epsilon);
      if (state.queue.turn >= last_turn) return left.free();
    }
  }

  KUHN_DEVICE static bool is_exact(double /*peak*/) { return false; }

 private:
  KUHN_DEVICE void lower_bounds(double amount) {
    for_each_own(group, state.rows, [&](std::int32_t row) {
      const double bound = this->lists.bounds[row] - amount;
      this->lists.bounds[row] = is_integer && noise_ == 0 ? ::floor(bound) : bound;
    });
  }

  /// Brings the lists up to date, and frees the rows that are more than epsilon from their best.
  KUHN_DEVICE row_findings review(double epsilon) {
    if (has_lists_) {
      const double fall = greater(noise_ - epsilon, 0.0);
      noise_ = epsilon;
      lower_bounds(fall);
      group.sync();
      refresh_stale_lists(*this, epsilon);
    } else {
      make_first_lists(*this);
      has_lists_ = true;
    }
    group.sync();
    return release_unhappy_rows(*this, epsilon);
  }

  /// The epsilon whose random shares the lists' bounds include.
  double noise_ = 0;
  bool has_lists_ = false;
  bool searches_lists_ = true;
  bool knows_exits_ = false;
};

}  // namespace kuhn::detail::gpu
