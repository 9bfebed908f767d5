// The host back end's numbers. None of them affects whether a result is optimal. They come from
// sweeps on a Zen 3 core over random compositions of cost families, from 150 to 4,096 a side.
#pragma once

#include <cstddef>
#include <cstdint>

namespace kuhn::detail::cpu {
namespace tuning {

// Work is counted in costs read from a line, about 0.2 ns each.
inline constexpr std::int64_t bid_work = 150;
/// The costs in one task that a thread claims. Starting a thread takes about as long.
inline constexpr std::int64_t task_costs = 1 << 17;

/// Contiguous lines that need converting are copied only if the copy stays in a cache.
inline constexpr std::int64_t converted_copy_bytes = 3 << 20;
/// Computed costs are stored up to this size, and recomputed a line at a time beyond it.
inline constexpr std::int64_t computed_copy_bytes = 272 << 20;
/// Fetching a strided line takes as long as transposing this many, unless the costs fit in a cache
/// of the size below.
inline constexpr std::int32_t fetch_cost = 8;
inline constexpr std::size_t cached_bytes = 512 << 10;
/// Past this size a matrix comes from memory, and is read 1.5 times as fast in several streams.
inline constexpr std::size_t last_cache_bytes = 24 << 20;
inline constexpr std::int32_t lines_together = 4;
/// How far ahead a walk across lines asks for them.
inline constexpr std::int64_t prefetched_lines = 24;

inline constexpr std::int32_t candidate_list_length = 16;
/// Rows over columns, from which the first pass may make the lists.
inline constexpr double near_square = 0.75;
/// The rows, searches or steps that an estimate is taken from.
inline constexpr std::int32_t sample_size = 8;

/// The most rounds of exact bids on whole lines.
inline constexpr std::int32_t bid_rounds = 3;
/// A round of bids or a phase makes progress if it places this share of the free rows.
inline constexpr double least_progress = 0.125;
/// Searches get longer as the free columns run out, but are not expected to by more than this.
inline constexpr double most_growth = 4;

/// The factor between one epsilon and the next.
inline constexpr double epsilon_factor = 4.5;
/// An auction ends at this share of a candidate list's depth.
inline constexpr double last_epsilon = 0.02;

}  // namespace tuning

/// When the driver moves from one stage to the next.
struct stage_thresholds {
  /// With fewer rows, bids and searches on whole lines are always the quickest.
  std::int32_t driver_rows = 32;
  /// The work of a search's step on lists. Making a list takes two, beside reading the line. Lines
  /// that cost less than a step are searched whole.
  std::int64_t step_work = 580;
  /// The initial bids of a crowded problem leave this share of the rows free, and those of an easy
  /// one under half of it. For random costs the share is 0.37.
  double crowded_share = 0.62;
  /// What an auction is expected to cost, in passes that make every list.
  double auction_passes = 4;
  /// The same for one phase or a column reduction, and for all the scaled phases, in searches that
  /// read every line.
  double phase_passes = 2;
  double scaling_passes = 40;
};

/// Read by every call. Tests may change it while no other thread is in one.
inline stage_thresholds active_tuning;

}  // namespace kuhn::detail::cpu
