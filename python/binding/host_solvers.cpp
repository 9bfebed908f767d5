// Every cost source on the host. They share the solvers, which one file compiles only once.
#include "detection_source.hpp"
#include "host_back_end.hpp"
#include "host_bindings.hpp"
#include "point_source.hpp"
#include "stored_source.hpp"

namespace kuhn::python {
namespace {

/// For the tests: the work that solving `cost` takes, in costs read.
std::int64_t count_work(nb::handle cost) {
  const array costs = read_matrices("cost", cost, settings{}.forbidden());
  return visit(costs.type, [&](auto entry) {
    const auto view = costs.as_batch<decltype(entry)>();
    const options given;
    const detail::cpu::batch_plan plan(view.costs(), view.shape(), given, threads{});
    return plan.run({}, detail::cpu::owned_workspace(plan.workspace_bytes()).get());
  });
}

}  // namespace

void bind_host_solvers(nb::module_& module) {
  module.def("count_work", &count_work);
  bind_assign<host_back_end>(module);
  bind_match_points<host_back_end>(module);
  bind_match_detections<host_back_end>(module);
}

void solve_matrix(const array& costs, const outputs& out, const settings& wanted) {
  visit(costs.type,
        [&](auto cost) { solve_on_host(costs.as_batch<decltype(cost)>(), out, wanted); });
}

}  // namespace kuhn::python
