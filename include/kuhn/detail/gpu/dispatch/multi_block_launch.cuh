// Which batches get multi-block groups, and how those share the card and the workspace, from shapes
// alone.
#pragma once

#include <cstddef>
#include <cstdint>

#include <kuhn/detail/gpu/dispatch/batch_launch.cuh>
#include <kuhn/detail/gpu/dispatch/descriptor_builder.cuh>
#include <kuhn/detail/gpu/kernels/multi_block_kernel.cuh>

namespace kuhn::detail::gpu {

inline bool needs_multi_block(const batch_shape& shape, const tuning& tuned) {
  const std::int64_t rows = lesser(shape.rows, shape.cols);
  // Enough for a block on every SM. A list is made by one warp, so a few long rows would leave a
  // multi-block group idle.
  const bool has_many_costs =
      rows >= warp_lanes &&
      std::int64_t{shape.rows} * shape.cols >= most_sms * tuned.multi_block_costs_per_block;
  return rows >= tuned.multi_block_rows || has_many_costs;
}

/// Whether the lines of the short side can be read as they lie.
template <class Costs>
bool suits_multi_block(const Costs& /*costs*/, const batch_shape& /*shape*/) {
  return false;
}

template <class T>
bool suits_multi_block(const stored_costs<T>& costs, const batch_shape& shape) {
  // Separate matrices are taken to be row-major.
  const bool is_column_major =
      !has_separate_matrices(costs) && is_across(costs.first.col_stride, costs.first.row_stride);
  if (shape.rows == shape.cols) return !shape.is_ragged();
  return is_column_major == (shape.rows > shape.cols);
}

/// Sizing the workspace needs no CUDA call, so it allows for the most multi-block groups that any
/// card runs.
class multi_block_plan {
 public:
  struct memory {
    grid_barrier* barriers;
    unsigned char* slots;
  };

  template <class Costs>
  multi_block_plan(const Costs& costs, const batch_shape& shape, const tuning& tuned)
      : tuned_(tuned),
        costs_(std::int64_t{shape.rows} * shape.cols),
        slots_(lesser<std::int64_t>(shape.count, lesser(tuned.most_storage_slots, most_sms))) {
    const auto kernel_costs = for_kernel(costs);
    device_arena sizer;
    multi_block_storage{sizer, kernel_costs, shape};
    each_.storage_bytes = static_cast<std::int64_t>(sizer.used());
    if (suits_multi_block(costs, shape) || slots_ == 0) return;
    const std::int64_t copy_bytes = tile<line_t<typename Costs::value_type>>::bytes_for(
        lesser(shape.rows, shape.cols), greater(shape.rows, shape.cols));
    each_.tile_bytes = share_out_copies(slots_, copy_bytes, shape.is_ragged(), tuned);
  }

  memory carve(device_arena& arena) const {
    return {arena.take<grid_barrier>(slots_), arena.take<unsigned char>(slots_ * each_.bytes())};
  }

  /// Sets `config`, and enqueues what must run before the launch.
  launch_size arrange(multi_block_config& config, const memory& carved, const card_limits& card,
                      cudaStream_t stream) const {
    // An SM holds one block.
    const std::int64_t sms = lesser<std::int64_t>(
        card.sm_count, greater(sm_count_of(stream, static_cast<int>(card.sm_count)), 1));
    const std::int64_t groups = lesser(slots_, sms);
    const std::int64_t cooperating_sms = sms - sms * tuned_.spare_sm_percent / 100;
    const std::int64_t sms_per_group = greater<std::int64_t>(cooperating_sms / groups, 1);
    const std::int64_t useful =
        divide_up(greater<std::int64_t>(costs_, 1), tuned_.multi_block_costs_per_block);
    const auto blocks =
        static_cast<std::int32_t>(lesser(lesser<std::int64_t>(sms_per_group, most_sms), useful));
    const std::int32_t threads =
        lesser(block_threads(multi_block_threads, costs_, tuned_), multi_block_threads);
    config = {blocks, static_cast<std::int32_t>(each_.tile_bytes), each_.storage_bytes,
              carved.slots, carved.barriers};
    if (blocks > 1) {
      check(cudaMemsetAsync(carved.barriers, 0, groups * sizeof(grid_barrier), stream),
            "clearing the barriers");
    }
    return {groups * blocks, threads, block_group<>::shared_bytes, blocks > 1};
  }

 private:
  tuning tuned_;
  std::int64_t costs_;
  std::int64_t slots_;
  storage_layout<std::int64_t> each_;
};

/// A limit that no query reports may refuse a cooperative launch. The groups then get half their
/// blocks, which changes no result. Groups of one block need no such launch.
template <class Costs>
void launch_multi_block(kernel_params<Costs, multi_block_config>& work, launch_size size,
                        cudaStream_t stream) {
  std::int32_t& blocks = work.config.blocks;
  const std::int64_t groups = size.blocks / blocks;
  for (; blocks > 1; blocks /= 2) {
    size.blocks = groups * blocks;
    if (try_launch(solve_large<Costs>, size, stream, work)) return;
  }
  launch(solve_large<Costs>, {groups, size.threads, size.shared_bytes}, stream, work);
}

}  // namespace kuhn::detail::gpu
