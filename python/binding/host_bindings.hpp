// The parts of kuhn._host.
#pragma once

#include <kuhn/outputs.hpp>
#include "arguments.hpp"
#include "array.hpp"

namespace kuhn::python {

void bind_host_solvers(nb::module_& module);
void bind_drop_ins(nb::module_& module);

/// Lets the drop-ins share the solvers that `assign` compiles.
void solve_matrix(const array& costs, const outputs& out, const settings& wanted);

}  // namespace kuhn::python
