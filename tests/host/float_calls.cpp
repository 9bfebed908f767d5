#include "host/float_calls.hpp"

#include <kuhn/kuhn.hpp>

namespace kuhn::test {

solution<> solve_floats(const matrix_view<float>& view, const options& given, threads pool) {
  return assign(view, given, pool);
}

batch_solution<> solve_floats(const batch_view<float>& view, const options& given) {
  return assign(view, given);
}

void solve_floats(const matrix_view<float>& view, const outputs& out, workspace scratch,
                  const options& given) {
  assign(view, out, scratch, given);
}

void solve_floats(const batch_view<float>& view, const outputs& out, workspace scratch,
                  const options& given) {
  assign(view, out, scratch, given);
}

std::size_t float_workspace_bytes(const matrix_view<float>& view, const options& given) {
  return workspace_bytes(view, given);
}

batch_solution<> solve_function(const cost_function& cost, int count, int rows, int cols,
                                threads pool) {
  return assign(function_view(cost, count, rows, cols), pool);
}

solution<> solve_clouds(const matrix_view<float>& x, const matrix_view<float>& y) {
  return assign(distance_view(x, y));
}

#ifdef KUHN_TEST_FLOAT16
solution<> solve_floats(const matrix_view<_Float16>& view) { return assign(view); }
#endif

}  // namespace kuhn::test
