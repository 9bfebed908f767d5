// The types that share the double kernels.
#include "device/backend.cuh"

KUHN_INSTANTIATE_SOLVE_AS(double);
