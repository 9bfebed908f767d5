// The kernels for the detection cost.
#include "cuda_solver.cuh"

namespace kuhn::python {

template struct cuda_solver<detail::detection_costs>;

}  // namespace kuhn::python
