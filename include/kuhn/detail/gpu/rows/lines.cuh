// How the solver gets at costs: `load(row, cols, costs)` reads several of one row's at once.
#pragma once

#include <cstdint>
#include <type_traits>

#include <kuhn/detail/core/cost_transform.hpp>
#include <kuhn/detail/core/problem.hpp>
#include <kuhn/detail/sources/stored/tagged_costs.cuh>

namespace kuhn::detail::gpu {

/// Left to itself, nvcc widens both factors first, which takes twice the instructions.
KUHN_DEVICE const unsigned char* advance(const unsigned char* start, std::int32_t steps,
                                         std::int32_t stride) {
#ifdef __CUDA_ARCH__
  asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(start) : "r"(steps), "r"(stride));
  return start;
#else
  return start + std::int64_t{steps} * stride;
#endif
}

/// Costs in memory, under a first attempt's rules.
template <class Line, class Elements>
struct memory_lines {
  using line_type = Line;
  static constexpr bool has_batches = true;

  const unsigned char* data;
  std::int64_t row_stride;
  std::int32_t col_stride;
  std::int32_t tag;
  float sign;
  bool forbids_nan;

  KUHN_DEVICE bool has_contiguous_rows() const { return is_across(row_stride, col_stride); }

  template <int Count>
  KUHN_DEVICE void load(std::int32_t row, const std::int32_t (&cols)[Count],
                        Line (&costs)[Count]) const {
    const unsigned char* const line = data + row * row_stride;
    Elements::with_pointer(tag, line, [&](const auto* typed) {
#pragma unroll
      for (int at = 0; at < Count; ++at) {
        // By value, or nvcc reads a 16-bit float byte by byte.
        const auto element =
            *reinterpret_cast<decltype(typed)>(advance(line, cols[at], col_stride));
        costs[at] = widen(element);
      }
    });
#pragma unroll
    for (Line& cost : costs) cost = cost_transform::apply_rules<Line>(cost, sign, forbids_nan);
  }
};

/// Any source under any reading, one cost at a time.
template <class Problem>
struct general_lines {
  using line_type = typename Problem::line_type;
  static constexpr bool has_batches = false;

  Problem source;
  const cost_transform& read;
  bool is_turned;

  KUHN_DEVICE static bool has_contiguous_rows() { return false; }

  KUHN_DEVICE void load(std::int32_t row, const std::int32_t (&cols)[1],
                        line_type (&costs)[1]) const {
    // Swapping the indices, not the calls, compiles a dear cost function once.
    const std::int32_t own_row = is_turned ? cols[0] : row;
    const std::int32_t own_col = is_turned ? row : cols[0];
    const bool flip = source.is_transposed;
    costs[0] =
        read(source.matrix(flip ? own_col : own_row, flip ? own_row : own_col), own_row, own_col);
  }
};

/// A whole problem as it was read, column by column, in under 2 GB. An odd stride spreads a row
/// over the banks of shared memory.
template <class Line>
struct tile {
  using line_type = Line;
  static constexpr bool has_batches = true;

  Line* data;
  std::int32_t stride;  ///< 0 if there is no tile.

  KUHN_HOST_DEVICE static constexpr std::int32_t stride_for(std::int32_t rows) { return rows | 1; }
  KUHN_HOST_DEVICE static constexpr std::int64_t bytes_for(std::int32_t rows, std::int32_t cols) {
    return std::int64_t{sizeof(Line)} * stride_for(rows) * cols;
  }

  KUHN_DEVICE bool exists() const { return stride != 0; }
  KUHN_DEVICE static bool has_contiguous_rows() { return false; }
  KUHN_DEVICE Line& at(std::int32_t row, std::int32_t col) const {
    return data[col * stride + row];
  }

  template <int Count>
  KUHN_DEVICE void load(std::int32_t row, const std::int32_t (&cols)[Count],
                        Line (&costs)[Count]) const {
#pragma unroll
    for (int step = 0; step < Count; ++step) costs[step] = at(row, cols[step]);
  }

  template <class Visitor>
  KUHN_DEVICE void with_lines(Visitor visit) const {
    visit(*this);
  }
};

/// One attempt's costs, from the quickest place that has them.
template <class Problem>
class line_source {
  static constexpr bool is_in_memory = is_tagged<decltype(Problem::matrix)>;

 public:
  using line_type = typename Problem::line_type;

  KUHN_DEVICE line_source(const Problem& costs, const cost_transform& read)
      : costs_(costs), read_(read) {
    if constexpr (is_in_memory) {
      const stored_matrix<unsigned char>& bytes = costs.matrix.bytes;
      const std::int64_t along = costs.is_transposed ? bytes.row_stride : bytes.col_stride;
      memory_ = {bytes.data,
                 costs.is_transposed ? bytes.col_stride : bytes.row_stride,
                 static_cast<std::int32_t>(along),
                 costs.matrix.tag,
                 ieee::from_double<float>(read.factor),
                 read.nan_is_forbidden};
      uses_memory_ = read.kind == cost_transform::stage::as_given && memory_.col_stride == along;
    }
  }

  KUHN_DEVICE bool has_contiguous_rows() const {
    return uses_memory_ && !is_across(memory_.col_stride, memory_.row_stride);
  }

  /// Goes on from a copy of under 2 GB, which a barrier must make visible before it is read.
  KUHN_DEVICE void switch_to(const line_type* copy, std::int32_t row_stride,
                             std::int32_t col_stride) {
    constexpr std::int32_t size = sizeof(line_type);
    memory_ = {reinterpret_cast<const unsigned char*>(copy),
               std::int64_t{size} * row_stride,
               size * col_stride,
               0,
               1,
               false};
    uses_memory_ = true;
  }

  /// Swaps rows and columns, once.
  KUHN_DEVICE void turn() {
    const std::int64_t along = memory_.row_stride;
    memory_.row_stride = memory_.col_stride;
    memory_.col_stride = static_cast<std::int32_t>(along);
    uses_memory_ = uses_memory_ && memory_.col_stride == along;
    is_turned_ = true;
  }

  /// From the source itself.
  KUHN_DEVICE line_type at(std::int32_t row, std::int32_t col) const {
    line_type cost[1];
    general_lines<Problem>{costs_, read_, is_turned_}.load(row, {col}, cost);
    return cost[0];
  }

  template <class Visitor>
  KUHN_DEVICE void with_lines(Visitor visit) const {
    if (uses_memory_) {
      visit(memory_);
    } else {
      visit(general_lines<Problem>{costs_, read_, is_turned_});
    }
  }

 private:
  using elements = std::conditional_t<is_in_memory, elements_of<typename Problem::value_type>,
                                      element_types<line_type>>;

  const Problem& costs_;
  const cost_transform& read_;
  memory_lines<line_type, elements> memory_{};
  bool uses_memory_ = false;
  bool is_turned_ = false;
};

/// Searches read a column for all rows at once, so a square goes whichever way makes its columns
/// contiguous. Under a limit it goes as on the host, so that the same side's duals hold the limit.
/// So it does for a multi-block group, which reads whole rows.
template <class Matrix>
KUHN_DEVICE problem<Matrix> orient(const Matrix& matrix, const extent& size, bool goes_as_on_host) {
  problem<Matrix> costs = short_side_first(matrix, size);
  if constexpr (is_tagged<Matrix>) {
    const stored_matrix<unsigned char>& bytes = matrix.bytes;
    if (size.rows == size.cols) {
      costs.is_transposed = goes_as_on_host ? short_side_first(bytes, size).is_transposed
                                            : is_across(bytes.row_stride, bytes.col_stride);
    }
  }
  return costs;
}

}  // namespace kuhn::detail::gpu
