// The device back end's numbers. None of them affects whether a result is optimal.
#pragma once

#include <cstdint>

namespace kuhn::detail::gpu {

/// How long each stage goes on.
struct work_budgets {
  /// Exact bids go on while each round places this many rows, at least 1, and makes progress.
  std::int16_t least_placed = 2;
  /// What a search for all free rows costs, in the steps of a search for one.
  std::int16_t steps_per_search = 10;
  /// A search goes nearest first once it has offered each row this often on average.
  std::int8_t eager_passes = 24;
  /// An auction takes over when the searches ahead are judged at more rounds than this.
  std::uint8_t search_rounds = 32;
  /// With no more bidders than this, one block of a multi-block group goes on alone.
  std::int16_t lone_block_bidders = 256;
};

struct tuning {
  /// Padded problems of up to this many costs get 8 lanes. Larger ones get a block.
  std::int64_t small_group_costs = 128;
  /// A block's threads: a power of two from 32 to 512, or 0 to go by the batch and the card.
  std::int32_t block_threads = 0;
  /// A block is made no larger than leaves each thread this many costs.
  std::int32_t costs_per_thread = 8;

  /// The most shared memory for the columns' state and then a tile. The card and the batch's size
  /// limit it too.
  std::int64_t shared_bytes = 224 << 10;
  /// The tile of a ragged batch whose padded size does not fit. The L1 cache keeps the rest.
  std::int64_t ragged_tile_bytes = 32 << 10;
  /// Computed costs, and a multi-block group's strided ones, are copied up to this size a call,
  /// under 2 GB. This holds 8192 by 8192 floats with their padding.
  std::int64_t computed_copy_bytes = 257 << 20;
  /// The most groups that get a share of the workspace. They take the problems in turn.
  std::int32_t most_storage_slots = 1024;

  /// Padded problems with a short side of this length get a multi-block group.
  std::int32_t multi_block_rows = 512;
  /// A multi-block group is made no larger than leaves each block this many costs.
  std::int64_t multi_block_costs_per_block = 1 << 14;
  /// A cooperative launch starts only when all its SMs are free, so it leaves these to kernels that
  /// run for long on other streams, such as NCCL's.
  std::int32_t spare_sm_percent = 25;

  work_budgets budgets;
};

/// Read by every call. Tests and benchmarks may change it while no other thread is in one.
inline tuning active_tuning;

/// Bids make progress while they place one in this many of their bidders.
inline constexpr std::uint32_t bidders_per_placed = 8;
/// What starting and ending a path or a search costs, in its steps.
inline constexpr std::int32_t overhead_steps = 3;
/// The segments of a path that one pass of pointer jumping joins.
inline constexpr std::int32_t joined_segments = 8;

/// By which epsilon rises and falls.
inline constexpr double epsilon_factor = 4;
/// The rounds of bids after which a first phase that makes no progress raises epsilon.
inline constexpr std::int32_t rounds_per_rise = 2;
/// An auction stops early, once epsilon has fallen to this share of its height, over rows^2.
inline constexpr double last_epsilon = 4;
/// It then rounds its prices down to a grid about this many epsilons wide.
inline constexpr double price_grid = 4;

/// The bytes that a thread asks for before it waits for the first, in a scan and in a copy.
inline constexpr int loaded_bytes = 32;
inline constexpr int copied_bytes = 48;
inline constexpr int small_group_lanes = 8;
/// The blocks that hold such groups, and how many of them an SM must have room for.
inline constexpr int lane_block_threads = 64;
inline constexpr int lane_blocks_per_sm = 10;

}  // namespace kuhn::detail::gpu
