// Defined in floats.cu, so that the float kernels are compiled only once.
#pragma once

#include <kuhn/solution.hpp>
#include <kuhn/views.hpp>

namespace kuhn::test {

/// For `__half` and `__nv_bfloat16`.
template <class T>
solution<> solve_halves(const matrix_view<T, device_memory>& view);

}  // namespace kuhn::test
