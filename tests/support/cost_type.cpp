#include "support/cost_type.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace kuhn::test {
namespace {

template <class T>
constexpr type_facts builtin(const char* name) {
  using limits = std::numeric_limits<T>;
  return {name,           sizeof(T),
          limits::digits, limits::lowest(),
          limits::max(),  std::is_integral_v<T> ? 1 : limits::denorm_min()};
}

/// The distance between the type's values near `value`.
number spacing(const type_facts& type, number value) {
  if (value == 0) return type.tiniest;
  return std::max(type.tiniest, std::scalbn(1.0L, std::ilogb(value) + 1 - type.digits));
}

/// Shares no code with the library's decoding.
std::uint16_t bits_of_16_bit_float(const type_facts& type, number value) {
  const unsigned exponent_one = 1U << (type.digits - 1);
  const unsigned sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value)) return 0x7fff;
  if (std::isinf(value)) return sign | (0x8000 - exponent_one);
  const number step = spacing(type, value);
  return sign | (std::ilogb(step / type.tiniest) * exponent_one +
                 static_cast<unsigned>(std::fabs(value) / step));
}

}  // namespace

const type_facts& facts(cost_type type) {
  static constexpr std::array<type_facts, all_cost_types.size()> table = {{
      {"float16", 2, 11, -65504, 65504, 0x1p-24},
      {"bfloat16", 2, 8, -0x1.fep127, 0x1.fep127, 0x1p-133},
      builtin<float>("float32"),
      builtin<double>("float64"),
      builtin<std::int8_t>("int8"),
      builtin<std::uint8_t>("uint8"),
      builtin<std::int16_t>("int16"),
      builtin<std::uint16_t>("uint16"),
      builtin<std::int32_t>("int32"),
      builtin<std::uint32_t>("uint32"),
      builtin<std::int64_t>("int64"),
      builtin<std::uint64_t>("uint64"),
  }};
  return table[static_cast<std::size_t>(type)];
}

number round_to(cost_type type, number value) {
  if (!is_integer(type) && !std::isfinite(value)) return value;
  const number within = std::clamp(value, facts(type).lowest, facts(type).highest);
  if (is_integer(type)) return std::rint(within) + 0.0L;
  if (type == cost_type::f32) return static_cast<float>(within);
  if (type == cost_type::f64) return static_cast<double>(within);
  const number step = spacing(facts(type), within);
  return std::rint(within / step) * step;
}

void encode(cost_type type, number value, std::byte* target) {
  if (std::isnan(value) ? is_integer(type) : round_to(type, value) != value) {
    throw std::logic_error(std::to_string(value) + " is not a " + facts(type).name);
  }
  with_type(type, [&](auto typed) {
    if constexpr (std::is_arithmetic_v<decltype(typed)>) {
      typed = static_cast<decltype(typed)>(value);
    } else {
      typed.bits = bits_of_16_bit_float(facts(type), value);
    }
    std::memcpy(target, &typed, sizeof typed);
  });
}

}  // namespace kuhn::test
