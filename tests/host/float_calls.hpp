// Direct calls on the host, compiled once so that no test file instantiates a solver.
#pragma once

#include <cstddef>
#include <functional>

#include <kuhn/options.hpp>
#include <kuhn/solution.hpp>
#include <kuhn/views.hpp>

namespace kuhn::test {

using cost_function = std::function<float(int problem, int row, int col)>;

solution<> solve_floats(const matrix_view<float>& view, const options& given = {},
                        threads pool = threads{});
batch_solution<> solve_floats(const batch_view<float>& view, const options& given = {});
void solve_floats(const matrix_view<float>& view, const outputs& out, workspace scratch,
                  const options& given = {});
void solve_floats(const batch_view<float>& view, const outputs& out, workspace scratch,
                  const options& given = {});
std::size_t float_workspace_bytes(const matrix_view<float>& view, const options& given = {});
batch_solution<> solve_function(const cost_function& cost, int count, int rows, int cols,
                                threads pool);
solution<> solve_clouds(const matrix_view<float>& x, const matrix_view<float>& y);

#if defined(__FLT16_MAX__) && (defined(__x86_64__) || defined(__clang__) || __GNUC__ >= 13)
#define KUHN_TEST_FLOAT16
solution<> solve_floats(const matrix_view<_Float16>& view);
#endif

}  // namespace kuhn::test
