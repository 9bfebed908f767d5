// The contract's rules for sign, limit and non-finite costs, and the rewriting that a retry asks
// for. A solver only minimises what it reads through here.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include <kuhn/detail/core/cost_types.hpp>
#include <kuhn/detail/support/errors.hpp>
#include <kuhn/options.hpp>

namespace kuhn::detail {

/// `options` as plain data, turned into a minimisation.
struct rules {
  float sign;
  double limit;  ///< Signed; infinity if there is none.
  bool may_drop_rows;
  bool has_duals;
  bool nan_is_forbidden;
  bool offset_pair_cols;
  kuhn::method method;

  KUHN_HOST_DEVICE bool has_limit() const { return !is_plus_infinity(limit); }
  /// `sign`, with no conversion.
  KUHN_HOST_DEVICE double wide_sign() const {
    return bit_cast<std::int32_t>(sign) < 0 ? -1.0 : 1.0;
  }
};

/// From `options` or `kernel_options`.
KUHN_EITHER_SIDE
template <class Options>
KUHN_HOST_DEVICE rules rules_of(const Options& given) {
  const double limit = given.cost_limit ? *given.cost_limit : 0;
  return {given.maximize ? -1.0F : 1.0F,
          !given.cost_limit ? infinity : (given.maximize ? -limit : limit),
          given.partial || given.cost_limit.has_value(),
          !given.partial,
          given.nan_is_forbidden,
          false,
          given.method};
}

inline rules make_rules(const options& given) {
  require(!given.cost_limit || !std::isnan(*given.cost_limit), "cost_limit is NaN");
  rules made = rules_of(given);
  made.offset_pair_cols = given.offset_pair_cols;
  return made;
}

/// After `cost_transform::apply`: neither NaN nor minus infinity.
template <class Line>
KUHN_HOST_DEVICE bool is_valid_cost(Line cost) {
  return cost > static_cast<Line>(-infinity);
}

/// Each further pair changes an integer optimum by an integer, so this limit selects the same
/// matchings as `limit` does, and keeps every sum exact.
KUHN_HOST_DEVICE inline split_number half_integer_limit(double limit) {
  return split_number::of(::ceil(greater(lesser(limit, 0x1p66), -0x1p66))) - split_number{0, 0.5};
}

/// How one attempt reads the costs.
struct cost_transform {
  enum class stage : std::uint8_t {
    as_given,
    scaled_down,   ///< Sums overflowed: `factor` is a small power of two.
    shrunk_big_m,  ///< `big_m` reads as `stand_in`, and costs from `ceiling` up as forbidden.
    residual,      ///< 64-bit integers, less the duals of the attempt before.
  };

  stage kind;
  bool nan_is_forbidden;
  /// A row may stay unmatched at the price `limit`: if that is infinite, only as a last resort.
  bool may_drop_rows;
  double limit;
  double factor;
  double ceiling = infinity;
  double big_m = infinity;
  double stand_in = infinity;
  const double* base_u = nullptr;
  const double* base_v = nullptr;
  split_number whole_limit{0, 0};
  double reach = 0;

  template <class T>
  KUHN_HOST_DEVICE static cost_transform first(const rules& given) {
    const bool is_rounded = std::is_integral_v<T> && ::fabs(given.limit) < 0x1p52;
    return {stage::as_given, given.nan_is_forbidden && !std::is_integral_v<T>, given.may_drop_rows,
            is_rounded ? half_integer_limit(given.limit).rounded() : given.limit,
            given.wide_sign()};
  }

  /// True if `apply` changes nothing.
  KUHN_HOST_DEVICE bool is_identity() const {
    return kind == stage::as_given && factor == 1 && !nan_is_forbidden;
  }

  /// `factor` as a `Line`. Floats are never scaled down, so theirs needs no conversion.
  template <class Line>
  KUHN_HOST_DEVICE KUHN_INLINE Line factor_as() const {
    if constexpr (std::is_same_v<Line, float>) {
      return is_smaller(factor, 0) ? -1.0F : 1.0F;
    } else {
      return factor;
    }
  }

  /// The whole of a first attempt's transform. It needs no double arithmetic for float lines.
  template <class Line>
  KUHN_HOST_DEVICE KUHN_INLINE static Line apply_rules(Line cost, Line by, bool forbids_nan) {
    const Line signed_cost = ieee::multiply(cost, by);
    return forbids_nan && !is_valid_cost(signed_cost) ? static_cast<Line>(infinity) : signed_cost;
  }

  /// What `shrunk_big_m` does after `apply_rules`. Only selects, so that it vectorises.
  template <class Line>
  KUHN_HOST_DEVICE KUHN_INLINE Line shrink(Line cost) const {
    const double value = ieee::to_double(cost);
    const Line replacement = std::copysign(ieee::from_double<Line>(stand_in), cost);
    const Line shrunk = ::fabs(value) == big_m ? replacement : cost;
    return value >= ceiling ? static_cast<Line>(infinity) : shrunk;
  }

  /// Every stage but `residual`.
  template <class Line>
  KUHN_HOST_DEVICE KUHN_INLINE Line apply(Line cost) const {
    const Line read = apply_rules(cost, factor_as<Line>(), nan_is_forbidden);
    if (kind != stage::shrunk_big_m) return read;
#ifdef __CUDA_ARCH__
    // Keeps the branch, or nvcc would run the FP64 instructions of `shrink` on every attempt.
    asm volatile("");
#endif
    return shrink(read);
  }

  /// min(cost, limit) - u - v, exact wherever it is small.
  KUHN_HOST_DEVICE KUHN_INLINE double slack(split_number cost, double u, double v) const {
    const split_number dual = split_number::of(u) + split_number::of(v);
    return lesser((cost * factor - dual).rounded(), (whole_limit - dual).rounded());
  }

  /// Doubled, since a limit brings in halves.
  KUHN_HOST_DEVICE KUHN_INLINE double residual(split_number cost, double u, double v) const {
    return 2 * (lesser(slack(cost, u, v), reach) + greater(v, -reach));
  }

  template <class T>
  KUHN_HOST_DEVICE KUHN_INLINE line_t<T> operator()(const T& cost, std::int32_t row,
                                                    std::int32_t col) const {
    if constexpr (is_wide_integer<T>) {
      if (kind == stage::residual) return residual(split(cost), base_u[row], base_v[col]);
    }
    return apply(widen(cost));
  }
};

}  // namespace kuhn::detail
