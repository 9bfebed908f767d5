// The threads that solve one problem together. Besides what detail/core/group.hpp asks for, a group
// on the device has:
//
//   lanes()                     the lanes of this thread's warp that belong to the group
//   is_block                    whether it is one whole block, whose warps may share a row
//   sync_and_max(value, count)  a barrier that orders memory, and the largest of the group's values
//   sync_and_least(key, count)  the same, and the least of their `ranked_key`s
//   sync_and_sum(value, count)  the same, and their sum
//   sync_and_any(flag)          the same, and whether any flag is set
//
// `count` says that only the ranks below it have a value that matters, which saves the others work.
#pragma once

#include <cstddef>
#include <cstdint>

#include <kuhn/detail/gpu/group/warp.cuh>

namespace kuhn::detail::gpu {

/// A warp, or an aligned part of one.
template <std::int32_t Lanes>
class warp_group {
  static_assert(Lanes >= 1 && Lanes <= warp_lanes && (Lanes & (Lanes - 1)) == 0,
                "kuhn: a group within a warp has 1, 2, 4, 8, 16 or 32 lanes");

 public:
  static constexpr bool is_block = false;
  static constexpr bool is_multi_block = false;
  static constexpr std::int32_t most_warps = 1;
  static constexpr std::size_t shared_bytes = 0;

  /// `thread` counts through the block.
  KUHN_DEVICE warp_group(std::int32_t thread, unsigned char* /*shared*/)
      : lanes_{thread & (warp_lanes - 1)} {}

  KUHN_DEVICE std::int32_t rank() const { return lanes_.lane & (Lanes - 1); }
  KUHN_DEVICE static constexpr std::int32_t size() { return Lanes; }
  KUHN_DEVICE lane_group<Lanes> lanes() const { return lanes_; }
  KUHN_DEVICE void sync(call_site site = {}) const { lane_barrier(lanes_.mask(), site); }

  template <class Number>
  KUHN_DEVICE Number sync_and_max(Number value, std::int32_t /*count*/, call_site site = {}) const {
    sync(site);
    return from_ordered_key(~lanes_.least(~ordered_key(value)));
  }

  KUHN_DEVICE ranked_key sync_and_least(const ranked_key& own, std::int32_t /*count*/,
                                        call_site site = {}) const {
    sync(site);
    return lanes_.least(own);
  }

  KUHN_DEVICE std::int32_t sync_and_sum(std::int32_t value, std::int32_t /*count*/,
                                        call_site site = {}) const {
    sync(site);
    return static_cast<std::int32_t>(lanes_.sum(value));
  }

  KUHN_DEVICE bool sync_and_any(bool flag, call_site site = {}) const {
    sync(site);
    return lanes_.ballot(flag) != 0;
  }

  template <class T>
  KUHN_DEVICE T reduce(const T& value, std::int32_t count = Lanes) const {
    return lanes_.reduce(value, count);
  }

  KUHN_DEVICE std::int32_t exclusive_sum(bool flag, std::int32_t& running,
                                         std::int32_t /*count*/ = Lanes) const {
    const std::uint32_t flags = lanes_.ballot(flag);
    const std::int32_t before = running + lanes_.count_lower(flags);
    running += __popc(flags);
    return before;
  }

  template <class Work>
  KUHN_DEVICE void lead(Work work) {
    work(*this);
  }

  template <class T>
  KUHN_DEVICE static T broadcast(const T& value) {
    return value;
  }

 private:
  lane_group<Lanes> lanes_;
};

}  // namespace kuhn::detail::gpu
