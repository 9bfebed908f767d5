// Mistakes that must not compile, each behind its own macro.
#include <kuhn/outputs.hpp>
#include <kuhn/views.hpp>

#if defined(LONG_DOUBLE_COSTS)
auto mistake(const long double* costs) { return kuhn::matrix_view(costs, 2, 2); }
#elif defined(RAW_POINTER_AS_DEVICE)
kuhn::matrix_view<float, kuhn::device_memory> mistake(const float* costs) { return {costs, 2, 2}; }
#elif defined(FLOAT_INDICES)
void mistake(kuhn::outputs& out, float* indices) { out.col_of_row = indices; }
#elif defined(SHORT_COUNTS)
kuhn::counts mistake(const short* sizes) { return sizes; }
#elif defined(HOST_VIEW_ON_A_STREAM)
#include <kuhn/kuhn.cuh>
void mistake(const float* costs, cudaStream_t stream) {
  kuhn::assign(kuhn::matrix_view(costs, 2, 2), stream);
}
#endif
