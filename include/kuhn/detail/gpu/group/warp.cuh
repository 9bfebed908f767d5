// Barriers, and exchanges between the lanes of a warp, which order no memory.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include <kuhn/detail/support/numbers.hpp>

#ifndef KUHN_DYNAMIC_SHARED
namespace kuhn::detail::gpu {
extern __shared__ __align__(16) unsigned char dynamic_shared[];
}
#define KUHN_DYNAMIC_SHARED() (::kuhn::detail::gpu::dynamic_shared)
#endif

// __reduce_min_sync and its kin came with sm_80.
#ifndef KUHN_HAS_WARP_REDUCE
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define KUHN_HAS_WARP_REDUCE true
#else
#define KUHN_LACKS_WARP_REDUCE
#endif
#endif

// A program that counts the kernels' work defines this.
#ifndef KUHN_COUNT
#define KUHN_COUNT(what, amount)
#endif

#define KUHN_DEVICE __device__ __forceinline__

namespace kuhn::detail::gpu {

inline constexpr std::int32_t warp_lanes = 32;
inline constexpr std::uint32_t whole_warp = ~0U;

// As a defaulted parameter, a `call_site` holds the caller's file and line, by which the stand-in
// runtime tells barriers apart. On a card it is empty.
#ifdef KUHN_STANDIN
using ::standin::detail::call_site;
KUHN_DEVICE void block_barrier(call_site site) { __syncthreads(site); }
KUHN_DEVICE void lane_barrier(std::uint32_t mask, call_site site) { __syncwarp(mask, site); }
#else
struct call_site {};
KUHN_DEVICE void block_barrier(call_site /*site*/) { __syncthreads(); }
KUHN_DEVICE void lane_barrier(std::uint32_t mask, call_site /*site*/) { __syncwarp(mask); }
#endif

/// An unsigned integer that sorts as `value` does.
KUHN_DEVICE std::uint64_t ordered_key(double value) {
  const auto bits = bit_cast<std::uint64_t>(value);
  return bits >> 63 != 0 ? ~bits : bits | std::uint64_t{1} << 63;
}

KUHN_DEVICE double from_ordered_key(std::uint64_t key) {
  return bit_cast<double>(key >> 63 != 0 ? key ^ std::uint64_t{1} << 63 : ~key);
}

/// An aligned run of 8, 16 or 32 lanes.
struct lane_group {
  std::int32_t width;
  std::uint32_t mask;

  /// The value of the lane whose number differs from this one's in the bits of `flip`.
  template <class T>
  KUHN_DEVICE T shuffle_xor(const T& value, std::int32_t flip) const {
    struct in_words {
      std::uint32_t word[sizeof(T) / 4];
    };
    auto parts = bit_cast<in_words>(value);
#pragma unroll
    for (std::uint32_t& word : parts.word) word = __shfl_xor_sync(mask, word, flip);
    return bit_cast<T>(parts);
  }

  /// `merge` over each aligned run of `lanes`. Only a run's first lane is sure of the order.
  template <class T>
  KUHN_DEVICE T merge_spans(T value, std::int32_t lanes) const {
    KUHN_ROLLED
    for (std::int32_t flip = 1; flip < lanes; flip *= 2) value.merge(shuffle_xor(value, flip));
    return value;
  }

  KUHN_DEVICE std::uint64_t least(std::uint64_t key) const {
#ifndef KUHN_LACKS_WARP_REDUCE
    if (KUHN_HAS_WARP_REDUCE && width == warp_lanes) {
      const auto own_high = static_cast<std::uint32_t>(key >> 32);
      const std::uint32_t high = __reduce_min_sync(whole_warp, own_high);
      const std::uint32_t own_low = own_high == high ? static_cast<std::uint32_t>(key) : ~0U;
      return std::uint64_t{high} << 32 | __reduce_min_sync(whole_warp, own_low);
    }
#endif
    for (std::int32_t flip = 1; flip < width; flip *= 2) key = lesser(shuffle_xor(key, flip), key);
    return key;
  }

  KUHN_DEVICE std::uint32_t sum(std::uint32_t value) const {
#ifndef KUHN_LACKS_WARP_REDUCE
    if (KUHN_HAS_WARP_REDUCE && width == warp_lanes) return __reduce_add_sync(whole_warp, value);
#endif
    for (std::int32_t flip = 1; flip < width; flip *= 2) value += shuffle_xor(value, flip);
    return value;
  }
};

KUHN_DEVICE std::int32_t thread_number() { return static_cast<std::int32_t>(threadIdx.x); }
KUHN_DEVICE std::int32_t lane_number() { return static_cast<std::int32_t>(threadIdx.x % 32); }
KUHN_DEVICE std::uint32_t lower_lanes() { return (1U << lane_number()) - 1; }

}  // namespace kuhn::detail::gpu
