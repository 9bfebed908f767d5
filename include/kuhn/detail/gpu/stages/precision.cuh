// Whether a finished solve's duals were small enough that rounding cannot have changed its
// matching.
#pragma once

#include <cmath>
#include <cstdint>

#include <kuhn/detail/core/rounding_error.hpp>
#include <kuhn/detail/gpu/solver_state.cuh>

namespace kuhn::detail::gpu {

/// A quick way to see that `is_in_doubt` would say no, for float costs with every row matched: no
/// dual is far above `peak`, which is not a large value, no cost but 0 is far below it, and two
/// pairs' costs differ in magnitude.
template <class Group, class Source, class Line>
KUHN_DEVICE bool is_beyond_doubt(Group& group, const solver_state<Line>& state, const Source& lines,
                                 double peak) {
  constexpr int room_doublings = 6;
  const std::int64_t headroom =
      bit_cast<std::int64_t>(double{float_headroom}) - bit_cast<std::int64_t>(1.0);
  constexpr std::int32_t objection = 1 << 16;
  std::int32_t vote = 0;
  for_each_own(group, state.rows, [&](std::int32_t row) {
    // Only costs that change during the solve can leave a row unmatched here.
    const std::int32_t col = greater(state.col_of_row[row], 0);
    if (state.col_of_row[row] == unmatched) vote |= objection;
    const Line own = ieee::magnitude(lines.at(row, col));
    const Line first = ieee::magnitude(lines.at(0, greater(state.col_of_row[0], 0)));
    // On the bits, since multiplying by a power of two only adds to the exponent.
    const std::int64_t size = bit_cast<std::int64_t>(ieee::to_double(own));
    const std::int64_t largest =
        bit_cast<std::int64_t>(peak) + (std::int64_t{room_doublings} << 52);
    const double dual = larger(magnitude_of(state.u[row]), magnitude_of(state.v[col]));
    if (!ieee::is_equal(own, first) && ieee::is_less<Line>(0, ieee::min(own, first))) vote |= 1;
    if (largest < bit_cast<std::int64_t>(dual) || (size > 0 && size < largest - headroom) ||
        largest > bit_cast<std::int64_t>(double{large_value}))
      vote |= objection;
  });
  const std::int32_t votes = group.sync_and_sum(vote, state.rows);
  return votes > 0 && votes < objection;
}

}  // namespace kuhn::detail::gpu
