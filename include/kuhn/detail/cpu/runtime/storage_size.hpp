// What one thread needs room for, to solve any problem of a batch.
#pragma once

#include <cstddef>
#include <cstdint>

#include <kuhn/detail/core/batch_shape.hpp>
#include <kuhn/detail/cpu/rows/lay_out.hpp>
#include <kuhn/detail/cpu/tuning.hpp>

namespace kuhn::detail::cpu {

struct storage_size {
  std::int32_t rows = 0;
  std::int32_t cols = 0;
  std::size_t copy = 0;
};

template <class Costs>
storage_size size_storage(const Costs& /*costs*/, const batch_shape& shape) {
  const std::int32_t rows = lesser(shape.rows, shape.cols);
  const std::int32_t cols = greater(shape.rows, shape.cols);
  using Line = line_t<typename Costs::value_type>;
  const std::size_t whole = copy_room<Line>(rows, cols, INT64_MAX);
  // Of a padded batch, the smaller problems may fit even if the largest does not.
  const bool is_any_use = shape.is_ragged() || whole * sizeof(Line) <= tuning::computed_copy_bytes;
  return {rows, cols, is_any_use ? copy_room<Line>(rows, cols, tuning::computed_copy_bytes) : 0};
}

/// Of lines whose entries lie `along` apart, the lines themselves `between`.
inline bool is_slow_to_read(std::int64_t along, std::int64_t between) {
  return between != 0 && (along < -1 || along > 1);
}

template <class T>
storage_size size_storage(const stored_costs<T>& costs, const batch_shape& shape) {
  storage_size size;
  const auto include = [&](const extent& place, bool has_either_shape) {
    const stored_matrix<T> matrix = costs.matrix(place);
    const auto oriented = short_side_first(matrix, place);
    const bool rows_are_slow = is_slow_to_read(matrix.col_stride, matrix.row_stride);
    const bool cols_are_slow = is_slow_to_read(matrix.row_stride, matrix.col_stride);
    const bool must_copy = has_either_shape
                               ? rows_are_slow || cols_are_slow
                               : (oriented.is_transposed ? cols_are_slow : rows_are_slow);
    size.rows = greater(size.rows, oriented.rows);
    size.cols = greater(size.cols, oriented.cols);
    size.copy = greater(size.copy,
                        copy_room<line_t<T>>(oriented.rows, oriented.cols,
                                             must_copy ? INT64_MAX : tuning::converted_copy_bytes));
  };
  if (costs.separate == nullptr) {
    include({0, shape.rows, shape.cols, 0, 0, 0, true}, shape.is_ragged());
    return size;
  }
  extent_cursor cursor(shape);
  for (std::int64_t index = 0; index < shape.count; ++index) {
    include(cursor.advance_to(index), false);
  }
  return size;
}

}  // namespace kuhn::detail::cpu
