// The library's cost types as run-time values.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

#include <kuhn/half.hpp>

namespace kuhn::test {

/// Holds every value of every cost type exactly.
using number = long double;
static_assert(std::numeric_limits<number>::digits >= 64, "the tests need a wide long double");

inline constexpr number inf = std::numeric_limits<number>::infinity();
inline constexpr number nan = std::numeric_limits<number>::quiet_NaN();

enum class cost_type : std::uint8_t { f16, bf16, f32, f64, i8, u8, i16, u16, i32, u32, i64, u64 };

inline constexpr std::array all_cost_types = {cost_type::f16, cost_type::bf16, cost_type::f32,
                                              cost_type::f64, cost_type::i8,   cost_type::u8,
                                              cost_type::i16, cost_type::u16,  cost_type::i32,
                                              cost_type::u32, cost_type::i64,  cost_type::u64};

struct type_facts {
  const char* name;
  int bytes;
  int digits;  ///< Significant bits.
  number lowest;
  number highest;
  number tiniest;  ///< The least positive value.
};

const type_facts& facts(cost_type type);

inline bool is_integer(cost_type type) { return type >= cost_type::i8; }

/// The nearest finite value of the type. Infinities and NaN stay as they are in a floating type.
number round_to(cost_type type, number value);

/// Writes the bits of `value`, which the type must hold exactly.
void encode(cost_type type, number value, std::byte* target);

/// Returns `visit(T{})` for the C++ type.
template <class Visitor>
auto with_type(cost_type type, Visitor visit) {
  // clang-format off
  switch (type) {
    case cost_type::f16:  return visit(half{});
    case cost_type::bf16: return visit(bfloat16{});
    case cost_type::f32:  return visit(float{});
    case cost_type::f64:  return visit(double{});
    case cost_type::i8:   return visit(std::int8_t{});
    case cost_type::u8:   return visit(std::uint8_t{});
    case cost_type::i16:  return visit(std::int16_t{});
    case cost_type::u16:  return visit(std::uint16_t{});
    case cost_type::i32:  return visit(std::int32_t{});
    case cost_type::u32:  return visit(std::uint32_t{});
    case cost_type::i64:  return visit(std::int64_t{});
    default:              return visit(std::uint64_t{});
  }
  // clang-format on
}

}  // namespace kuhn::test
