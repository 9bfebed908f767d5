// An optimum's unmatched columns are the cheapest, and cost nothing. So between an auction's phases
// all prices are lowered until that many are 0, as if rows that like all columns alike had bid.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/dual_state.cuh>
#include <kuhn/detail/support/ieee.hpp>

namespace kuhn::detail::gpu {

/// To within `precision`, the price of the dearest column that an optimum would leave unmatched.
template <class Group, class Number, class Price>
KUHN_DEVICE Number spare_price(Group& group, const dual_state& state, Price price_of,
                               Number highest, Number precision) {
  const std::int32_t spare = state.cols - count_where(group, state.rows, [&](std::int32_t row) {
                               return state.note[row].mark != row_mark::dropped;
                             });
  if (spare == 0) return 0;
  Number low = 0;
  Number high = highest;
  KUHN_ROLLED
  for (std::int32_t step = 0; step < 24 && ieee::is_less(precision, ieee::subtract(high, low));
       ++step) {
    const Number middle = step == 0 ? 0 : ieee::multiply<Number>(ieee::add(low, high), 0.5);
    const auto is_cheap = [&](std::int32_t col) { return !ieee::is_less(middle, price_of(col)); };
    if (count_where(group, state.cols, is_cheap) >= spare) {
      high = middle;
    } else {
      low = middle;
    }
  }
  return high;
}

}  // namespace kuhn::detail::gpu
