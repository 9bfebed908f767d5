// The types that share the float kernels.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "device/backend.cuh"
#include "device/toolkit_halves.cuh"

namespace kuhn::test {

template <class T>
solution<> solve_halves(const matrix_view<T, device_memory>& view) {
  return assign(view, data_stream()).to_host();
}

template solution<> solve_halves(const matrix_view<__half, device_memory>&);
template solution<> solve_halves(const matrix_view<__nv_bfloat16, device_memory>&);

}  // namespace kuhn::test

KUHN_INSTANTIATE_SOLVE_AS(kuhn::half);
KUHN_INSTANTIATE_SOLVE_AS(kuhn::bfloat16);
KUHN_INSTANTIATE_SOLVE_AS(float);
