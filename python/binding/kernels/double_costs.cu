// The kernels for stored doubles.
#include "cuda_solver.cuh"

namespace kuhn::python {

template struct cuda_solver<detail::stored_costs<double>>;

}  // namespace kuhn::python
