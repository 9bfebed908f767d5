#include "point_source.hpp"

#include "numpy.hpp"

namespace kuhn::python {

point_source::point_source(nb::handle x, nb::handle y, nb::handle x_counts, nb::handle y_counts,
                           nb::handle kind)
    : x_(read_matrices("x", x)),
      y_(read_matrices("y", y)),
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
  // Widening the points costs nothing beside the solve, and spares compiling it for more types.
  const auto fits_float = [](const array& points) {
    return !is_integer(points.type) && points.type != dtype::float64;
  };
  const dtype common = fits_float(x_) && fits_float(y_) ? dtype::float32 : dtype::float64;
  for (array* points : {&x_, &y_}) {
    if (points->type != common) *points = numpy::convert(*points, common);
  }
}

}  // namespace kuhn::python
