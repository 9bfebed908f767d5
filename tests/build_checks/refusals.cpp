// Mistakes that must not compile, each behind its own macro.
#include <vector>

#include <kuhn/function_view.hpp>
#include <kuhn/options.hpp>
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
#elif defined(VECTOR_AS_POINTER)
auto mistake(const std::vector<float>& costs) { return kuhn::matrix_view(costs, 2, 2); }
#elif defined(TEMPORARY_COUNTS)
kuhn::counts mistake() { return std::vector<int>(2); }
#elif defined(TEMPORARY_MATRICES)
auto mistake(kuhn::matrix_view<float> one) { return kuhn::batch_view(std::vector(2, one)); }
#elif defined(TEMPORARY_HINT)
void mistake(kuhn::options& options) { options.warm_start = kuhn::solution<>(); }
#elif defined(CONST_OUTPUT)
void mistake(kuhn::outputs& out, const int* indices) { out.col_of_row = indices; }
#elif defined(MUTABLE_FUNCTION)
auto mistake(int calls) {
  return kuhn::function_view([calls](int, int) mutable { return ++calls; }, 2, 2);
}
#elif defined(DEVICE_VIEW_WITHOUT_CUH)
#include <kuhn/kuhn.hpp>
void mistake(const float* costs) { kuhn::assign(kuhn::matrix_view(kuhn::on_device(costs), 2, 2)); }
#elif defined(HOST_VIEW_ON_A_STREAM)
#include <kuhn/kuhn.cuh>
void mistake(const float* costs, cudaStream_t stream) {
  kuhn::assign(kuhn::matrix_view(costs, 2, 2), stream);
}
#endif
