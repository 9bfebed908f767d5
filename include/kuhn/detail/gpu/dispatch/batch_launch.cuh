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
  most = lesser(most, costs / tuned.costs_per_thread);
  std::int32_t threads = tuned.most_block_threads;
  while (threads > tuned.least_block_threads && threads > most) threads /= 2;
  return threads;
}

/// Returns each temporary storage's room for a copy of its costs. Slots are given up for whole
/// copies while half remain, or a card's worth.
inline std::int64_t share_out_copies(std::int64_t& slots, std::int64_t copy_bytes, bool is_ragged,
                                     const tuning& tuned) {
  constexpr std::int64_t slots_per_card = 128;
  const std::int64_t whole_copies =
      tuned.computed_copy_bytes / greater(copy_bytes, device_alignment);
  if (whole_copies >= lesser(divide_up<std::int64_t>(slots, 2), slots_per_card)) {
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
        is_ragged_(shape.is_ragged()) {
    device_arena sizer;
    temp_storage<Costs>{sizer, costs, shape};
    storage_bytes_ = static_cast<std::int64_t>(sizer.used());
    tile_bytes_ = round_up(tile<line_t<typename Costs::value_type>>::bytes_for(
                               lesser(shape.rows, shape.cols), greater(shape.rows, shape.cols)),
                           device_alignment);

    const auto sure_bytes = lesser<std::int64_t>(tuned.shared_state_bytes,
                                                 default_shared_bytes - block_group::shared_bytes);
    lanes_ = costs_ <= tuned.quarter_warp_costs ? 8 : warp_lanes;
    const std::int64_t small_block_bytes =
        (storage_bytes_ + tile_bytes_) * (lane_block_threads / lanes_);
    has_warp_groups_ = costs_ <= tuned.warp_costs && small_block_bytes <= sure_bytes;
    if (has_warp_groups_) return;

    if (storage_bytes_ > sure_bytes) in_workspace_.storage_bytes = storage_bytes_;
    slots_ = lesser<std::int64_t>(count_, tuned.most_storage_slots);
    if (!is_tagged<Costs> && count_ > 0) {
      in_workspace_.tile_bytes = share_out_copies(slots_, tile_bytes_, is_ragged_, tuned);
    }
    if (in_workspace_.bytes() == 0) slots_ = count_;
  }

  bool has_warp_groups() const { return has_warp_groups_; }
  std::size_t workspace_bytes() const { return slots_ * in_workspace_.bytes(); }

  /// Sets `config`, all but its workspace.
  launch_size arrange(launch_config& config, const card_limits& card) const {
    if (has_warp_groups_) {
      const std::int32_t groups = lane_block_threads / lanes_;
      config = {lanes_, groups, {storage_bytes_, tile_bytes_}, {}, nullptr};
      return {divide_up<std::int64_t>(count_, groups), lane_block_threads,
              static_cast<std::size_t>(groups * config.in_shared.bytes())};
    }
    // Small blocks when they let the whole batch run at once, and otherwise large ones.
    const std::int64_t blocks_per_sm = divide_up(slots_, card.sm_count);
    const std::int32_t threads = block_threads(max_block_threads / blocks_per_sm, costs_, tuned_);
    config = {threads, 1, {}, in_workspace_, nullptr};

    // Beyond a small temporary storage, a block takes only the shared memory that leaves room for
    // the others.
    constexpr std::int64_t system_bytes = 1024;
    const auto resident = lesser<std::int64_t>(blocks_per_sm, max_block_threads / threads);
    const std::int64_t own_bytes = card.shared_bytes_per_block / resident - system_bytes;
    std::int64_t fixed = block_group::shared_bytes;
    if (in_workspace_.storage_bytes == 0 ||
        storage_bytes_ <= lesser(own_bytes - fixed, tuned_.shared_state_bytes)) {
      config.in_shared.storage_bytes = storage_bytes_;
      fixed += storage_bytes_;
    }
    const std::int64_t spare = lesser(own_bytes - fixed, tuned_.tile_bytes);
    if (tile_bytes_ <= spare) {
      config.in_shared.tile_bytes = tile_bytes_;
    } else if (is_ragged_ && spare > 0) {
      config.in_shared.tile_bytes = lesser(spare, tuned_.ragged_tile_bytes);
    }
    return {slots_, threads, static_cast<std::size_t>(fixed + config.in_shared.tile_bytes)};
  }

 private:
  tuning tuned_;
  std::int64_t count_;
  std::int64_t costs_;
  bool is_ragged_;
  std::int64_t storage_bytes_;
  std::int64_t tile_bytes_;
  std::int32_t lanes_;
  bool has_warp_groups_;
  std::int64_t slots_ = 0;
  storage_layout in_workspace_;
};

}  // namespace kuhn::detail::gpu
