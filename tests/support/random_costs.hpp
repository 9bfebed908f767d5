// Seeded random matrices. The same seed gives the same ones with every standard library.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "support/job.hpp"

namespace kuhn::test {

class dice {
 public:
  explicit dice(std::uint64_t seed) : state_(seed) {}

  /// SplitMix64.
  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }
  /// In [0, 1).
  number unit() { return bits() * 0x1p-64L; }
  /// Both ends included.
  int between(int low, int high) { return low + static_cast<int>(bits() % (high - low + 1)); }
  bool chance(double probability) { return unit() < probability; }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[bits() % choices.size()];
  }

 private:
  std::uint64_t state_;
};

/// Each is hard for a different part of a solver.
enum class family : std::uint8_t {
  uniform,
  ties,       ///< A few distinct values.
  points,     ///< Distances in the plane.
  crowded,    ///< Every line wants the same few partners.
  rank_one,   ///< A product of a row's and a column's weight.
  manhattan,  ///< Distances along the axes: whole regions of matchings tie, up to rounding.
  lateness,   ///< Zero up to each row's own column, and then rising at its own rate.
  constant,
};

inline constexpr std::array all_families = {family::uniform,  family::ties,     family::points,
                                            family::crowded,  family::rank_one, family::manhattan,
                                            family::lateness, family::constant};

/// Values in [0, 1].
matrix draw_pattern(dice& random, family kind, int rows, int cols);

/// Maps [0, 1] onto [low, low + width], and rounds to the type.
matrix chunk(matrix pattern, cost_type type, number low, number width);

/// Everyday costs of both signs where the type has them.
matrix ordinary_costs(dice& random, cost_type type, int rows, int cols,
                      family kind = family::uniform);

/// Overwrites about this share of the entries.
void sprinkle(dice& random, matrix& costs, number value, double share);

/// A few values, each moved by an ulp or two, in rows of many magnitudes. The large rows set prices
/// that round away the differences within the small ones. No magnitude is above `scale`.
matrix near_tie_costs(dice& random, cost_type type, int rows, int cols, number scale = 1);

/// Puts in large values of so many sizes, each in one of the forms that users have: one value, both
/// its signs, a few multiples, random shares of it, or a penalty that is added to the costs.
void add_large_values(dice& random, matrix& costs, cost_type type, int sizes);

/// Costs of any family and scale, at times with large values, repeated lines, padding, infinities
/// and NaN.
matrix hostile_costs(dice& random, cost_type type, int rows, int cols, bool maximize);

}  // namespace kuhn::test
