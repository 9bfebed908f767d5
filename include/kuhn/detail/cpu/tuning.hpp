// The host back end's numbers. None of them affects whether a result is optimal. They come from
// sweeps on a Zen 3 core over eighteen cost families, from 64 to 4,096 a side and up to 1:2.
#pragma once

#include <cstddef>
#include <cstdint>

namespace kuhn::detail::cpu::tuning {

// Work is counted in costs read from a line, about 0.2 ns each.
inline constexpr std::int64_t bid_work = 150;
inline constexpr std::int64_t offer_work = 50;
inline constexpr std::int64_t step_work = 500;
inline constexpr std::int64_t refresh_work = 1000;

/// Starting and joining a thread takes about as long as solving this many costs.
inline constexpr std::int64_t costs_per_thread = 200'000;
/// The costs in one task that a thread claims.
inline constexpr std::int64_t task_costs = 1 << 16;

/// Contiguous lines that need converting are copied only if the copy stays in a cache.
inline constexpr std::int64_t converted_copy_bytes = 3 << 20;
/// Fetching a strided line takes as long as transposing this many, if the costs are in a cache of
/// the size below and if not.
inline constexpr std::int32_t cached_fetch_cost = 2;
inline constexpr std::int32_t fetch_cost = 8;
inline constexpr std::size_t cached_bytes = 512 << 10;
/// The lines that are read for each row that the initial bids leave free.
inline constexpr std::int64_t lines_per_free_row = 2;
/// Computed costs are stored up to this size, and recomputed a line at a time beyond it.
inline constexpr std::int64_t computed_copy_bytes = 272 << 20;

inline constexpr std::int32_t candidate_list_length = 16;
/// A list ends at this rank among the minima of a line's 32 groups.
inline constexpr std::int32_t listed_minima = 12;
inline constexpr std::int32_t largest_refresh_batch = 128;
inline constexpr std::int64_t list_bids_per_row = 6;

/// Past this size a matrix comes from memory, and is read 1.5 times as fast in several streams.
inline constexpr std::size_t last_cache_bytes = 24 << 20;
inline constexpr std::int32_t memory_streams = 4;
inline constexpr std::int64_t prefetched_columns = 24;

/// The most costs that are compared, in lines, to find columns that every row forbids.
inline constexpr std::int64_t dead_column_lines = 16;

inline constexpr std::int32_t bid_rounds = 3;
/// Column reduction pays from `reduction_free_rows + rows / reduction_rows_per_free` free rows.
inline constexpr std::int32_t reduction_free_rows = 3;
inline constexpr std::int32_t reduction_rows_per_free = 16;
/// Repeated rows are looked for among this many. They stay on whole lines if the distinct ones are
/// under this share and, in a square, this few.
inline constexpr std::int32_t duplicate_rows = 24;
inline constexpr double distinct_share = 0.7;
inline constexpr double distinct_rows = 180;
/// How much longer their searches may then go on before an auction.
inline constexpr double duplicate_budget = 16;
/// With fewer rows, the dense method is always the quickest.
inline constexpr std::int32_t driver_rows = 32;
/// Shorter lines are searched whole.
inline constexpr std::int32_t list_cols = 232;
/// Rows over columns, from which the first pass may make the lists. With many rows it waits for
/// memory, and they cost little more.
inline constexpr double near_square = 0.75;
inline constexpr double large_near_square = 0.55;
inline constexpr std::int32_t many_rows = 2048;
/// From this many equally good columns, rows do better on whole lines.
inline constexpr std::int32_t wide_tie = 20;
/// Lists are made at once if the initial bids leave this share of the rows free.
inline constexpr double list_free_share = 0.33;

/// Shares of the rows left free by the initial bids.
inline constexpr double crowded_share = 0.6;
inline constexpr double very_crowded_share = 0.95;
inline constexpr std::int32_t crowded_auction_rows = 200;
/// In about a quarter of an auction's work, as the last searches are much longer than the first.
inline constexpr double auction_budget = 0.9;

/// Fewer than a list holds, so that a batch cannot use one up.
inline constexpr std::int32_t greedy_batch = 8;
inline constexpr std::int32_t reduction_row_step = 8;
/// The highest starting price, in spreads of a row's costs.
inline constexpr double price_headroom = 16;

/// How far above the ordinary costs a soft limit starts.
inline constexpr double soft_limit_spreads = 3;

// Epsilon, in depths of a list unless the name says otherwise.
inline constexpr double first_epsilon_of_gap = 0.35;
inline constexpr double first_epsilon = 0.06;
inline constexpr double coarse_epsilon = 0.2;
inline constexpr double last_epsilon = 0.02;
/// Over the number of rows to the power 1.5.
inline constexpr double finest_epsilon_of_spread = 8;
inline constexpr double epsilon_factor = 5;

// Shares of the rows.
inline constexpr double tolerated_free_share = 0.003;
inline constexpr double tolerated_priced_share = 0.005;

// Budgets, in passes over the matrix.
inline constexpr std::int64_t rising_phase_passes = 3;
inline constexpr std::int64_t rising_passes = 30;
inline constexpr std::int64_t falling_phase_passes = 10;
inline constexpr std::int64_t auction_passes = 100;

}  // namespace kuhn::detail::cpu::tuning
