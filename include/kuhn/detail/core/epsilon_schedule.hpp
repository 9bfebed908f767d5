// What every auction shares: how epsilon moves, and what a bid pays (Bertsekas, 1988).
#pragma once

#include <cstdint>

#include <kuhn/detail/support/ieee.hpp>
#include <kuhn/detail/support/numbers.hpp>

namespace kuhn::detail {

/// The least gap between two `Number`s of about this magnitude.
template <class Number>
KUHN_HOST_DEVICE double resolution_at(double magnitude) {
  return magnitude_of(magnitude) * (sizeof(Number) == 8 ? 0x1p-53 : 0x1p-24);
}

/// A column's price after a bid. At `break_even` the bidder would like its second choice as much.
/// The rise is at most `cap`, plus epsilon.
template <class Number>
KUHN_HOST_DEVICE KUHN_INLINE Number price_after_bid(Number price, Number break_even, Number cap,
                                                    Number epsilon) {
  return ieee::add(ieee::min(break_even, ieee::add(price, cap)), epsilon);
}

/// Epsilon starts near a typical reduced cost, rises while the first phase makes no progress, and
/// then falls by a constant factor. The caller may stop before it has fallen all the way.
class epsilon_schedule {
 public:
  /// `typical` is a quantile of the reduced costs, so that a few outliers cannot set it.
  /// `resolution` is the least gap between two costs: 1 for integers. Once epsilon is that over
  /// `rows`, an auction's matching is optimal. Epsilon may rise to the `highest_price` that
  /// earlier stages left, since their prices may be wrong by that much.
  KUHN_HOST_DEVICE epsilon_schedule(double typical, double resolution, std::int32_t rows,
                                    double factor, double highest_price = 0)
      : factor_(factor),
        finest_(resolution / (rows + 1)),
        coarsest_(greater(typical * rows, highest_price)),
        epsilon_(greater(typical / factor, finest_)) {}

  /// Whether no number of bids at this scale can overflow or underflow a `Price`.
  template <class Price>
  KUHN_HOST_DEVICE static bool suits(double typical) {
    return is_smaller(sizeof(Price) == 8 ? 0x1p-900 : 0x1p-80, typical) &&
           is_smaller(typical, sizeof(Price) == 8 ? 0x1p800 : 0x1p70);
  }

  KUHN_HOST_DEVICE double epsilon() const { return epsilon_; }

  /// Returns false, with nothing changed, once epsilon has fallen or is as high as it goes.
  KUHN_HOST_DEVICE bool rise() {
    if (!(epsilon_ < coarsest_)) return false;
    epsilon_ *= factor_;
    return true;
  }

  /// Returns false once epsilon is as low as it goes.
  KUHN_HOST_DEVICE bool fall() {
    coarsest_ = 0;
    if (!(epsilon_ > finest_)) return false;
    epsilon_ = greater(epsilon_ / factor_, finest_);
    return true;
  }

 private:
  double factor_;
  double finest_;
  double coarsest_;
  double epsilon_;
};

}  // namespace kuhn::detail
