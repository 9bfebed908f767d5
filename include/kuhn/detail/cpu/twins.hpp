// Rows whose lines are the same, as when a target is repeated to give it a capacity. They have the
// same dual, so a search that reaches one of them has reached them all.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include <kuhn/detail/cpu/bids.hpp>
#include <kuhn/detail/cpu/job.hpp>

namespace kuhn::detail::cpu {

/// Links `market::next_twin`, and returns how many rows repeat an earlier one. It may miss some.
/// The lines must be stored.
template <class Line>
KUHN_NOINLINE std::int32_t link_twins(market& state, const line_source<Line>& lines) {
  // A row number for each hash. No search is using it yet.
  double* const seen = state.predecessor;
  std::fill_n(seen, state.cols, double{unmatched});
  std::int32_t repeats = 0;
  for (std::int32_t row = 0; row < state.rows; ++row) {
    const Line* const line = lines.stored_from(row).first;
    std::uint64_t hash = 0;
    for (const double cost :
         {opening_best(state, row), double{line[0]}, double{line[state.cols / 2]}}) {
      hash = (hash >> 32 ^ hash ^ bit_cast<std::uint64_t>(cost)) * 0x9e3779b97f4a7c15;
    }
    state.next_twin[row] = row;
    for (std::uint64_t probe = 0; probe < 4; ++probe) {
      double& slot = seen[((hash + probe * (hash << 8)) >> 32) * state.cols >> 32];
      if (slot == unmatched) {
        slot = row;
        break;
      }
      const auto other = static_cast<std::int32_t>(slot);
      if (std::memcmp(line, lines.stored_from(other).first, state.cols * sizeof(Line)) == 0) {
        std::swap(state.next_twin[row], state.next_twin[other]);
        ++repeats;
        break;
      }
    }
  }
  state.has_twins = repeats > 0;
  return repeats;
}

}  // namespace kuhn::detail::cpu
