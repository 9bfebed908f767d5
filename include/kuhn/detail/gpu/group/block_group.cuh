// A block as a group. warp_group.cuh lists what a group on the device offers.
#pragma once

#include <cstddef>
#include <cstdint>

#include <kuhn/detail/core/matching_stats.hpp>
#include <kuhn/detail/gpu/group/warp_group.cuh>
#include <kuhn/detail/gpu/tuning.cuh>

namespace kuhn::detail::gpu {

/// A whole block of `Threads`, or of `blockDim.x` if that is 0. Each warp posts its part of a
/// result in shared memory, and all read it after one barrier. Two arrays take turns, so that no
/// second barrier need protect the reading.
template <std::int32_t Threads = 0>
class block_group {
  static_assert(Threads >= 0 && Threads <= 1024 && Threads % warp_lanes == 0,
                "kuhn: a block has a multiple of 32 threads, and 1024 at most");

 public:
  static constexpr bool is_block = true;
  static constexpr bool is_multi_block = false;
  static constexpr bool splits_rows = true;
  static constexpr std::int32_t most_warps =
      (Threads > 0 ? Threads : max_block_threads) / warp_lanes;
  static constexpr std::size_t shared_bytes = 2 * sizeof(matching_stats) * most_warps;

  KUHN_DEVICE block_group(std::int32_t thread, unsigned char* shared)
      : rank_(thread), reduce_scratch_(shared) {}

  KUHN_DEVICE std::int32_t rank() const { return rank_; }
  KUHN_DEVICE static std::int32_t size() {
    return Threads > 0 ? Threads : static_cast<std::int32_t>(blockDim.x);
  }
  KUHN_DEVICE lane_group<warp_lanes> lanes() const { return {rank_ & (warp_lanes - 1)}; }
  KUHN_DEVICE static void sync(call_site site = {}) { block_barrier(site); }

  template <class Number>
  KUHN_DEVICE Number sync_and_max(Number value, std::int32_t count, call_site site = {}) {
    const auto least = [&](auto key) { return lanes().least(key); };
    return from_ordered_key(
        ~combine(~ordered_key(value), ~ordered_key_t<Number>{0}, count, least, least, site));
  }

  KUHN_DEVICE std::int32_t sync_and_sum(std::int32_t value, std::int32_t count,
                                        call_site site = {}) {
    const auto sum = [&](std::int32_t own) { return static_cast<std::int32_t>(lanes().sum(own)); };
    return combine(value, 0, count, sum, sum, site);
  }

  KUHN_DEVICE static bool sync_and_any(bool flag, call_site site = {}) {
    return block_barrier_or(flag, site);
  }

  template <class T>
  KUHN_DEVICE T reduce(const T& value, std::int32_t count = size(), call_site site = {}) {
    return combine(
        value, T{}, count,
        [&](const T& own) { return lanes().merge_spans(own, lesser(count, warp_lanes)); },
        [&](const T& own) { return lanes().reduce(own, warps_for(count)); }, site);
  }

  KUHN_DEVICE std::int32_t exclusive_sum(bool flag, std::int32_t& running,
                                         std::int32_t count = size(), call_site site = {}) {
    const std::uint32_t flags = lanes().ballot(flag);
    // One sum gives both: the earlier warps' flags in the high half, and all flags in the low.
    const std::uint32_t sums = combine(
        flags, 0U, count, [](std::uint32_t own) -> std::uint32_t { return __popc(own); },
        [&](std::uint32_t own) { return lanes().sum(lanes().lane < warp() ? own * 0x10001 : own); },
        site);
    const std::int32_t before = running + static_cast<std::int32_t>(sums >> 16);
    running += static_cast<std::int32_t>(sums & 0xffff);
    return before + lanes().count_lower(flags);
  }

  template <class Work>
  KUHN_DEVICE void lead(Work work) const {
    warp_group<warp_lanes> first_warp(rank_, nullptr);
    if (warp() == 0) work(first_warp);
  }

  template <class T>
  KUHN_DEVICE T broadcast(const T& value, call_site site = {}) {
    T* const posted = next_scratch<T>();
    if (rank_ == 0) *posted = value;
    sync(site);
    return *posted;
  }

 private:
  KUHN_DEVICE std::int32_t warp() const { return rank_ >> 5; }
  KUHN_DEVICE static std::int32_t warps_for(std::int32_t count) {
    return (greater(lesser(count, size()), 1) + warp_lanes - 1) >> 5;
  }

  template <class T>
  KUHN_DEVICE T* next_scratch() {
    static_assert(sizeof(T) <= sizeof(matching_stats));
    turn_ ^= shared_bytes / 2;
    return reinterpret_cast<T*>(reduce_scratch_ + turn_);
  }

  /// Each warp that has ranks below `count` posts its first lane's `within(value)`. Returns
  /// `across` of those, where lane k brings warp k's, or `none`.
  template <class T, class Within, class Across>
  KUHN_DEVICE T combine(const T& value, const T& none, std::int32_t count, Within within,
                        Across across, call_site site) {
    T* const posted = next_scratch<T>();
    const std::int32_t warps = warps_for(count);
    if (warp() < warps) {
      const T of_the_warp = within(value);
      if (lanes().lane == 0) posted[warp()] = of_the_warp;
    }
    sync(site);
    if (warps == 1) return posted[0];
    T own = none;
    if (lanes().lane < warps) own = posted[lanes().lane];
    return across(own);
  }

  std::int32_t rank_;
  unsigned char* reduce_scratch_;
  std::uint32_t turn_ = 0;
};

}  // namespace kuhn::detail::gpu
