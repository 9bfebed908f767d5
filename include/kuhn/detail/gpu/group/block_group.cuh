// A block as a group. warp_group.cuh lists what a group on the device offers.
#pragma once

#include <cstddef>
#include <cstdint>

#include <kuhn/detail/core/matching_stats.hpp>
#include <kuhn/detail/gpu/group/warp_group.cuh>
#include <kuhn/detail/gpu/tuning.cuh>

namespace kuhn::detail::gpu {

/// A whole block. Each warp posts its part of a result on a board, and all read it after one
/// barrier. Two boards take turns, so that no second barrier need protect the reading.
class block_group {
  static constexpr std::size_t scratch_bytes =
      sizeof(matching_stats) * (max_block_threads / warp_lanes);

 public:
  static constexpr bool is_block = true;
  static constexpr bool is_multi_block = false;
  static constexpr int loaded_bytes = block_loaded_bytes;
  static constexpr std::size_t shared_bytes = 2 * scratch_bytes;

  KUHN_DEVICE block_group(std::int32_t /*width*/, unsigned char* shared)
      : reduce_scratch_(shared) {}

  KUHN_DEVICE static std::int32_t rank() { return thread_number(); }
  KUHN_DEVICE static std::int32_t size() { return static_cast<std::int32_t>(blockDim.x); }
  KUHN_DEVICE static lane_group lanes() { return {warp_lanes, whole_warp}; }
  KUHN_DEVICE static void sync(call_site site = {}) { block_barrier(site); }

  KUHN_DEVICE double sync_and_max(double value, call_site site = {}) {
    return from_ordered_key(~lanes().least(post(lanes().least(~ordered_key(value)), site)));
  }

  template <class T>
  KUHN_DEVICE T reduce(const T& value, call_site site = {}) {
    const T of_a_warp = post(lanes().merge_spans(value, warp_lanes), site);
    return lanes().shuffle_xor(lanes().merge_spans(of_a_warp, warps()), lane_number());
  }

  KUHN_DEVICE std::int32_t exclusive_sum(bool flag, std::int32_t& running, call_site site = {}) {
    const std::uint32_t flags = __ballot_sync(whole_warp, flag);
    const auto of_a_warp = post<std::uint32_t>(__popc(flags), site);
    // One sum gives both: the earlier warps' flags in the high half, and all flags in the low.
    const std::uint32_t sums = lanes().sum((lane_number() < warp() ? of_a_warp << 16 : 0) +
                                           (lane_number() < warps() ? of_a_warp : 0));
    const std::int32_t before = running + static_cast<std::int32_t>(sums >> 16);
    running += static_cast<std::int32_t>(sums & 0xffff);
    return before + __popc(flags & lower_lanes());
  }

 private:
  KUHN_DEVICE static std::int32_t warp() { return rank() / warp_lanes; }
  KUHN_DEVICE static std::int32_t warps() { return size() / warp_lanes; }

  /// Posts the first lane's value. Lane k gets that of warp k, modulo the number of warps.
  template <class T>
  KUHN_DEVICE T post(const T& value, call_site site) {
    static_assert(sizeof(T) <= sizeof(matching_stats));
    turn_ ^= scratch_bytes;
    T* const reduce_scratch = reinterpret_cast<T*>(reduce_scratch_ + turn_);
    if (lane_number() == 0) reduce_scratch[warp()] = value;
    sync(site);
    return reduce_scratch[lane_number() & (warps() - 1)];
  }

  unsigned char* reduce_scratch_;
  std::uint32_t turn_ = 0;
};

}  // namespace kuhn::detail::gpu
