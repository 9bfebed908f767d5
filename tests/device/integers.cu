// The types that share the integer kernels.
#include "device/backend.cuh"

KUHN_INSTANTIATE_SOLVE_AS(std::int8_t);
KUHN_INSTANTIATE_SOLVE_AS(std::uint8_t);
KUHN_INSTANTIATE_SOLVE_AS(std::int16_t);
KUHN_INSTANTIATE_SOLVE_AS(std::uint16_t);
KUHN_INSTANTIATE_SOLVE_AS(std::int32_t);
KUHN_INSTANTIATE_SOLVE_AS(std::uint32_t);
KUHN_INSTANTIATE_SOLVE_AS(std::int64_t);
KUHN_INSTANTIATE_SOLVE_AS(std::uint64_t);
