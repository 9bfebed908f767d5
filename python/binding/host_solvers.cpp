// Every cost source on the host. They share the solvers, which one file compiles only once.
#include "detection_source.hpp"
#include "host_back_end.hpp"
#include "host_bindings.hpp"
#include "point_source.hpp"
#include "stored_source.hpp"

namespace kuhn::python {

void bind_host_solvers(nb::module_& module) {
  bind_assign<host_back_end>(module);
  bind_match_points<host_back_end>(module);
  bind_match_detections<host_back_end>(module);
}

void solve_matrix(const array& costs, const outputs& out, const settings& wanted) {
  visit(costs.type,
        [&](auto cost) { solve_on_host(costs.as_batch<decltype(cost)>(), out, wanted); });
}

}  // namespace kuhn::python
