// The types that share the float kernels.
#include "device/backend.cuh"

KUHN_INSTANTIATE_SOLVE_AS(kuhn::half);
KUHN_INSTANTIATE_SOLVE_AS(kuhn::bfloat16);
KUHN_INSTANTIATE_SOLVE_AS(float);
