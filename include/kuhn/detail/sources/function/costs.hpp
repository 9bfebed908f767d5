// The cost source that calls the user's function object.
#pragma once

#include <cstdint>
#include <type_traits>

#include <kuhn/detail/core/batch_shape.hpp>
#include <kuhn/detail/core/cost_types.hpp>

namespace kuhn::detail {

#if defined(__NVCC__) && defined(__CUDACC_EXTENDED_LAMBDA__) && __CUDACC_VER_MAJOR__ >= 12
// Host code sees a `__device__` lambda as a placeholder that cannot be called as const, and whose
// result has the right type only if the lambda declares it.
template <class Function>
using called_as_t =
    std::conditional_t<__nv_is_extended_device_lambda_with_preserved_return_type(Function),
                       Function&, const Function&>;
#else
template <class Function>
using called_as_t = const Function&;
#endif

template <class Function, class... Indices>
struct cost_result : std::invoke_result<called_as_t<Function>, Indices...> {
  static_assert(std::is_invocable_v<called_as_t<Function>, Indices...>,
                "kuhn: a cost function takes (row, col), or (problem, row, col) in a batch. It "
                "must be const, not mutable, and a __device__ lambda must declare its return type");
};

template <class Function, bool IsBatch>
struct function_costs {
  using index = std::int32_t;
  using value_type =
      std::decay_t<typename std::conditional_t<IsBatch, cost_result<Function, index, index, index>,
                                               cost_result<Function, index, index>>::type>;
  static_assert(require_cost<value_type>());

  struct function_matrix {
    using value_type = typename function_costs::value_type;
    const Function* function;
    index problem;

    KUHN_EITHER_SIDE
    KUHN_HOST_DEVICE KUHN_INLINE value_type operator()(index row, index col) const {
      if constexpr (IsBatch) {
        return (*function)(problem, row, col);
      } else {
        return (*function)(row, col);
      }
    }
  };

  Function function;

  KUHN_HOST_DEVICE function_matrix matrix(const extent& problem) const {
    return {&function, static_cast<index>(problem.index)};
  }
};

}  // namespace kuhn::detail
