// One attempt at one problem, by any group. Each stage goes on from the prices and the matching of
// the one before:
//
//   zero prices or a hint -> exact bids -> single paths -> searches from both sides
//                                ^                              |
//                                +---------- auction <----------+ if they are too slow
//
// `Stages` runs them on whole rows or on candidate lists. It has:
//
//   bid_exactly(has_prices)  from any `v` and matching, makes the duals feasible and pairs tight
//   place_singly(peak)       places rows one by one while that pays; returns whether any is left
//   search()                 one search for all free rows, which places at least one if it can
//   begin_phase(epsilon)     readies all rows for an auction's bids
//   bid(terms, left)         bids on, and returns the rows now left, whose `u` is their best value
//   note_fall(amount)        is told the most that another stage has lowered a price
//   is_exact(peak)           a quick proof that rounding did no harm to a solve from zero prices
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/stages/auction.cuh>
#include <kuhn/detail/gpu/stages/paths.cuh>
#include <kuhn/detail/gpu/stages/reverse_paths.cuh>
#include <kuhn/detail/gpu/stages/warm_start.cuh>
#include <kuhn/detail/gpu/tuning.cuh>

namespace kuhn::detail::gpu {

template <class Stages>
class driver {
  using Line = typename Stages::line_type;

 public:
  KUHN_DEVICE driver(Stages& stages, const cost_transform& read, method wanted)
      : stages_(stages), state_(stages.state), read_(read), wanted_(wanted) {}

  KUHN_DEVICE attempt solve(const dual_hint& hint) {
    state_.limit = read_.limit;
    start_from_nothing(stages_.group, state_);
    if (hint) {
      peak_ = start_from_hint(stages_.group, state_, stages_.lines, hint, Stages::is_integer);
      pricings_ = is_smaller(0, peak_) ? 1 : 0;
    }
    KUHN_ROLLED
    for (;;) {
      const bids_end bids = stages_.bid_exactly(pricings_ > 0);
      const bool may_be_exact = is_filtered<Line> && pricings_ == 0 && !read_.may_drop_rows;
      // Bids at float prices are rounded so as to be exact.
      if (bids.outcome == status::optimal && !bids.has_free_rows && may_be_exact &&
          is_filtered<typename Stages::price_type>)
        return {status::optimal, 0, true, true};
      peak_ = larger(bids.largest_best, peak_);
      if (bids.outcome != status::optimal) return {bids.outcome, peak_};

      const bool has_free_rows =
          bids.has_free_rows && (must_auction() || stages_.place_singly(peak_));
      const search_end end = run_searches(has_free_rows);
      if (end == search_end::dead_end) return {status::infeasible, peak_};
      if (end == search_end::optimal)
        return {status::optimal, peak_, false, may_be_exact && stages_.is_exact(peak_)};
    }
  }

 private:
  enum class search_end : std::uint8_t { optimal, dead_end, auctioned };

  /// Searches from the free rows and, where those do little, from the free columns that have a
  /// price, until neither is left.
  KUHN_DEVICE search_end run_searches(bool has_free_rows) {
    KUHN_ROLLED
    for (;;) {
      search_progress made;
      if (has_free_rows) {
        made = stages_.search();
        if (made.placed == 0) {
          if (let_rows_give_up()) continue;
          return search_end::dead_end;
        }
        peak_ = larger(made.length, peak_);
      }
      // A search that finds the free columns evenly priced places about half of its rows.
      const bool has_lowered = pricings_ > 0 && (made.left() == 0 || made.placed < made.left()) &&
                               search_from_columns(made);
      has_free_rows = made.left() > 0;
      if (has_free_rows) {
        if (is_too_slow(made) && run_auction(made)) return search_end::auctioned;
      } else if (!has_lowered) {
        if (!must_lift_limit_) return search_end::optimal;
        has_free_rows = lift_limit();
      }
    }
  }

  /// Returns false if no free column has a price. Adds its work to `made`.
  KUHN_DEVICE bool search_from_columns(search_progress& made) {
    const search_result found =
        reverse_paths(stages_.group, state_, stages_.lines).run(stages_.allowed.eager_passes);
    if (found.rounds == 0) return false;
    stages_.note_fall(found.length);
    made.rounds += found.rounds;
    made.placed = made.free_before - count_where(stages_.group, state_.rows, [&](std::int32_t row) {
                    return state_.is_free(row);
                  });
    return true;
  }

  KUHN_DEVICE bool must_auction() const {
    return Stages::has_auction && wanted_ == method::auction && pricings_ == 0;
  }

  /// Whether the searches still to come, at the pace of the latest, would pass their budget. That
  /// doubles with each auction, so that one which does not help costs only a small factor.
  KUHN_DEVICE bool is_too_slow(const search_progress& made) const {
    // A scaled-down attempt's duals must stay small enough to be scaled back.
    if (wanted_ == method::shortest_paths || is_smaller(magnitude_of(read_.factor), 1))
      return false;
    if (must_auction()) return true;
    const std::int64_t rows = not_hoisted(state_.rows);
    const std::int64_t left = made.left();
    // A problem that a small group could take gets no auction, so the group changes no result.
    constexpr std::int64_t small_costs = tuning{}.small_group_costs;
    return rows * rows > small_costs && left * left > rows &&
           (made.rounds + overhead_steps) * left >> pricings_ >
               std::int64_t{stages_.allowed.search_rounds} * made.placed;
  }

  KUHN_DEVICE bool run_auction(const search_progress& made) {
    if constexpr (Stages::has_auction) {
      const double highest = auction(stages_, peak_).run(made);
      if (highest < 0) return false;
      peak_ = larger(highest, peak_);
      ++pricings_;
      // Under a lower limit than the caller's, bids may drop rows that have to be matched.
      must_lift_limit_ = is_below(state_.limit, read_.limit);
    }
    return Stages::has_auction;
  }

  /// Frees the dropped rows, and returns whether there were any. They all start as far from the
  /// caller's limit, so the searches place or drop many at a time.
  KUHN_DEVICE bool lift_limit() {
    must_lift_limit_ = false;
    state_.limit = read_.limit;
    stages_.note_fall(0);
    const auto is_freed = [&](std::int32_t row) {
      state_.note[row].mark = row_mark::none;
      return state_.is_free(row);
    };
    return count_where(stages_.group, state_.rows, is_freed) > 0;
  }

  /// For when no free row has a path. Returns false if they must all be matched, or if a length
  /// may have overflowed: the peak tells the caller which.
  KUHN_DEVICE bool let_rows_give_up() {
    const double largest = largest_finite_state(stages_.group, state_);
    peak_ = greater(largest, peak_);
    if (!read_.may_drop_rows || state_.limit < infinity || largest == infinity) return false;
    // The matching cannot grow, and no search shrinks it. So whatever limit keeps the duals
    // feasible picks the cheapest of the largest matchings, and no forbidden pair is ever given a
    // price.
    state_.limit =
        largest_over(stages_.group, state_.rows, [&](std::int32_t row) { return state_.u[row]; });
    if (::fabs(state_.limit) < infinity) return true;
    peak_ = infinity;
    return false;
  }

  Stages& stages_;
  solver_state<Line>& state_;
  const cost_transform& read_;
  method wanted_;
  /// The largest magnitude among the prices, best values and path lengths so far.
  double peak_ = 0;
  /// The hints and auctions so far. After one, a free column may have a price.
  std::int32_t pricings_ = 0;
  bool must_lift_limit_ = false;
};

}  // namespace kuhn::detail::gpu
