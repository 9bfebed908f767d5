// Barriers, and exchanges between the lanes of a warp, which order no memory.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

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
KUHN_DEVICE bool block_barrier_or(bool flag, call_site site) {
  return __syncthreads_or(flag, site) != 0;
}
KUHN_DEVICE void lane_barrier(std::uint32_t mask, call_site site) { __syncwarp(mask, site); }
#else
struct call_site {};
KUHN_DEVICE void block_barrier(call_site /*site*/) { __syncthreads(); }
KUHN_DEVICE bool block_barrier_or(bool flag, call_site /*site*/) {
  return __syncthreads_or(flag) != 0;
}
KUHN_DEVICE void lane_barrier(std::uint32_t mask, call_site /*site*/) { __syncwarp(mask); }
#endif

template <class Number>
using ordered_key_t = std::conditional_t<sizeof(Number) == 8, std::uint64_t, std::uint32_t>;

/// All ones if the top bit is set.
template <class Key>
KUHN_DEVICE Key spread_top_bit(Key bits) {
  return static_cast<Key>(static_cast<std::make_signed_t<Key>>(bits) >> (8 * sizeof(Key) - 1));
}

/// An unsigned integer that sorts as `value` does, with -0 below +0. It avoids a plain change of
/// the sign bit, which nvcc may turn into a float operation that -ftz then reaches.
template <class Number>
KUHN_DEVICE ordered_key_t<Number> ordered_key(Number value) {
  constexpr auto sign = ordered_key_t<Number>{1} << (8 * sizeof(Number) - 1);
  const auto bits = bit_cast<ordered_key_t<Number>>(value);
  return bits ^ (spread_top_bit(bits) | sign);
}

template <class Key>
KUHN_DEVICE auto from_ordered_key(Key key) {
  constexpr Key sign = Key{1} << (8 * sizeof(Key) - 1);
  using number = std::conditional_t<sizeof(Key) == 8, double, float>;
  return bit_cast<number>(key ^ (~spread_top_bit(key) | sign));
}

/// `a < b` for numbers of any sign, with no FP64 instruction.
KUHN_DEVICE bool is_below(double a, double b) { return ordered_key(a) < ordered_key(b); }

/// Of `value`, taken as unsigned, which must not be 0.
KUHN_DEVICE std::int32_t floor_log2(std::int32_t value) { return 31 - __clz(value); }
KUHN_DEVICE std::int32_t ceil_log2(std::int32_t value) { return 32 - __clz(value - 1); }

/// Sorts by `key`, and then by `rank`.
struct alignas(16) ranked_key {
  std::uint64_t key = ~std::uint64_t{0};
  std::uint32_t rank = ~0U;
  /// Goes with the winner of a `merge`.
  std::uint32_t payload = 0;

  KUHN_DEVICE void merge(const ranked_key& other) {
    const bool is_lower = (other.key < key) | ((other.key == key) & (other.rank < rank));
    key = is_lower ? other.key : key;
    rank = is_lower ? other.rank : rank;
    payload = is_lower ? other.payload : payload;
  }
};

/// An aligned span of lanes.
template <std::int32_t Width>
struct lane_group {
  static constexpr std::int32_t width = Width;
  /// In the warp.
  std::int32_t lane;

  KUHN_DEVICE std::uint32_t mask() const {
    return whole_warp >> (warp_lanes - Width) << (lane & (warp_lanes - Width));
  }

  /// Whether one instruction reduces 32-bit integers over these lanes.
  KUHN_DEVICE static bool has_reduce() {
#ifdef KUHN_LACKS_WARP_REDUCE
    return false;
#else
    return KUHN_HAS_WARP_REDUCE && Width == warp_lanes;
#endif
  }

  /// The value of the lane whose number differs from this one's in the bits of `flip`.
  template <class T>
  KUHN_DEVICE T shuffle_xor(const T& value, std::int32_t flip) const {
    struct in_words {
      std::uint32_t word[sizeof(T) / 4];
    };
    auto parts = bit_cast<in_words>(value);
#pragma unroll
    for (std::uint32_t& word : parts.word) word = __shfl_xor_sync(mask(), word, flip);
    return bit_cast<T>(parts);
  }

  /// `merge` over each aligned span of `lanes`, rounded up to a power of two. Only a span's first
  /// lane is sure of the order.
  template <class T>
  KUHN_DEVICE T merge_spans(T value, std::int32_t lanes) const {
    KUHN_ROLLED
    for (std::int32_t flip = 1; flip < lanes; flip *= 2) value.merge(shuffle_xor(value, flip));
    return value;
  }

  /// `merge` over the first `lanes`, given to all. Every lane takes the first one's result, or a
  /// NaN could make them disagree.
  template <class T>
  KUHN_DEVICE T reduce(const T& value, std::int32_t lanes = Width) const {
    return shuffle_xor(merge_spans(value, lesser(lanes, Width)), lane & (Width - 1));
  }

  template <class Key>
  KUHN_DEVICE Key least(Key key) const {
#ifndef KUHN_LACKS_WARP_REDUCE
    if (has_reduce()) {
      if constexpr (sizeof(Key) == 4) {
        return __reduce_min_sync(whole_warp, key);
      } else {
        const auto own_high = static_cast<std::uint32_t>(key >> 32);
        const std::uint32_t high = least(own_high);
        return Key{high} << 32 | least(own_high == high ? static_cast<std::uint32_t>(key) : ~0U);
      }
    }
#endif
    for (std::int32_t flip = 1; flip < Width; flip *= 2) key = lesser(shuffle_xor(key, flip), key);
    return key;
  }

  KUHN_DEVICE ranked_key least(const ranked_key& own) const {
    const auto own_high = static_cast<std::uint32_t>(own.key >> 32);
    const auto own_low = static_cast<std::uint32_t>(own.key);
    const std::uint32_t high = least(own_high);
    const std::uint32_t tied = ballot(own_high == high);
    // The high words nearly always decide.
    if ((tied & (tied - 1)) == 0) {
      const std::int32_t winner = floor_log2(static_cast<std::int32_t>(tied));
      const std::uint32_t low = __shfl_sync(mask(), own_low, winner);
      const std::uint32_t rank = __shfl_sync(mask(), own.rank, winner);
      return {std::uint64_t{high} << 32 | low, rank};
    }
    const std::uint64_t key = std::uint64_t{high} << 32 | least(own_high == high ? own_low : ~0U);
    return {key, least(own.key == key ? own.rank : ~0U)};
  }

  KUHN_DEVICE std::uint32_t sum(std::uint32_t value) const {
#ifndef KUHN_LACKS_WARP_REDUCE
    if (has_reduce()) return __reduce_add_sync(whole_warp, value);
#endif
    for (std::int32_t flip = 1; flip < Width; flip *= 2) value += shuffle_xor(value, flip);
    return value;
  }

  /// A bit for each lane of the warp that is one of these and has `flag` set.
  KUHN_DEVICE std::uint32_t ballot(bool flag) const { return __ballot_sync(mask(), flag) & mask(); }
  KUHN_DEVICE std::int32_t count_lower(std::uint32_t flags) const {
    return __popc(flags & ((1U << lane) - 1));
  }
};

// The library's own blocks have one dimension.
KUHN_DEVICE std::int32_t thread_number() { return static_cast<std::int32_t>(threadIdx.x); }
KUHN_DEVICE std::int32_t lane_number() { return static_cast<std::int32_t>(threadIdx.x % 32); }
KUHN_DEVICE lane_group<warp_lanes> own_warp() { return {lane_number()}; }

}  // namespace kuhn::detail::gpu
