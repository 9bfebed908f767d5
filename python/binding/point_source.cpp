#include "point_source.hpp"

#include "numpy.hpp"

namespace kuhn::python {
namespace {

/// The problem's size depends on both clouds, and is checked before either is copied.
array read_first_cloud(nb::handle x, nb::handle y) {
  require_size(outline(x).rows, outline(y).rows);
  return read_matrices("x", x, NAN);
}

template <class T>
batch_view<T, device_memory> cloud(const array& points, const count_argument& sizes) {
  if (sizes) return points.as_batch<T>().with_row_counts(sizes.get());
  return points.as_batch<T>();
}

template <class Visitor>
auto visit_wide(dtype type, const Visitor& visitor) {
  if (type == dtype::int64) return visitor(std::int64_t{});
  return type == dtype::uint64 ? visitor(std::uint64_t{}) : visitor(double{});
}

}  // namespace

point_source::point_source(nb::handle x, nb::handle y, nb::handle x_counts, nb::handle y_counts,
                           nb::handle kind, options& given)
    : x_(read_first_cloud(x, y)),
      y_(read_matrices("y", y, NAN)),
      x_counts_("x_counts", x_counts, x_.batch, x_.count, x_.rows),
      y_counts_("y_counts", y_counts, y_.batch, y_.count, y_.rows),
      // The last is SciPy's and POT's spelling.
      kind_(read_choice("metric", kind, {"euclidean", "squared_euclidean", "sqeuclidean"}) == 0
                ? metric::euclidean
                : metric::squared_euclidean) {
  if (!x_.batch.equal(y_.batch)) {
    fail(PyExc_ValueError, "x has the batch shape %R, but y has %R", x_.batch.ptr(),
         y_.batch.ptr());
  }
  if (x_.cols != y_.cols) {
    fail(PyExc_ValueError, "x has points of %zd dimensions, but y of %zd", x_.cols, y_.cols);
  }
  if ((x_.had_mask || y_.had_mask) && !given.nan_is_forbidden) {
    require_finite("x", x);
    require_finite("y", y);
    given.nan_is_forbidden = true;
  }
  // Widening the points costs nothing beside the solve, and spares compiling it for more types.
  const auto fits_float = [](const array& points) {
    return !is_integer(points.type) && points.type != dtype::float64;
  };
  const dtype common = fits_float(x_) && fits_float(y_) ? dtype::float32 : dtype::float64;
  for (array* points : {&x_, &y_}) {
    const bool would_round = points->type == dtype::int64 || points->type == dtype::uint64;
    if (points->type != common && !would_round) *points = numpy::convert(*points, common);
  }
}

template <class X, class Y>
point_source::view_of<detail::coordinate_t<X>> point_source::view() const {
  return with_periods(distance_view(cloud<X>(x_, x_counts_), cloud<Y>(y_, y_counts_), kind_),
                      x_counts_, y_counts_);
}

point_source::view_of<float> point_source::narrow_view() const { return view<float, float>(); }

point_source::view_of<double> point_source::wide_view() const {
  return visit_wide(x_.type, [&](auto x) {
    return visit_wide(y_.type, [&](auto y) { return view<decltype(x), decltype(y)>(); });
  });
}

}  // namespace kuhn::python
