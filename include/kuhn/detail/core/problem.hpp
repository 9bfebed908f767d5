// One problem as the solvers see it: its short side is "rows", whatever the caller called it.
#pragma once

#include <cstdint>
#include <type_traits>

#include <kuhn/detail/core/batch_shape.hpp>
#include <kuhn/detail/core/cost_types.hpp>
#include <kuhn/detail/sources/stored/costs.hpp>
#include <kuhn/status.hpp>

namespace kuhn::detail {

inline constexpr std::int32_t unmatched = -1;

template <class Matrix>
struct problem {
  using value_type = typename Matrix::value_type;
  using line_type = line_t<value_type>;

  Matrix matrix;
  std::int32_t rows;  ///< At most `cols`.
  std::int32_t cols;
  bool is_transposed;

  KUHN_EITHER_SIDE
  KUHN_HOST_DEVICE KUHN_INLINE value_type operator()(std::int32_t row, std::int32_t col) const {
    return is_transposed ? matrix(col, row) : matrix(row, col);
  }
};

/// A square goes whichever way makes its lines contiguous.
template <class Matrix>
KUHN_HOST_DEVICE problem<Matrix> short_side_first(const Matrix& matrix, const extent& size) {
  bool is_transposed = size.rows > size.cols;
  if constexpr (is_stored<Matrix>) {
    if (size.rows == size.cols) is_transposed = is_across(matrix.col_stride, matrix.row_stride);
  }
  return {matrix, lesser(size.rows, size.cols), greater(size.rows, size.cols), is_transposed};
}

/// What a solver leaves behind, in the problem's orientation and in the costs that it read.
///
/// u[i] + v[j] <= c(i, j), with equality on pairs; v <= 0, and 0 on unmatched columns. A row that
/// was dropped has u equal to the limit or, with no finite limit, the last u that it had.
struct matching {
  std::int32_t* col_of_row;
  std::int32_t* row_of_col;
  double* u;
  double* v;
};

struct attempt {
  kuhn::status status;
  /// The largest magnitude among the path lengths and prices that the solver passed through.
  double peak;
  /// Any larger duals were set only once the matching was known, so their rounding did no harm.
  bool is_peak_final = false;
  /// The lines are floats, every row is matched, and no rounding can have changed the matching.
  bool is_exact = false;
};

}  // namespace kuhn::detail
