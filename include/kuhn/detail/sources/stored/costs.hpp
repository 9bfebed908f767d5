// Costs that lie in memory. Every layout reduces to a pointer and two strides for each problem.
#pragma once

#include <cstddef>
#include <cstdint>

#include <kuhn/detail/core/batch_shape.hpp>
#include <kuhn/detail/core/cost_types.hpp>

namespace kuhn::detail {

template <class T>
struct stored_matrix {
  using value_type = T;
  const T* data;
  std::int64_t row_stride;
  std::int64_t col_stride;

  KUHN_HOST_DEVICE T operator()(std::int32_t row, std::int32_t col) const {
    return data[row * row_stride + col * col_stride];
  }
};

/// Whether lines with the stride `along` cut across memory, their neighbours lying `between` apart.
KUHN_HOST_DEVICE inline bool is_across(std::int64_t along, std::int64_t between) {
  return between != 0 && greater(between, -between) < greater(along, -along);
}

template <class Matrix>
inline constexpr bool is_stored = false;
template <class T>
inline constexpr bool is_stored<stored_matrix<T>> = true;

template <class T>
struct stored_costs {
  static_assert(require_cost<T>());
  using value_type = T;

  stored_matrix<T> first;
  std::int64_t problem_stride = 0;
  /// Each problem's columns start where those of the one before end.
  bool is_joined = false;
  /// If set, every problem has a matrix of its own, in a host array with this stride.
  const stored_matrix<T>* separate = nullptr;
  std::size_t separate_stride_bytes = 0;

  KUHN_HOST_DEVICE stored_matrix<T> matrix(const extent& problem) const {
    if (separate != nullptr) {
      return *reinterpret_cast<const stored_matrix<T>*>(reinterpret_cast<const char*>(separate) +
                                                        problem.index * separate_stride_bytes);
    }
    const std::int64_t offset =
        problem.index * problem_stride + (is_joined ? problem.first_col * first.col_stride : 0);
    return {first.data + offset, first.row_stride, first.col_stride};
  }
};

}  // namespace kuhn::detail
