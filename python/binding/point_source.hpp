// The cost source of `kuhn.match_points`: distances between two clouds.
#pragma once

#include <kuhn/distance_view.hpp>
#include "arguments.hpp"
#include "array.hpp"

namespace kuhn::python {

class point_source {
 public:
  point_source(nb::handle x, nb::handle y, nb::handle x_counts, nb::handle y_counts,
               nb::handle kind);

  template <class BackEnd>
  nb::object solve(const BackEnd& back_end) const {
    const auto solve_as = [&](auto coordinate) {
      using T = decltype(coordinate);
      const auto view = distance_view(cloud<T>(x_, x_counts_), cloud<T>(y_, y_counts_), kind_);
      return back_end.solve(with_periods(view, x_counts_, y_counts_), x_.batch);
    };
    return x_.type == dtype::float32 ? solve_as(float{}) : solve_as(double{});
  }

 private:
  template <class T>
  static batch_view<T, device_memory> cloud(const array& points, const count_argument& sizes) {
    if (sizes) return points.as_batch<T>().with_row_counts(sizes.get());
    return points.as_batch<T>();
  }

  array x_;  ///< Both are float32, or both float64.
  array y_;
  count_argument x_counts_;
  count_argument y_counts_;
  metric kind_;
};

template <class BackEnd>
void bind_match_points(nb::module_& module) {
  module.def(
      "match_points",
      [](nb::handle x, nb::handle y, nb::handle x_counts, nb::handle y_counts, nb::handle kind,
         const nb::tuple& settings, nb::handle context) {
        return point_source(x, y, x_counts, y_counts, kind).solve(BackEnd(settings, context));
      },
      nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg().none(),
      nb::arg(), nb::arg().none());
}

}  // namespace kuhn::python
