// Which group a problem gets and where its memory lies, from the padded shape alone.
#pragma once

#include <cstddef>
#include <cstdint>

#include <kuhn/detail/gpu/dispatch/runtime.cuh>
#include <kuhn/detail/gpu/kernels/batch_kernel.cuh>
#include <kuhn/detail/gpu/tuning.cuh>

namespace kuhn::detail::gpu {

struct card_limits {
  std::int64_t sm_count;
  std::int64_t shared_bytes_per_block;

  static card_limits of(int device) {
    return {device_attribute(cudaDevAttrMultiProcessorCount, device),
            device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device)};
  }
};

/// The largest block within `most` threads that leaves each enough of `costs`.
inline std::int32_t block_threads(std::int64_t most, std::int64_t costs, const tuning& tuned) {
  if (tuned.block_threads > 0) return tuned.block_threads;
  most = lesser(most, costs / tuned.costs_per_thread);
  std::int32_t threads = max_block_threads;
  while (threads > warp_lanes && threads > most) threads /= 2;
  return threads;
}

/// Returns each temporary storage's room for a copy of its costs. Slots are given up for whole
/// copies while half remain, or a card's worth.
inline std::int64_t share_out_copies(std::int64_t& slots, std::int64_t copy_bytes, bool is_ragged,
                                     const tuning& tuned) {
  const std::int64_t whole_copies =
      tuned.computed_copy_bytes / greater(copy_bytes, device_alignment);
  if (whole_copies >= lesser<std::int64_t>(divide_up<std::int64_t>(slots, 2), most_sms)) {
    slots = lesser(slots, whole_copies);
    return copy_bytes;
  }
  // The smaller problems may still fit.
  return is_ragged ? tuned.computed_copy_bytes / slots / device_alignment * device_alignment : 0;
}

/// The workspace is planned for the least that any card offers, so sizing it needs no CUDA call.
class batch_launch_plan {
 public:
  template <class Costs>
  batch_launch_plan(const Costs& costs, const batch_shape& shape, const tuning& tuned)
      : tuned_(tuned),
        count_(shape.count),
        costs_(std::int64_t{shape.rows} * shape.cols * cost_weight<Costs>),
        is_ragged_(shape.is_ragged()),
        tile_bytes_(tile<line_t<typename Costs::value_type>>::bytes_for(
            lesser(shape.rows, shape.cols), greater(shape.rows, shape.cols))) {
    if (costs_ <= tuned.small_group_costs) {
      measure<small_group>(costs, shape);
      has_small_groups_ =
          (row_bytes_ + col_bytes_ + tile_bytes_) * small_groups <= least_shared_bytes;
      if (has_small_groups_) return;
    }

    measure<block_group<>>(costs, shape);
    if (col_bytes_ > lesser(tuned.shared_bytes, least_shared_bytes - fixed_bytes())) {
      in_workspace_.storage_bytes = col_bytes_;
    }
    slots_ = lesser<std::int64_t>(count_, tuned.most_storage_slots);
    if (!is_tagged<Costs> && count_ > 0) {
      in_workspace_.tile_bytes = share_out_copies(slots_, tile_bytes_, is_ragged_, tuned);
    }
    if (in_workspace_.bytes() == 0) slots_ = count_;
  }

  bool has_small_groups() const { return has_small_groups_; }
  /// Whether the rows' state fits in shared memory, as it must.
  bool is_possible() const { return fixed_bytes() <= least_shared_bytes; }
  std::size_t workspace_bytes() const { return slots_ * in_workspace_.bytes(); }

  /// Sets `config`, all but its workspace.
  launch_size arrange(launch_config& config, const card_limits& card) const {
    config = {row_plan_, {}, in_workspace_, nullptr};
    if (has_small_groups_) {
      config.in_shared = {static_cast<std::int32_t>(col_bytes_),
                          static_cast<std::int32_t>(tile_bytes_)};
      return {divide_up<std::int64_t>(count_, small_groups), lane_block_threads,
              static_cast<std::size_t>(small_groups * config.shared_bytes())};
    }
    // Small blocks when they let the whole batch run at once, and otherwise large ones.
    const std::int64_t blocks_per_sm = divide_up(slots_, card.sm_count);
    const std::int32_t threads = block_threads(max_block_threads / blocks_per_sm, costs_, tuned_);

    // Beyond a small temporary storage, a block takes only the shared memory that leaves room for
    // the others.
    constexpr std::int64_t system_bytes = 1024;
    const auto resident = lesser<std::int64_t>(blocks_per_sm, max_block_threads / threads);
    std::int64_t spare = card.shared_bytes_per_block / resident - system_bytes - fixed_bytes();
    spare = lesser(spare, tuned_.shared_bytes);
    if (in_workspace_.storage_bytes == 0 || col_bytes_ <= spare) {
      config.in_shared.storage_bytes = static_cast<std::int32_t>(col_bytes_);
      spare -= col_bytes_;
    }
    if (tile_bytes_ <= spare) {
      config.in_shared.tile_bytes = static_cast<std::int32_t>(tile_bytes_);
    } else if (is_ragged_ && spare > 0) {
      config.in_shared.tile_bytes =
          static_cast<std::int32_t>(lesser(spare, tuned_.ragged_tile_bytes));
    }
    return {slots_, threads, block_group<>::shared_bytes + config.shared_bytes()};
  }

 private:
  template <class Group, class Costs>
  void measure(const Costs& costs, const batch_shape& shape) {
    planning_arena for_rows(row_plan_);
    device_arena for_cols;
    temp_storage<Costs>{for_rows, for_cols, costs, shape, Group::most_warps};
    row_bytes_ = for_rows.used();
    col_bytes_ = static_cast<std::int64_t>(for_cols.used());
  }

  std::int64_t fixed_bytes() const {
    return static_cast<std::int64_t>(block_group<>::shared_bytes) + row_bytes_;
  }

  tuning tuned_;
  std::int64_t count_;
  std::int64_t costs_;
  bool is_ragged_;
  std::int64_t tile_bytes_;
  arena_plan row_plan_{};
  std::int64_t row_bytes_ = 0;
  std::int64_t col_bytes_ = 0;
  bool has_small_groups_ = false;
  std::int64_t slots_ = 0;
  storage_layout<std::int64_t> in_workspace_;
};

}  // namespace kuhn::detail::gpu
