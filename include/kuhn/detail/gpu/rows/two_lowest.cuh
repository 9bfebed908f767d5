// What a scan of a row finds: its lowest value, where that is, and the next lowest.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/group/warp.cuh>
#include <kuhn/detail/support/ieee.hpp>

namespace kuhn::detail::gpu {

/// Among equal costs a row prefers the lowest rank. The diagonal has rank 0, so a constant matrix
/// gives the identity, and neighbouring rows spread over any run of tied columns.
KUHN_DEVICE std::uint32_t tie_rank(std::int32_t row, std::int32_t col) { return __brev(row ^ col); }

KUHN_DEVICE std::int32_t col_of_rank(std::int32_t row, std::uint32_t rank) {
  return static_cast<std::int32_t>(__brev(rank)) ^ row;
}

/// A number from 1 to 2 that looks random, and is always the same for one row and column.
template <class Number>
KUHN_DEVICE Number random_share(std::uint32_t row, std::uint32_t col) {
  const std::uint32_t hash = (row * 0x9e3779b1U ^ col * 0x85ebca6bU) * 0xc2b2ae35U;
  if constexpr (sizeof(Number) == 8) {
    return bit_cast<double>(std::uint64_t{0x3ff00000U | hash >> 12} << 32);
  } else {
    return bit_cast<float>(0x3f800000U | hash >> 9);
  }
}

template <class Value>
struct lowest {
  Value best = static_cast<Value>(infinity);
  std::uint32_t rank = ~0U;

  KUHN_DEVICE void merge(const lowest& other) {
    rank = winning_rank(other);
    best = ieee::min(other.best, best);
  }

 private:
  KUHN_DEVICE std::uint32_t winning_rank(const lowest& other) const {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(Value) == 4) {
      // Four instructions, which -ftz cannot reach.
      std::uint32_t winner;
      asm("{.reg .pred p; setp.lt.u32 p, %1, %2; setp.eq.and.f32 p, %3, %4, p;"
          " setp.lt.or.f32 p, %3, %4, p; selp.u32 %0, %1, %2, p;}"
          : "=r"(winner)
          : "r"(other.rank), "r"(rank), "f"(other.best), "f"(best));
      return winner;
    }
#endif
    return (other.best < best) | ((other.best == best) & (other.rank < rank)) ? other.rank : rank;
  }
};

template <class Value>
struct two_lowest {
  lowest<Value> first;
  Value second = static_cast<Value>(infinity);

  KUHN_DEVICE void add(const lowest<Value>& other) {
    second = ieee::min(ieee::max(other.best, first.best), second);
    first.merge(other);
  }
  /// Quicker, for a rank above all that were added before.
  KUHN_DEVICE void add_in_order(const lowest<Value>& other) {
    second = ieee::min(ieee::max(other.best, first.best), second);
    first.rank = ieee::is_less(other.best, first.best) ? other.rank : first.rank;
    first.best = ieee::min(other.best, first.best);
  }
  KUHN_DEVICE void merge(const two_lowest& other) {
    add(other.first);
    second = ieee::min(other.second, second);
  }
};

/// Over each aligned span of `count` lanes, for its first lane.
template <class Lanes, class Value>
KUHN_DEVICE two_lowest<Value> merge_lanes(const Lanes& lanes, const two_lowest<Value>& own,
                                          std::int32_t count) {
  if (!Lanes::has_reduce() || count < warp_lanes) return lanes.merge_spans(own, count);
  // Adding 0 turns -0 into +0, so that the two tie as they do in `merge`.
  const auto key = ordered_key(ieee::add<Value>(own.first.best, 0));
  const auto best = lanes.least(key);
  const std::uint32_t rank = lanes.least(key == best ? own.first.rank : ~0U);
  const auto second = lanes.least(own.first.rank == rank ? ordered_key(own.second) : key);
  return {{from_ordered_key(best), rank}, from_ordered_key(second)};
}

}  // namespace kuhn::detail::gpu
