// The kernels for distances between points of doubles.
#include "cuda_solver.cuh"

namespace kuhn::python {

template struct cuda_solver<detail::distance_costs<double>>;

}  // namespace kuhn::python
