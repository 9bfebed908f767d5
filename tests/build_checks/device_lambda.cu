// Thrust's users write costs as lambdas, which nvcc shows to host code only as placeholders.
#include <type_traits>

#include <kuhn/kuhn.cuh>

void solve_lambda(const double* x, const kuhn::outputs& out, kuhn::workspace scratch) {
  const auto gap = [x] __device__(int row, int col) -> double { return x[row] - x[col]; };
  const auto view = kuhn::function_view(kuhn::on_device(gap), 4, 4);
  static_assert(std::is_same_v<decltype(view)::value_type, double>);
  kuhn::assign(view, out, scratch);
}
