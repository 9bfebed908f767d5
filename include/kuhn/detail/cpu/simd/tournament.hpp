// The lowest of many keys, each of which can be lowered. Every node holds the least of sixteen
// below it, so that, unlike in a heap, no branch depends on a key.
#pragma once

#include <algorithm>
#include <cstdint>

#include <kuhn/detail/cpu/dual_state.hpp>
#include <kuhn/detail/cpu/simd/lanes.hpp>

namespace kuhn::detail::cpu {

struct tournament_levels {
  double* keys[8];  ///< Level 0 has the items' own.
  std::int32_t count = 0;
  double lowest = infinity;
  /// Picks among equal keys. Always taking the first would revisit the same dead ends.
  std::uint32_t shuffle = 0;
};

}  // namespace kuhn::detail::cpu

#define KUHN_ISA_BODY <kuhn/detail/cpu/simd/tournament.inl>
#include <kuhn/detail/cpu/simd/each_isa.inl>

namespace kuhn::detail::cpu {

class tournament {
 public:
  KUHN_COLD tournament(host_arena& memory, std::int32_t capacity)
      : capacity_(capacity), entered_(memory.take<std::int32_t>(capacity + 1)) {
    do {
      capacity = divide_up(capacity, 16);
      levels_.keys[levels_.count++] = memory.take<double>(16 * static_cast<std::size_t>(capacity));
    } while (capacity > 1);
  }

  /// Call before first use.
  KUHN_COLD void reset() {
    std::int32_t nodes = capacity_;
    for (std::int32_t level = 0; level < levels_.count; ++level) {
      nodes = divide_up(nodes, 16);
      std::fill_n(levels_.keys[level], 16 * nodes, infinity);
    }
    levels_.lowest = infinity;
    entered_count_ = 0;
  }

  /// Every item that has had a key since the last `clear`.
  const std::int32_t* begin() const { return entered_; }
  const std::int32_t* end() const { return entered_ + entered_count_; }

  void clear() {
    KUHN_NO_UNROLL
    for (std::int32_t level = 0; level < levels_.count; ++level) {
      for (const std::int32_t item : *this) levels_.keys[level][item >> 4 * level] = infinity;
    }
    levels_.lowest = infinity;
    entered_count_ = 0;
  }

  /// Infinity if it is empty.
  double lowest() const { return levels_.lowest; }

  KUHN_INLINE void lower(std::int32_t item, double key, bool is_new) {
    entered_[entered_count_] = item;
    entered_count_ += is_new ? 1 : 0;
    levels_.keys[0][item] = key;
    KUHN_NO_UNROLL
    for (std::int32_t level = 1; level < levels_.count; ++level) {
      double& least = levels_.keys[level][item >> 4 * level];
      least = lesser(key, least);
    }
    levels_.lowest = lesser(key, levels_.lowest);
  }

  /// Removes one of the lowest.
  std::int32_t pop() { return pop_(levels_); }

 private:
  tournament_levels levels_;
  std::int32_t capacity_;
  std::int32_t* entered_;
  std::int32_t entered_count_ = 0;
  decltype(&scalar::pop_lowest) pop_ = KUHN_FOR_ACTIVE_ISA(pop_lowest);
};

}  // namespace kuhn::detail::cpu
