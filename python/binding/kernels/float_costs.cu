// The kernels for stored floats of up to 32 bits.
#include "cuda_solver.cuh"

namespace kuhn::python {

template struct cuda_solver<detail::stored_costs<half>>;
template struct cuda_solver<detail::stored_costs<bfloat16>>;
template struct cuda_solver<detail::stored_costs<float>>;

}  // namespace kuhn::python
