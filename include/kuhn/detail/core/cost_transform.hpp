// The contract's rules for sign, limit and non-finite costs, and the rewriting that a retry asks
// for. A solver only minimises what it reads through here.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include <kuhn/detail/core/cost_types.hpp>
#include <kuhn/detail/core/residual.hpp>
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

/// After `cost_transform::apply_rules`: neither NaN nor minus infinity.
template <class Line>
KUHN_HOST_DEVICE bool is_valid_cost(Line cost) {
  return cost > static_cast<Line>(-infinity);
}

/// Each further pair changes an integer optimum by an integer, so this limit selects the same
/// matchings as `limit` does, and keeps every sum exact.
KUHN_HOST_DEVICE inline split_number half_integer_limit(double limit) {
  return split_number::of(::ceil(greater(lesser(limit, 0x1p66), -0x1p66))) - split_number{0, 0.5};
}

/// The limit as a pair's exact cost is compared with it.
template <class T>
KUHN_HOST_DEVICE split_number exact_limit(const rules& given) {
  return std::is_integral_v<T> ? half_integer_limit(given.limit) : split_number{0, given.limit};
}

/// Whether a pair of this cost is allowed, and better than leaving its row unmatched.
template <class T>
KUHN_HOST_DEVICE bool is_within_limit(const T& cost, const rules& given) {
  const split_number exact = split(cost);
  const split_number signed_cost = is_wide_integer<T>
                                       ? exact * given.wide_sign()
                                       : split_number{0, exact.low * given.wide_sign()};
  return is_valid_cost(signed_cost.low) && (signed_cost - exact_limit<T>(given)).rounded() < 0;
}

/// How one attempt reads the costs.
struct cost_transform {
  enum class stage : std::uint8_t {
    as_given,
    scaled_down,  ///< Sums overflowed: `factor` is a small power of two.
    restarted,    ///< Under a limit that changes no optimum, and perhaps scaled down.
    residual,     ///< Less the duals of the attempts before.
  };

  stage kind;
  bool nan_is_forbidden;
  /// A row may stay unmatched at the price `limit`: if that is infinite, only as a last resort.
  bool may_drop_rows;
  double limit;
  double factor;
  const residual_costs* residuals = nullptr;

  template <class T>
  KUHN_HOST_DEVICE static cost_transform first(const rules& given) {
    const bool is_rounded = std::is_integral_v<T> && ::fabs(given.limit) < 0x1p52;
    return {stage::as_given, given.nan_is_forbidden && !std::is_integral_v<T>, given.may_drop_rows,
            is_rounded ? half_integer_limit(given.limit).rounded() : given.limit,
            given.wide_sign()};
  }

  /// True if the costs are read as they are.
  KUHN_HOST_DEVICE bool is_identity() const {
    return kind != stage::residual && factor == 1 && !nan_is_forbidden;
  }

  KUHN_HOST_DEVICE bool is_scaled_down() const { return is_smaller(magnitude_of(factor), 1); }

  /// `factor` as a `Line`. Floats are never scaled down, so theirs needs no conversion.
  template <class Line>
  KUHN_HOST_DEVICE KUHN_INLINE Line factor_as() const {
    if constexpr (std::is_same_v<Line, float>) {
      return is_smaller(factor, 0) ? -1.0F : 1.0F;
    } else {
      return factor;
    }
  }

  /// The whole of every stage but `residual`. It needs no double arithmetic for float lines.
  template <class Line>
  KUHN_HOST_DEVICE KUHN_INLINE static Line apply_rules(Line cost, Line by, bool forbids_nan) {
    const Line signed_cost = ieee::multiply(cost, by);
    return forbids_nan && !is_valid_cost(signed_cost) ? static_cast<Line>(infinity) : signed_cost;
  }

  template <class T>
  KUHN_HOST_DEVICE KUHN_INLINE line_t<T> operator()(const T& cost, std::int32_t row,
                                                    std::int32_t col) const {
    if constexpr (most_levels<T> > 0) {
      if (kind == stage::residual) {
#ifdef __CUDA_ARCH__
        // Or nvcc would make a second copy of every loop that reads costs, for this rare case.
        asm volatile("");
#endif
        return one_double::residual_of(*residuals, cost, row, col);
      }
    }
    return apply_rules(widen(cost), factor_as<line_t<T>>(), nan_is_forbidden);
  }
};

}  // namespace kuhn::detail
