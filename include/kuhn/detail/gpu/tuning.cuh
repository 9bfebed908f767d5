// The device back end's numbers. None of them affects whether a result is optimal.
#pragma once

#include <cstdint>

namespace kuhn::detail::gpu {

/// How long each stage goes on.
struct work_budgets {
  /// Exact bids go on while each round places this many rows, at least 1, and an eighth of its
  /// bidders.
  std::int16_t least_placed = 2;
  /// What a search for all free rows costs, in the steps of a search for one.
  std::int16_t steps_per_search = 10;
  /// A search goes nearest first once it has offered each column this often on average.
  std::int16_t eager_passes = 8;
  /// A warp or block turns to an auction when the searches ahead are judged at more rounds.
  std::int16_t search_rounds = 24;
};

struct multi_block_budget {
  /// Rounds of exact bids after the first.
  std::int32_t bid_rounds = 16;
  /// With no more bidders than this, one block goes on alone.
  std::int32_t lone_block_bidders = 256;
  /// A search that must refresh lists more often than this is left to whole lines.
  std::int32_t search_refreshes = 1024;
};

struct tuning {
  /// Padded problems of up to this many costs get 8 lanes. Larger ones get a block.
  std::int64_t small_group_costs = 128;

  /// A problem's own block has a power of two of threads between these, from 32 to 512.
  std::int32_t least_block_threads = 32;
  std::int32_t most_block_threads = 512;
  /// A block is made no larger than leaves each thread this many costs.
  std::int32_t costs_per_thread = 8;

  /// The columns' state lies in the workspace if it is larger, or does not fit the card.
  std::int64_t shared_state_bytes = 224 << 10;
  /// The largest tile in shared memory. The card and the batch's size limit it too.
  std::int64_t tile_bytes = 224 << 10;
  /// The tile of a ragged batch whose padded size does not fit. The L1 cache keeps the rest.
  std::int64_t ragged_tile_bytes = 32 << 10;
  /// Computed costs, and a multi-block group's strided ones, are copied up to this size a call,
  /// under 2 GB. This holds 8192 by 8192 floats with their padding.
  std::int64_t computed_copy_bytes = 257 << 20;
  /// The most blocks that get a share of the workspace. They take the problems in turn.
  std::int32_t most_storage_slots = 1024;

  /// Batches up to this size sum their own offsets. Larger ones take a launch for it.
  std::int64_t self_summing_problems = 768;

  work_budgets budgets;

  /// Padded problems with a short side of this length, or with this many costs, get a multi-block
  /// group.
  std::int32_t multi_block_rows = 512;
  std::int64_t multi_block_costs = 1 << 22;
  /// A multi-block group is made no larger than leaves each block this many costs.
  std::int64_t multi_block_costs_per_block = 1 << 14;
  /// The most multi-block groups that get a share of the workspace. They take the problems in turn.
  std::int32_t most_multi_block_groups = 132;
  /// A cooperative launch starts only when all its SMs are free, so it leaves these to kernels that
  /// run for long on other streams, such as NCCL's.
  std::int32_t spare_sm_percent = 25;
  multi_block_budget groups;
};

/// Read by every call. Tests and benchmarks may change it while no other thread is in one.
inline tuning active_tuning;

/// When a group turns to an auction, and how that runs.
namespace schedule {

// A warp or a block.

/// The steps of a short path, with what starting and ending it costs.
inline constexpr std::int32_t short_path_steps = 3;
/// More than any problem of a small group has, so that the group does not change a result.
inline constexpr std::int32_t least_auction_rows = 12;
/// What starting and ending a search costs, in its rounds.
inline constexpr std::int32_t search_overhead_rounds = 3;
/// The first epsilon is the prices' expected movement, halved this often.
inline constexpr std::int32_t first_epsilon_halvings = 4;
/// The last is the largest one over rows^2, doubled this often.
inline constexpr std::int32_t last_epsilon_doublings = 4;
/// Epsilon rises if so many rounds place under a fifth of the bidders, but only so often.
inline constexpr std::int32_t rounds_per_rise = 4;
inline constexpr std::int32_t most_rises = 6;
/// A phase may take two rounds for each row, and this many more.
inline constexpr std::int32_t spare_phase_rounds = 32;

// A multi-block group.

/// At once, if the initial bids leave this share of the rows free.
inline constexpr double crowded_share = 0.6;
/// Or else when the searches ahead are judged at more passes than this.
inline constexpr std::int64_t work_budget = 700;
/// Never, once a path is this many spreads of a row's costs long.
inline constexpr double big_m_spreads = 1024;

/// A soft limit lies this many spreads above the ordinary costs.
inline constexpr double soft_limit_spreads = 8;
/// Prices must climb to it, so the auction takes the spread to be this many times wider.
inline constexpr double soft_limit_widening = 32;
/// The costs that are read from each row of a sample.
inline constexpr std::int32_t row_samples = 32;

inline constexpr double highest_price_of_spread = 16;

// Epsilon, in depths of a list unless the name says otherwise.
inline constexpr double first_epsilon_of_spread = 0.03;
inline constexpr double first_epsilon = 0.07;
inline constexpr double coarse_epsilon = 0.2;
inline constexpr double last_epsilon = 0.004;
inline constexpr double finest_epsilon = 0x1p-20;
inline constexpr double epsilon_factor = 5;

/// What a round of bids in each phase costs, against a search.
inline constexpr double round_to_search_ratio = 1.0 / 16;
inline constexpr double calm_refresh_share = 0.2;

// Budgets. A turn is about one round of bids, and a pass reads each cost once.
inline constexpr std::int32_t spare_phase_turns = 100;
inline constexpr std::int32_t exact_phase_turns = 16;
inline constexpr std::int32_t phase_passes = 64;
inline constexpr std::int32_t most_repeats = 8;
inline constexpr std::int32_t most_phases = 48;

/// The segments of a path that one pass of pointer jumping joins.
inline constexpr std::int32_t joined_segments = 8;

}  // namespace schedule

/// What a thread asks for before it waits for the first: bytes of memory in a scan and in a copy,
/// or costs of a tile.
inline constexpr int loaded_bytes = 32;
inline constexpr int copied_bytes = 48;
inline constexpr int tile_batch = 8;
/// Leaves each thread 128 registers, and so this is also what one SM holds.
inline constexpr int max_block_threads = 512;
inline constexpr int small_group_lanes = 8;
/// The blocks that hold such groups, and how many of them an SM must have room for.
inline constexpr int lane_block_threads = 64;
inline constexpr int lane_blocks_per_sm = 10;
/// A multi-block group's blocks have an SM each, and all the registers that a thread can have.
inline constexpr int multi_block_threads = 256;
inline constexpr int max_group_blocks = 192;

}  // namespace kuhn::detail::gpu
