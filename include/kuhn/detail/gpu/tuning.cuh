// The device back end's numbers. None of them affects whether a result is optimal. They come from
// counting steps and bytes, not from timing a card.
#pragma once

#include <cstdint>

namespace kuhn::detail::gpu {

struct tuning {
  /// Padded problems of up to this many costs get a warp. Larger ones get a block.
  std::int64_t warp_costs = 1024;
  /// Up to this many, they get 8 lanes.
  std::int64_t quarter_warp_costs = 128;

  /// A problem's own block has a power of two of threads between these, from 32 to 512.
  std::int32_t least_block_threads = 64;
  std::int32_t most_block_threads = 512;
  /// A block is made no larger than leaves each thread this many costs.
  std::int32_t costs_per_thread = 16;

  /// Solver state above this size, or above what the card has, lies in the workspace.
  std::int64_t shared_state_bytes = 224 << 10;
  /// The largest tile in shared memory. The card and the batch's size limit it too.
  std::int64_t tile_bytes = 224 << 10;
  /// The tile of a ragged batch whose padded size does not fit. The L1 cache keeps the rest.
  std::int64_t ragged_tile_bytes = 32 << 10;
  /// Computed costs are stored up to this size a call, under 2 GB, and recomputed beyond it.
  std::int64_t computed_copy_bytes = 256 << 20;
  /// The most blocks that get a share of the workspace. They take the problems in turn.
  std::int32_t most_desks = 1024;

  /// Batches up to this size sum their own offsets. Larger ones take a launch for it.
  std::int64_t self_summing_problems = 768;

  /// Rounds of bids after the opening one, or as many as there are rows if that is fewer.
  std::int32_t bid_rounds = 16;
  /// A search goes nearest first once it has offered each column this often on average.
  std::int32_t eager_passes = 8;
};

/// Read by every call. Tests and benchmarks may change it while no other thread is in one.
inline tuning active_tuning;

/// The costs that a thread asks for before it waits for the first: in a block, and in a warp or
/// less.
inline constexpr int block_loaded_bytes = 32;
inline constexpr int lane_loaded_bytes = 16;
/// Leaves each thread 128 registers, and so this is also what one SM holds.
inline constexpr int max_block_threads = 512;
/// The blocks that hold teams of a warp or less, and how many of them an SM must have room for.
inline constexpr int lane_block_threads = 64;
inline constexpr int lane_blocks_per_sm = 10;

}  // namespace kuhn::detail::gpu
