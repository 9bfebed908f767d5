// Each instruction set's vectors, `floats` and `doubles`, and the few operations on them that
// operators do not give. lanes_scalar.hpp says what each does.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include <kuhn/detail/cpu/isa.hpp>
#include <kuhn/detail/cpu/lanes_avx2.hpp>
#include <kuhn/detail/cpu/lanes_avx512.hpp>
#include <kuhn/detail/cpu/lanes_neon.hpp>
#include <kuhn/detail/cpu/lanes_scalar.hpp>

namespace kuhn::detail::cpu {

/// Multiples of 2^32 over the golden ratio spread evenly, in their high bits.
inline constexpr std::uint32_t golden_step = 0x9e3779b9;

/// `bits` is not 0.
KUHN_INLINE std::int32_t lowest_bit(std::uint32_t bits) {
#if defined(__GNUC__)
  return __builtin_ctz(bits);
#else
  std::int32_t position = 0;
  while ((bits >> position & 1) == 0) ++position;
  return position;
#endif
}

KUHN_INLINE void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
  __builtin_prefetch(address);
#endif
}

}  // namespace kuhn::detail::cpu

#define KUHN_ISA_BODY <kuhn/detail/cpu/lanes.inl>
#include <kuhn/detail/cpu/each_isa.inl>
