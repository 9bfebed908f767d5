// The threads that solve one problem together. Besides what detail/core/group.hpp asks for, each
// has:
//
//   lanes()              the lanes of this thread's warp that belong to the group
//   sync_and_max(value)  a barrier that orders memory, and the largest of the group's values
#pragma once

#include <cstddef>
#include <cstdint>

#include <kuhn/detail/gpu/group/warp.cuh>
#include <kuhn/detail/gpu/tuning.cuh>

namespace kuhn::detail::gpu {

/// A warp, or an aligned part of one.
class warp_group {
 public:
  static constexpr bool is_block = false;
  static constexpr bool is_multi_block = false;
  static constexpr int loaded_bytes = lane_loaded_bytes;
  static constexpr std::size_t shared_bytes = 0;

  KUHN_DEVICE warp_group(std::int32_t width, unsigned char* /*shared*/)
      : lanes_{width, whole_warp >> (warp_lanes - width) << (lane_number() & -width)} {}

  KUHN_DEVICE std::int32_t rank() const { return thread_number() & (size() - 1); }
  KUHN_DEVICE std::int32_t size() const { return lanes_.width; }
  KUHN_DEVICE lane_group lanes() const { return lanes_; }
  KUHN_DEVICE void sync(call_site site = {}) const { lane_barrier(lanes_.mask, site); }

  KUHN_DEVICE double sync_and_max(double value, call_site site = {}) const {
    sync(site);
    return from_ordered_key(~lanes_.least(~ordered_key(value)));
  }

  template <class T>
  KUHN_DEVICE T reduce(const T& value) const {
    // Every lane takes the first one's result, or a NaN could make them disagree.
    return lanes_.shuffle_xor(lanes_.merge_spans(value, size()), rank());
  }

  KUHN_DEVICE std::int32_t exclusive_sum(bool flag, std::int32_t& running) const {
    const std::uint32_t flags = __ballot_sync(lanes_.mask, flag) & lanes_.mask;
    const std::int32_t before = running + __popc(flags & lower_lanes());
    running += __popc(flags);
    return before;
  }

 private:
  lane_group lanes_;
};

}  // namespace kuhn::detail::gpu
