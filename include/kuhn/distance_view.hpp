// Distances between two point clouds, computed on demand.
#pragma once

#include <type_traits>

#include <kuhn/basic_view.hpp>
#include <kuhn/detail/sources/distance/costs.hpp>
#include <kuhn/detail/sources/distance/host.hpp>

namespace kuhn {
namespace detail {

template <class T>
using coordinate_t = std::conditional_t<is_wide_integer<T>, double, T>;

template <class T>
inline constexpr coordinate_type coordinate_type_of =
    !is_wide_integer<T> ? coordinate_type::floating
                        : (std::is_signed_v<T> ? coordinate_type::int64 : coordinate_type::uint64);

template <class T>
stored_costs<coordinate_t<T>> as_coordinates(const stored_costs<T>& points) {
  const stored_matrix<T>& first = points.first;
  return {
      {reinterpret_cast<const coordinate_t<T>*>(first.data), first.row_stride, first.col_stride},
      points.problem_stride};
}

}  // namespace detail

enum class metric { euclidean, squared_euclidean };

/// The distance from each point of `x` (rows) to each point of `y` (columns). Both are
/// `matrix_view`s of `[points, dimensions]`, or `batch_view`s of `[count, points, dimensions]`,
/// whose row counts carry over. Distances are doubles for doubles and 64-bit integers, and
/// otherwise floats. They are rounded at the scale of the clouds' size, wherever the clouds lie.
template <class X, class Y, class Memory, bool IsBatch>
basic_view<detail::distance_costs<detail::coordinate_t<X>>, Memory, IsBatch> distance_view(
    const basic_view<detail::stored_costs<X>, Memory, IsBatch>& x,
    const basic_view<detail::stored_costs<Y>, Memory, IsBatch>& y,
    metric kind = metric::euclidean) {
  static_assert(!std::is_integral_v<detail::coordinate_t<X>>,
                "kuhn: points must be half, bfloat16, float, double or 64-bit integers");
  static_assert(std::is_same_v<detail::coordinate_t<X>, detail::coordinate_t<Y>>,
                "kuhn: x and y must have the same type, unless both have 64 bits");
  detail::require(x.count() == y.count(), "x and y hold different numbers of clouds");
  detail::require(x.cols() == y.cols(), "the points of x and y differ in dimension");
  detail::require(x.shape().col_counts.data == nullptr && y.shape().col_counts.data == nullptr,
                  "a batch of clouds must be one padded array, with no column counts");
  detail::batch_shape shape = detail::make_shape(x.count(), x.rows(), y.rows());
  shape.row_counts = x.shape().row_counts;
  shape.col_counts = y.shape().row_counts;
  return {{detail::as_coordinates(x.costs()), detail::as_coordinates(y.costs()), x.shape().cols,
           kind == metric::squared_euclidean, detail::coordinate_type_of<X>,
           detail::coordinate_type_of<Y>},
          shape};
}

}  // namespace kuhn
