// The cost source of `kuhn.match_points`: distances between two clouds.
#pragma once

#include <kuhn/distance_view.hpp>
#include "arguments.hpp"
#include "array.hpp"

namespace kuhn::python {

class point_source {
 public:
  /// Sets `given.nan_is_forbidden` if a point is masked, since such a point reads as NaN.
  point_source(nb::handle x, nb::handle y, nb::handle x_counts, nb::handle y_counts,
               nb::handle kind, options& given);

  template <class BackEnd>
  nb::object solve(const BackEnd& back_end) const {
    return x_.type == dtype::float32 ? back_end.solve(narrow_view(), x_.batch)
                                     : back_end.solve(wide_view(), x_.batch);
  }

 private:
  template <class T>
  using view_of = basic_view<detail::distance_costs<T>, device_memory, true>;

  template <class X, class Y>
  view_of<detail::coordinate_t<X>> view() const;
  view_of<float> narrow_view() const;
  view_of<double> wide_view() const;

  array x_;  ///< Both are float32, or each is float64, int64 or uint64.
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
         const nb::tuple& values, nb::handle context) {
        settings wanted = read_settings(values);
        const point_source points(x, y, x_counts, y_counts, kind, wanted.given);
        return points.solve(BackEnd(wanted, context));
      },
      nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg().none(),
      nb::arg(), nb::arg().none());
}

}  // namespace kuhn::python
