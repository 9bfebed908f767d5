// The kernels for distances between points of floats.
#include "cuda_solver.cuh"

namespace kuhn::python {

template struct cuda_solver<detail::distance_costs<float>>;

}  // namespace kuhn::python
