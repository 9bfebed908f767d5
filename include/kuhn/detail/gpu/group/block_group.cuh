// A block as a group. warp_group.cuh lists what a group on the device offers.
#pragma once

#include <cstddef>
#include <cstdint>

#include <kuhn/detail/core/matching_stats.hpp>
#include <kuhn/detail/gpu/group/warp_group.cuh>
#include <kuhn/detail/gpu/hardware.cuh>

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
    using key = ordered_key_t<Number>;
    const auto least = [&](key own) { return lanes().least(own); };
    const key* const posted = post(~ordered_key(value), count, least, site);
    const auto merge = [&](key so_far, std::int32_t warp) { return lesser(posted[warp], so_far); };
    return from_ordered_key(~fold(~key{0}, count, merge, least));
  }

  KUHN_DEVICE ranked_key sync_and_least(const ranked_key& own, std::int32_t count,
                                        call_site site = {}) {
    const auto least = [&](const ranked_key& key) { return lanes().least(key); };
    const ranked_key* const posted = post(own, count, least, site);
    const auto merge = [&](ranked_key so_far, std::int32_t warp) {
      so_far.merge(posted[warp]);
      return so_far;
    };
    return fold(ranked_key{}, count, merge, least);
  }

  KUHN_DEVICE std::int32_t sync_and_sum(std::int32_t value, std::int32_t count,
                                        call_site site = {}) {
    const auto sum = [&](std::int32_t own) { return static_cast<std::int32_t>(lanes().sum(own)); };
    const std::int32_t* const posted = post(value, count, sum, site);
    return fold(
        0, count, [&](std::int32_t so_far, std::int32_t warp) { return so_far + posted[warp]; },
        sum);
  }

  KUHN_DEVICE static bool sync_and_any(bool flag, call_site site = {}) {
    return block_barrier_or(flag, site);
  }

  template <class T>
  KUHN_DEVICE T reduce(const T& value, std::int32_t count = size(), call_site site = {}) {
    const auto within = [&](const T& own) {
      return lanes().merge_spans(own, lesser(count, warp_lanes));
    };
    const T* const posted = post(value, count, within, site);
    const std::int32_t warps = warps_for(count);
    T own{};
    if (lanes().lane < warps) own = posted[lanes().lane];
    return lanes().reduce(own, warps);
  }

  KUHN_DEVICE std::int32_t exclusive_sum(bool flag, std::int32_t& running,
                                         std::int32_t count = size(), call_site site = {}) {
    const std::uint32_t flags = lanes().ballot(flag);
    const std::uint32_t* const posted =
        post(flags, count, [](std::uint32_t own) { return own; }, site);
    // One sum gives both: the earlier warps' flags in the high half, and all flags in the low.
    const auto add = [&](std::uint32_t so_far, std::int32_t other) {
      return so_far + __popc(posted[other]) * (other < warp() ? 0x10001U : 1U);
    };
    const std::uint32_t sums =
        fold(0U, count, add, [&](std::uint32_t own) { return lanes().sum(own); });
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

  /// Each warp that has ranks below `count` posts its first lane's `within(value)`.
  template <class T, class Within>
  KUHN_DEVICE const T* post(const T& value, std::int32_t count, Within within, call_site site) {
    T* const posted = next_scratch<T>();
    if (warp() < warps_for(count)) {
      const T of_the_warp = within(value);
      if (lanes().lane == 0) posted[warp()] = of_the_warp;
    }
    sync(site);
    return posted;
  }

  /// `merge(so_far, warp)` over the warps that posted. For more than two, each lane takes one, and
  /// `across` reduces the lanes.
  template <class T, class Merge, class Across>
  KUHN_DEVICE T fold(T none, std::int32_t count, Merge merge, Across across) const {
    const std::int32_t warps = warps_for(count);
    if (warps > 2) return across(lanes().lane < warps ? merge(none, lanes().lane) : none);
    const T first = merge(none, 0);
    return warps == 1 ? first : merge(first, 1);
  }

  std::int32_t rank_;
  unsigned char* reduce_scratch_;
  std::uint32_t turn_ = 0;
};

}  // namespace kuhn::detail::gpu
