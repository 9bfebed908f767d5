// Rows whose lines are the same, as when a target is repeated to give it a capacity. They have the
// same dual, so a search that reaches one of them has reached them all.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include <kuhn/detail/cpu/solve_context.hpp>
#include <kuhn/detail/cpu/stages/bids.hpp>

namespace kuhn::detail::cpu {

/// Lines that repeat this often on average fill so much of a list that they are better taken
/// together.
inline constexpr std::int32_t many_repeats = divide_up(tuning::candidate_list_length, 3);

/// Links `dual_state::next_duplicate`, and returns how many rows
/// repeat an earlier one. It may miss some.
template <class Line>
KUHN_NOINLINE std::int32_t link_duplicate_rows(const solve_context<Line>& work) {
  dual_state& state = work.state;
  line_source<Line>& lines = *work.lines;
  // No search is using these yet. `seen` has a row for each hash.
  Line* const other_buffer = reinterpret_cast<Line*>(state.distance);
  double* const seen = state.predecessor;
  std::fill_n(seen, state.cols, double{unmatched});

  const auto hash_of = [&](std::int32_t row) {
    // Tied rows share their lowest costs, so other costs help, where they come cheap.
    const Line* const line = lines.are_stored() ? lines.stored_from(row).first : nullptr;
    std::uint64_t hash = 0;
    for (const double cost :
         {work.top2.best[row], work.top2.second[row], line != nullptr ? line[0] : 0,
          line != nullptr ? line[state.cols / 2] : 0}) {
      hash = (hash >> 32 ^ hash ^ bit_cast<std::uint64_t>(cost)) * 0x9e3779b97f4a7c15;
    }
    return hash;
  };
  std::int32_t misses_left = lines.are_stored() ? INT32_MAX : state.rows / 8;
  const auto are_duplicates = [&](std::int32_t row, std::int32_t other) {
    if (work.top2.best[row] != work.top2.best[other] || misses_left == 0) return false;
    work.meter.keep_alive(state.cols);
    const bool is_same = std::memcmp(lines.line(row, work.buffer), lines.line(other, other_buffer),
                                     state.cols * sizeof(Line)) == 0;
    misses_left -= is_same ? 0 : 1;
    return is_same;
  };

  std::int32_t repeats = 0;
  for (std::int32_t row = 0; row < state.rows; ++row) {
    state.link_duplicate(row, row);
    const std::uint64_t hash = hash_of(row);
    for (std::uint64_t probe = 0; probe < 16; ++probe) {
      double& slot =
          seen[((hash + probe * (hash << 8 ^ 0x9e3779b97f4a7c15)) >> 32) * state.cols >> 32];
      if (slot == unmatched) {
        slot = row;
        break;
      }
      const auto other = static_cast<std::int32_t>(slot);
      if (are_duplicates(row, other)) {
        state.link_duplicate(row, other);
        ++repeats;
        break;
      }
    }
  }
  state.has_duplicate_rows = repeats > 0;
  return repeats;
}

}  // namespace kuhn::detail::cpu
