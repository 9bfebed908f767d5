// Searches for one free row after another, on lists or whole lines, and what they say of the work
// that is still ahead.
#pragma once

#include <cmath>
#include <cstdint>
#include <utility>

#include <kuhn/detail/cpu/stages/cost_scales.hpp>
#include <kuhn/detail/cpu/stages/dense.hpp>
#include <kuhn/detail/cpu/stages/frontier.hpp>

namespace kuhn::detail::cpu {

template <class Line>
class searches {
 public:
  searches(const solve_context<Line>& work, candidate_lists<Line>& lists, frontier<Line>& reach)
      : work_(work), state_(work.state), lists_(lists), reach_(reach) {}

  /// Call after any other stage. Forgets how long the searches were.
  void begin(bool uses_lists) {
    uses_lists_ = uses_lists;
    recent_work_ = recent_steps_ = 0;
    resume();
  }
  /// The same, but remembers.
  void resume() {
    if (uses_lists_) reach_.reset(true);
  }

  search_result place_next() {
    const std::int32_t row = state_.free_rows[--state_.free_count];
    const std::int64_t before = work_.meter.spent();
    const search_result result = uses_lists_ ? search_lists(state_, lists_, reach_, row)
                                             : KUHN_FOR_ACTIVE_ISA(search<Line>)(work_, row);
    last_work_ = static_cast<double>(work_.meter.spent() - before);
    const double expected =
        greater<double>(std::exchange(last_steps_, result.steps), recent_steps_);
    spent_ += last_work_;
    // One search that is far longer than the others may only have met a shortage of columns.
    constexpr double memory = tuning::sample_size;
    const double weight = lesser(1.0, (2 * expected + memory) / last_steps_);
    recent_work_ += (last_work_ * weight - recent_work_) / memory;
    recent_steps_ += (last_steps_ * weight - recent_steps_) / memory;
    // Searches that mostly run past the lists are quicker without them.
    const auto step = static_cast<double>(dense_step_work(state_.cols));
    uses_lists_ =
        uses_lists_ && recent_work_ < step * greater(1.5 * recent_steps_, memory * memory / 2);
    return result;
  }

  double spent() const { return spent_; }
  double work_of_one() const { return greater(last_work_, recent_work_); }
  /// If the searches stay as long as they are.
  double ahead() const { return recent_work_ * state_.free_count; }
  /// Whether they will cost more than `work`, if they grow halfway to the longest possible, which
  /// enters `distinct_rows` rows.
  bool will_exceed(double work, std::int32_t distinct_rows) const {
    if (ahead() * tuning::most_growth <= work) return false;
    return ahead() * std::sqrt(greater(distinct_rows / recent_steps_, 1.0)) > work;
  }

  /// How many columns are tight for a row that the last search entered. Without ties, about two.
  KUHN_NOINLINE std::int32_t ties() {
    if (last_steps_ < 2) return 0;
    const std::int32_t count = typical_ties(work_, state_.v, [&](std::int32_t sample) {
      return state_.settled[scattered(sample, last_steps_ - 1)].row;
    });
    resume();
    return count;
  }

 private:
  const solve_context<Line>& work_;
  dual_state& state_;
  candidate_lists<Line>& lists_;
  frontier<Line>& reach_;
  bool uses_lists_ = false;
  std::int32_t last_steps_ = 0;
  double last_work_ = 0;
  double recent_work_ = 0;
  double recent_steps_ = 0;
  double spent_ = 0;
};

}  // namespace kuhn::detail::cpu
