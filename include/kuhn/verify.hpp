// An independent check of a result, by weak duality.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include <kuhn/basic_view.hpp>
#include <kuhn/detail/core/cost_transform.hpp>
#include <kuhn/detail/core/problem.hpp>
#include <kuhn/solution.hpp>

namespace kuhn {
namespace detail {

template <class Index>
struct side_of_solution {
  const Index* partners;
  const double* duals;
};

template <class Matrix, class Index>
double proven_gap(const Matrix& matrix, const extent& size, side_of_solution<Index> rows,
                  side_of_solution<Index> cols, const rules& given) {
  using wide = long double;
  const auto costs = short_side_first(matrix, size);
  if (costs.is_transposed) std::swap(rows, cols);
  const auto cost_at = [&](std::int32_t row, std::int32_t col) -> wide {
    const split_number exact = split(costs(row, col)) * given.sign;
    if (is_valid_cost(exact.low)) return lesser<wide>(wide{exact.high} + exact.low, given.limit);
    return given.nan_is_forbidden ? given.limit : -infinity;
  };

  wide gap = 0;
  std::vector<wide> v(costs.cols);
  for (std::int32_t col = 0; col < costs.cols; ++col) {
    if (!std::isfinite(cols.duals[col])) return infinity;
    v[col] = given.sign * cols.duals[col];
    // A column that a matching may leave out cannot count in favour of the bound.
    if (costs.rows < costs.cols) v[col] = lesser<wide>(v[col], 0);
    const Index row = cols.partners[col];
    if (row == unmatched) {
      gap -= v[col];
    } else if (row < 0 || row >= costs.rows || rows.partners[row] != col) {
      return infinity;
    }
  }
  for (std::int32_t row = 0; row < costs.rows; ++row) {
    const Index own = rows.partners[row];
    if (own != unmatched && (own < 0 || own >= costs.cols || cols.partners[own] != row)) {
      return infinity;
    }
    // Lowering u until it is feasible makes the bound hold for any duals.
    wide u = given.sign * rows.duals[row];
    for (std::int32_t col = 0; col < costs.cols; ++col) u = lesser(cost_at(row, col) - v[col], u);
    const wide paid =
        own == unmatched ? given.limit : cost_at(row, static_cast<std::int32_t>(own)) - v[own];
    if (paid != u || given.limit != -infinity) gap += paid - u;
  }
  return std::isnan(gap) ? infinity : greater(static_cast<double>(gap), 0.0);
}

template <class View, class Solution>
void require_fit(const View& view, const Solution& result) {
  const auto fits = [&](const auto& values, std::int64_t side) {
    return static_cast<std::int64_t>(values.size()) == view.count() * side;
  };
  validate(view.shape());
  require(fits(result.col_of_row, view.rows()) && fits(result.row_duals, view.rows()) &&
              fits(result.row_of_col, view.cols()) && fits(result.col_duals, view.cols()),
          "the solution does not have the view's shape");
}

}  // namespace detail

/// How much better than `result` any matching could be, as far as its duals prove: zero up to
/// rounding for an optimum, and infinity if they prove nothing (a failed solve, `partial`, maps
/// that disagree). For a batch, the largest gap of any problem. Pass the options of the solve.
template <class Costs, bool IsBatch, class Solution>
double verify(const basic_view<Costs, host_memory, IsBatch>& view, const Solution& result,
              const options& given = {}) {
  using side = detail::side_of_solution<typename decltype(result.col_of_row)::value_type>;
  detail::require_fit(view, result);
  const detail::rules rules = detail::make_rules(given);
  detail::extent_cursor cursor(view.shape());
  double gap = 0;
  for (std::int64_t index = 0; index < view.count(); ++index) {
    const detail::extent size = cursor.advance_to(index);
    const std::int64_t row = index * view.rows();
    const std::int64_t col = index * view.cols();
    const side rows{result.col_of_row.data() + row, result.row_duals.data() + row};
    const side cols{result.row_of_col.data() + col, result.col_duals.data() + col};
    gap = detail::greater(gap,
                          detail::proven_gap(view.costs().matrix(size), size, rows, cols, rules));
  }
  return gap;
}

}  // namespace kuhn
