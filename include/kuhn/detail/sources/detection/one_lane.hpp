// The detection cost for one pair at a time, on the host or the device.
#pragma once

#include <cstdint>
#include <cstring>

#include <kuhn/detail/support/ieee.hpp>
#include <kuhn/detail/support/numbers.hpp>
#include <kuhn/detection_cost.hpp>

#define KUHN_ISA KUHN_HOST_DEVICE
namespace kuhn::detail::one_lane {

/// A float whose operators no compiler flag changes.
struct floats {
  float value;
};
using float_bits = std::uint32_t;

KUHN_ISA KUHN_INLINE floats splat(float value) { return {value}; }
KUHN_ISA KUHN_INLINE floats load(const float* from) { return {*from}; }
KUHN_ISA KUHN_INLINE void store(float* to, floats from) { *to = from.value; }

KUHN_ISA KUHN_INLINE floats operator+(floats a, floats b) { return {ieee::add(a.value, b.value)}; }
KUHN_ISA KUHN_INLINE floats operator/(floats a, floats b) {
  return {ieee::divide(a.value, b.value)};
}
KUHN_ISA KUHN_INLINE floats operator-(floats a, floats b) {
  return {ieee::subtract(a.value, b.value)};
}
KUHN_ISA KUHN_INLINE bool operator<(floats a, floats b) { return ieee::is_less(a.value, b.value); }
KUHN_ISA KUHN_INLINE floats min(floats a, floats b) { return {ieee::min(a.value, b.value)}; }
KUHN_ISA KUHN_INLINE floats max(floats a, floats b) { return {ieee::max(a.value, b.value)}; }
KUHN_ISA KUHN_INLINE floats multiply_add(floats a, floats b, floats c) {
  return {ieee::fma(a.value, b.value, c.value)};
}

#include <kuhn/detail/sources/detection/formula.inl>

KUHN_ISA KUHN_INLINE bool is_usable(floats x) { return x < splat(static_cast<float>(infinity)); }

}  // namespace kuhn::detail::one_lane
#undef KUHN_ISA
