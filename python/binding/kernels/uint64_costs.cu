// The kernels for stored uint64.
#include "cuda_solver.cuh"

namespace kuhn::python {

template struct cuda_solver<detail::stored_costs<std::uint64_t>>;

}  // namespace kuhn::python
