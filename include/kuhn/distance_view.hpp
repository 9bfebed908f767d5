// Distances between two point clouds, computed on demand.
#pragma once

#include <type_traits>

#include <kuhn/basic_view.hpp>
#include <kuhn/detail/sources/distance/costs.hpp>
#include <kuhn/detail/sources/distance/host.hpp>

namespace kuhn {

enum class metric { euclidean, squared_euclidean };

/// The distance from each point of `x` (rows) to each point of `y` (columns). Both are
/// `matrix_view`s of `[points, dimensions]`, or `batch_view`s of `[count, points, dimensions]`,
/// whose row counts carry over. Distances are doubles for double points, and otherwise floats.
template <class T, class Memory, bool IsBatch>
basic_view<detail::distance_costs<T>, Memory, IsBatch> distance_view(
    const basic_view<detail::stored_costs<T>, Memory, IsBatch>& x,
    const basic_view<detail::stored_costs<T>, Memory, IsBatch>& y,
    metric kind = metric::euclidean) {
  static_assert(!std::is_integral_v<T>, "kuhn: points must be half, bfloat16, float or double");
  detail::require(x.count() == y.count(), "x and y hold different numbers of clouds");
  detail::require(x.cols() == y.cols(), "the points of x and y differ in dimension");
  detail::require(x.shape().col_counts.data == nullptr && y.shape().col_counts.data == nullptr,
                  "a batch of clouds must be one padded array, with no column counts");
  detail::batch_shape shape = detail::make_shape(x.count(), x.rows(), y.rows());
  shape.row_counts = x.shape().row_counts;
  shape.col_counts = y.shape().row_counts;
  return {{x.costs(), y.costs(), x.shape().cols, kind == metric::squared_euclidean}, shape};
}

}  // namespace kuhn
