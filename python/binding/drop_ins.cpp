// SciPy's `linear_sum_assignment` and lap's `lapjv`, with their results and their messages.
#include <algorithm>
#include <cmath>
#include <cstdint>

#include "host_bindings.hpp"
#include "numpy.hpp"

namespace kuhn::python {
namespace {

/// Sets the error and gives the null that a binding returns with it. Callers catch these errors in
/// ordinary use, and a C++ exception would take longer than a small solve.
nb::object error_as_scipy(status outcome) {
  PyErr_SetString(PyExc_ValueError, outcome == status::infeasible
                                        ? "cost matrix is infeasible"
                                        : "matrix contains invalid numeric entries");
  return {};
}

void require_matrix_as_scipy(int rank) {
  if (rank != 2) fail(PyExc_ValueError, "expected a matrix (2-D array), got a %d array", rank);
}

status solve(const array& costs, outputs out, const settings& wanted) {
  status outcome = status::optimal;
  out.status = &outcome;
  solve_matrix(costs, out, wanted);
  return outcome;
}

nb::object linear_sum_assignment(nb::handle cost_matrix, nb::handle maximize) {
  settings wanted;
  wanted.given.maximize = static_cast<bool>(nb::bool_(maximize));
  const array costs = read_input("cost_matrix", cost_matrix, wanted.forbidden());
  require_matrix_as_scipy(costs.rank);

  const auto rows = numpy::make_vector<std::int64_t>(std::min(costs.rows, costs.cols));
  const auto cols = numpy::make_vector<std::int64_t>(std::min(costs.rows, costs.cols));
  outputs out;
  out.pair_row = rows.data;
  out.pair_col = cols.data;
  const status outcome = solve(costs, out, wanted);
  if (outcome != status::optimal) return error_as_scipy(outcome);
  return nb::make_tuple(rows.object, cols.object);
}

/// The total is a float, as lap's is. An integer total that saturated is summed again.
status solve_for_total(const array& costs, outputs out, const settings& wanted, double& total) {
  if (!is_integer(costs.type)) {
    out.total = &total;
    return solve(costs, out, wanted);
  }
  std::int64_t exact = 0;
  out.total = &exact;
  const status outcome = solve(costs, out, wanted);
  total = static_cast<double>(exact);
  if (exact != INT64_MAX && exact != INT64_MIN) return outcome;
  return solve_for_total(numpy::convert(costs, dtype::float64), {}, wanted, total);
}

nb::object lapjv(nb::handle cost, nb::handle extend_cost, nb::handle cost_limit,
                 nb::handle return_cost) {
  settings wanted;
  const double limit = read_cost_limit(cost_limit);
  if (limit < HUGE_VAL) wanted.given.cost_limit = limit;
  const array costs = read_input("cost", cost, wanted.forbidden(), casting::forced);
  if (costs.rank != 2) throw nb::value_error("2-dimensional array expected");
  if (!read_flag("extend_cost", extend_cost) && costs.rows != costs.cols) {
    throw nb::value_error(
        "Square cost array expected. If cost is intentionally non-square, pass extend_cost=True.");
  }

  const auto x = numpy::make_vector<std::int32_t>(costs.rows);
  const auto y = numpy::make_vector<std::int32_t>(costs.cols);
  outputs out;
  out.col_of_row = x.data;
  out.row_of_col = y.data;
  double total = 0;
  const status outcome = solve_for_total(costs, out, wanted, total);
  if (outcome != status::optimal) return error_as_scipy(outcome);
  if (read_flag("return_cost", return_cost)) return nb::make_tuple(total, x.object, y.object);
  return nb::make_tuple(x.object, y.object);
}

}  // namespace

void bind_drop_ins(nb::module_& module) {
  module.def("linear_sum_assignment", &linear_sum_assignment, nb::arg().none(), nb::arg().none());
  module.def("lapjv", &lapjv, nb::arg().none(), nb::arg().none(), nb::arg().none(),
             nb::arg().none());
  module.def("require_matrix_as_scipy", &require_matrix_as_scipy);
  module.def("raise_as_scipy", [](int code) {
    const auto outcome = static_cast<status>(code);
    return outcome == status::optimal ? nb::object(nb::none()) : error_as_scipy(outcome);
  });
}

}  // namespace kuhn::python
