// Costs computed on demand by the caller's function object.
#pragma once

#include <cstdint>
#include <utility>

#include <kuhn/basic_view.hpp>
#include <kuhn/detail/sources/function/costs.hpp>

namespace kuhn {
namespace detail {

template <bool IsBatch, class Function>
basic_view<function_costs<Function, IsBatch>, host_memory, IsBatch> make_function_view(
    Function function, const batch_shape& shape) {
  return {{std::move(function)}, shape};
}

template <bool IsBatch, class Function>
basic_view<function_costs<Function, IsBatch>, device_memory, IsBatch> make_function_view(
    device_side<Function> function, const batch_shape& shape) {
  return {{std::move(function.value)}, shape};
}

}  // namespace detail

/// One problem whose costs are `cost(row, col)`. Pass `on_device(cost)` to solve on the GPU.
///
/// The function is copied. It may be called many times for one pair, from several threads at once,
/// and must give the same value each time.
template <class Function>
auto function_view(Function cost, std::int64_t rows, std::int64_t cols) {
  return detail::make_function_view<false>(std::move(cost), detail::make_shape(1, rows, cols));
}

/// A batch whose costs are `cost(problem, row, col)`.
template <class Function>
auto function_view(Function cost, std::int64_t count, std::int64_t rows, std::int64_t cols) {
  return detail::make_function_view<true>(std::move(cost), detail::make_shape(count, rows, cols));
}

}  // namespace kuhn
