// The kernels for stored integers that int64 can hold.
#include "cuda_solver.cuh"

namespace kuhn::python {

template struct cuda_solver<detail::stored_costs<std::int8_t>>;
template struct cuda_solver<detail::stored_costs<std::uint8_t>>;
template struct cuda_solver<detail::stored_costs<std::int16_t>>;
template struct cuda_solver<detail::stored_costs<std::uint16_t>>;
template struct cuda_solver<detail::stored_costs<std::int32_t>>;
template struct cuda_solver<detail::stored_costs<std::uint32_t>>;
template struct cuda_solver<detail::stored_costs<std::int64_t>>;

}  // namespace kuhn::python
