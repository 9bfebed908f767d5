#include "host_back_end.hpp"
#include "host_bindings.hpp"
#include "point_source.hpp"

namespace kuhn::python {

void bind_host_match_points(nb::module_& module) { bind_match_points<host_back_end>(module); }

}  // namespace kuhn::python
