// Reads a run of neighbouring costs from any matrix into floats or doubles.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <kuhn/detail/core/cost_transform.hpp>
#include <kuhn/detail/core/problem.hpp>
#include <kuhn/detail/cpu/simd/isa.hpp>

namespace kuhn::detail::cpu {

template <class Line, class Function>
KUHN_INLINE void update(Line* __restrict values, std::int32_t at, const Function& function) {
  if constexpr (std::is_invocable_v<Function, std::int32_t>) {
    values[at] = function(at);
  } else {
    values[at] = function(at, values[at]);
  }
}

template <class Line, class Function>
KUHN_INLINE void tabulate_in_blocks(Line* __restrict values, std::int32_t count,
                                    Function function) {
  // g++ -O2 vectorises only loops of a known length.
  constexpr std::int32_t block = 32;
  std::int32_t start = 0;
  for (; start + block <= count; start += block) {
    for (std::int32_t at = 0; at < block; ++at) update(values, start + at, function);
  }
  KUHN_NO_UNROLL
  for (; start < count; ++start) update(values, start, function);
}

#if defined(KUHN_X86)
// Without FMA, so that a caller's function is not contracted here and left alone elsewhere.
template <class Line, class Function>
__attribute__((target("avx2"), flatten)) void tabulate_with_avx2(Line* __restrict values,
                                                                 std::int32_t count,
                                                                 Function function) {
  tabulate_in_blocks(values, count, function);
}
#endif

template <class Line, class Function>
KUHN_FALLBACK void tabulate_plainly(Line* __restrict values, std::int32_t count,
                                    Function function) {
  tabulate_in_blocks(values, count, function);
}

/// values[k] = function(k), or function(k, values[k]); vectorised if the compiler can.
template <class Line, class Function>
void tabulate(Line* values, std::int32_t count, Function function) {
#if defined(KUHN_X86)
  if (active_isa() >= isa::avx2) return tabulate_with_avx2(values, count, function);
#endif
  tabulate_plainly(values, count, function);
}

/// `count` entries from (row, col) on: down a column or along a row, as the caller sees the matrix.
struct span {
  std::int32_t row;
  std::int32_t col;
  std::int32_t count;
  bool is_down;
};

/// values[k] = convert(cost k, k)
template <class Matrix, class Line, class Convert>
void map_span(const Matrix& matrix, span part, Line* values, Convert convert) {
  if (part.is_down) {
    tabulate(values, part.count,
             [=](std::int32_t at) { return convert(matrix(part.row + at, part.col), at); });
  } else {
    tabulate(values, part.count,
             [=](std::int32_t at) { return convert(matrix(part.row, part.col + at), at); });
  }
}

template <class T, class Line, class Convert>
void map_span(const stored_matrix<T>& matrix, span part, Line* values, Convert convert) {
  const T* const first = matrix.data + part.row * matrix.row_stride + part.col * matrix.col_stride;
  const std::int64_t stride = part.is_down ? matrix.row_stride : matrix.col_stride;
  if (stride == 1) {
    tabulate(values, part.count, [=](std::int32_t at) { return convert(first[at], at); });
  } else {
    tabulate(values, part.count, [=](std::int32_t at) { return convert(first[at * stride], at); });
  }
}

/// A cost source with a quicker way overloads this for its matrix, in its own namespace.
template <class Matrix, class Line>
void read_span(const Matrix& matrix, span part, Line* values) {
  map_span(matrix, part, values, [](const auto& cost, std::int32_t /*at*/) { return widen(cost); });
}

/// `count` runs side by side. A source whose lines are quicker together overloads this instead.
template <class Matrix, class Line>
void read_spans(const Matrix& matrix, span first, std::int32_t count, Line* values,
                std::int64_t stride) {
  for (std::int32_t at = 0; at < count; ++at) {
    read_span(matrix, first, values + at * stride);
    ++(first.is_down ? first.col : first.row);
  }
}

/// Runs that follow one another, in the matrix and in `values`, are read as one.
template <class T, class Line>
void read_spans(const stored_matrix<T>& matrix, span first, std::int32_t count, Line* values,
                std::int64_t stride) {
  const std::int64_t along = first.is_down ? matrix.row_stride : matrix.col_stride;
  const std::int64_t between = first.is_down ? matrix.col_stride : matrix.row_stride;
  if (stride == first.count && between == along * stride) first.count *= std::exchange(count, 1);
  read_spans<stored_matrix<T>, Line>(matrix, first, count, values, stride);
}

/// In place.
template <class Line>
void apply_transform(const cost_transform& read, Line* values, std::int32_t count) {
  const auto factor = static_cast<Line>(read.factor);
  tabulate(values, count,
           [factor, forbids = read.nan_is_forbidden](std::int32_t /*at*/, Line cost) {
             return cost_transform::apply_rules(cost, factor, forbids);
           });
}

}  // namespace kuhn::detail::cpu
