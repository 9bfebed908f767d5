// Which batches get crews, and how those share the card and the workspace, from shapes alone.
#pragma once

#include <cstddef>
#include <cstdint>

#include <kuhn/detail/gpu/dispatch/batch_launch.cuh>
#include <kuhn/detail/gpu/dispatch/descriptor_builder.cuh>
#include <kuhn/detail/gpu/kernels/multi_block_kernel.cuh>

namespace kuhn::detail::gpu {

enum class crew_part : std::uint8_t { none, handovers, all };

inline crew_part part_for_crews(const batch_shape& shape, method wanted, const tuning& tuned,
                                bool has_lane_teams) {
  const std::int64_t rows = lesser(shape.rows, shape.cols);
  // A list is made by one warp, so a few long rows would leave a crew idle.
  const bool has_many_costs =
      rows >= warp_lanes && std::int64_t{shape.rows} * shape.cols >= tuned.crew_costs;
  if (wanted == method::auction || rows >= tuned.crew_rows || has_many_costs) return crew_part::all;
  const bool may_be_hard =
      !has_lane_teams && rows >= tuned.handover_rows && greater(shape.rows, shape.cols) < 2 * rows;
  return wanted == method::automatic && may_be_hard ? crew_part::handovers : crew_part::none;
}

/// Whether the lines of the short side can be read as they lie.
template <class Costs>
bool suits_crews(const Costs& /*costs*/, const batch_shape& /*shape*/) {
  return false;
}

template <class T>
bool suits_crews(const stored_costs<T>& costs, const batch_shape& shape) {
  // Separate matrices are taken to be row-major.
  const bool is_column_major =
      !has_separate_matrices(costs) && is_across(costs.first.col_stride, costs.first.row_stride);
  if (shape.rows == shape.cols) return !shape.is_ragged();
  return is_column_major == (shape.rows > shape.cols);
}

/// Sizing the workspace needs no CUDA call, so it allows for the most crews that any card runs.
class crew_plan {
 public:
  struct memory {
    meeting_place* places;
    unsigned char* desks;
  };

  template <class Costs>
  crew_plan(const Costs& costs, const batch_shape& shape, const tuning& tuned, crew_part part)
      : tuned_(tuned),
        is_second_(part == crew_part::handovers),
        costs_(std::int64_t{shape.rows} * shape.cols),
        desks_(lesser<std::int64_t>(shape.count, tuned.most_crews)) {
    const auto kernel_costs = for_kernel(costs);
    device_arena sizer;
    crew_desk{sizer, kernel_costs, shape};
    each_.desk_bytes = static_cast<std::int64_t>(sizer.used());
    // Little workspace is set aside for a launch that is seldom needed.
    if (is_second_ || suits_crews(costs, shape) || desks_ == 0) return;
    const auto copy_bytes = round_up<std::int64_t>(
        costs_ * sizeof(line_t<typename Costs::value_type>), device_alignment);
    each_.tile_bytes = share_out_copies(desks_, copy_bytes, shape.is_ragged(), tuned);
  }

  memory carve(device_arena& arena) const {
    return {is_second_ ? nullptr : arena.take<meeting_place>(desks_),
            arena.take<unsigned char>(desks_ * each_.bytes())};
  }

  /// Sets `seats`, and enqueues what must run before the launch.
  launch_size arrange(crew_seating& seats, const memory& carved, const card_limits& card,
                      cudaStream_t stream) const {
    // An SM holds one block.
    const std::int64_t crews = lesser(desks_, card.sm_count);
    const std::int64_t useful =
        is_second_ ? 1 : divide_up(greater<std::int64_t>(costs_, 1), tuned_.crew_block_costs);
    const auto blocks = static_cast<std::int32_t>(
        lesser(lesser<std::int64_t>(card.sm_count / crews, max_crew_blocks), useful));
    const std::int32_t threads =
        lesser(block_threads(max_crew_block_threads, costs_, tuned_), max_crew_block_threads);
    seats = {blocks,           static_cast<std::int32_t>(each_.tile_bytes),
             each_.desk_bytes, tuned_.crews,
             carved.desks,     carved.places,
             nullptr};
    if (blocks > 1) {
      check(cudaMemsetAsync(carved.places, 0, crews * sizeof(meeting_place), stream),
            "clearing the barriers");
    }
    return {crews * blocks, threads, block_team::shared_bytes, blocks > 1};
  }

 private:
  tuning tuned_;
  bool is_second_;
  std::int64_t costs_;
  std::int64_t desks_;
  share each_;
};

}  // namespace kuhn::detail::gpu
