// Exact sums of floating-point numbers, as wide two's-complement integers.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "support/cost_type.hpp"

namespace kuhn::test {

template <int Limbs>
class fixed_point {
 public:
  static constexpr int bits = 64 * Limbs;

  fixed_point() = default;

  /// `value` must be a multiple of 2^`unit_exponent`.
  fixed_point(number value, int unit_exponent) {
    number rest = std::scalbn(std::fabs(value), -unit_exponent);
    while (rest >= 1) {
      const int limb = std::ilogb(rest) / 64;
      limbs_.at(limb) = static_cast<std::uint64_t>(std::scalbn(rest, -64 * limb));
      rest -= std::scalbn(static_cast<number>(limbs_[limb]), 64 * limb);
    }
    if (value < 0) *this = fixed_point() - *this;
  }

  number rounded(int unit_exponent) const {
    if (is_negative()) return -(fixed_point() - *this).rounded(unit_exponent);
    number sum = 0;
    for (int limb = Limbs - 1; limb >= 0; --limb) sum = sum * 0x1p64L + limbs_[limb];
    return std::scalbn(sum, unit_exponent);
  }

  fixed_point operator+(const fixed_point& other) const { return add(other, 0, 0); }
  fixed_point operator-(const fixed_point& other) const { return add(other, ~std::uint64_t{0}, 1); }
  bool operator<(const fixed_point& other) const {
    if (is_negative() != other.is_negative()) return is_negative();
    int limb = Limbs - 1;
    while (limb > 0 && limbs_[limb] == other.limbs_[limb]) --limb;
    return limbs_[limb] < other.limbs_[limb];
  }

 private:
  bool is_negative() const { return limbs_.back() >> 63 != 0; }

  fixed_point add(const fixed_point& other, std::uint64_t flip, std::uint64_t carry) const {
    fixed_point sum;
    for (int limb = 0; limb < Limbs; ++limb) {
      const std::uint64_t partial = limbs_[limb] + (other.limbs_[limb] ^ flip);
      sum.limbs_[limb] = partial + carry;
      carry = partial < limbs_[limb] || sum.limbs_[limb] < partial;
    }
    return sum;
  }

  std::array<std::uint64_t, Limbs> limbs_{};
};

/// Wide enough for any sum of doubles.
using widest_fixed_point = fixed_point<35>;

class exact_sum {
 public:
  void add(number value) { sum_ = sum_ + widest_fixed_point(value, unit_exponent); }
  /// Exact if it fits a `number`, and always of the right sign.
  number rounded() const { return sum_.rounded(unit_exponent); }

 private:
  static constexpr int unit_exponent = -1074;
  widest_fixed_point sum_;
};

}  // namespace kuhn::test
