// Each instruction set's vectors, `floats` and `doubles`, and the few operations on them that
// operators do not give. lanes_scalar.hpp says what each does.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include <kuhn/detail/cpu/simd/isa.hpp>
#include <kuhn/detail/cpu/simd/lanes_avx2.hpp>
#include <kuhn/detail/cpu/simd/lanes_avx512.hpp>
#include <kuhn/detail/cpu/simd/lanes_neon.hpp>
#include <kuhn/detail/cpu/simd/lanes_scalar.hpp>

namespace kuhn::detail::cpu {

/// Multiples of 2^32 over the golden ratio spread evenly, in their high bits.
inline constexpr std::uint32_t golden_step = 0x9e3779b9;

/// The kth of a sequence that spreads evenly over [0, size).
inline std::int32_t scattered(std::int32_t k, std::int32_t size) {
  const std::uint32_t fraction = k * golden_step;
  return static_cast<std::int32_t>(std::uint64_t{fraction} * size >> 32);
}

/// `bits` is not 0.
KUHN_INLINE std::int32_t lowest_bit(std::uint64_t bits) {
#if defined(__GNUC__)
  return __builtin_ctzll(bits);
#else
  std::int32_t position = 0;
  while ((bits >> position & 1) == 0) ++position;
  return position;
#endif
}

/// Compilers turn this into one instruction.
KUHN_INLINE std::int32_t count_bits(std::uint32_t bits) {
  std::int32_t count = 0;
  for (; bits != 0; bits &= bits - 1) ++count;
  return count;
}

/// `bytes_ahead` may lead out of the array.
KUHN_INLINE void prefetch([[maybe_unused]] const void* address,
                          [[maybe_unused]] std::uintptr_t bytes_ahead = 0) {
#if defined(__GNUC__)
  __builtin_prefetch(
      reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(address) + bytes_ahead));
#endif
}

}  // namespace kuhn::detail::cpu

#define KUHN_ISA_BODY <kuhn/detail/cpu/simd/lanes.inl>
#include <kuhn/detail/cpu/simd/each_isa.inl>
