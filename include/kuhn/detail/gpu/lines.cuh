// How the solver gets at costs: `load(row, cols, costs)` reads a few of one row's at once.
#pragma once

#include <cstdint>
#include <type_traits>

#include <kuhn/detail/gpu/tagged_costs.cuh>
#include <kuhn/detail/gpu/tuning.cuh>
#include <kuhn/detail/problem.hpp>
#include <kuhn/detail/reading.hpp>

namespace kuhn::detail::gpu {

/// Costs in memory, under a first attempt's rules: the caller's own, or a tile.
template <class Line, class Elements>
struct memory_lines {
  using line_type = Line;
  static constexpr int batch = loads_in_flight;

  stored_matrix<unsigned char> bytes;
  std::int32_t tag;
  float sign;
  bool forbids_nan;

  KUHN_DEVICE bool has_contiguous_rows() const {
    return is_across(bytes.row_stride, bytes.col_stride);
  }

  KUHN_DEVICE void load(std::int32_t row, const std::int32_t (&cols)[batch],
                        Line (&costs)[batch]) const {
    Elements::with_pointer(tag, bytes.data + row * bytes.row_stride, [&](const auto* first) {
      const auto* const line = reinterpret_cast<const unsigned char*>(first);
#pragma unroll
      for (int at = 0; at < batch; ++at) {
        const std::int64_t offset = static_cast<std::uint32_t>(cols[at]) * bytes.col_stride;
        costs[at] = widen(*reinterpret_cast<decltype(first)>(line + offset));
      }
    });
#pragma unroll
    for (Line& cost : costs) cost = reading::apply_rules<Line>(cost, sign, forbids_nan);
  }
};

/// Any source under any reading, one cost at a time.
template <class Problem>
struct general_lines {
  using line_type = typename Problem::line_type;
  static constexpr int batch = 1;

  const Problem& source;
  const reading& read;

  KUHN_DEVICE static bool has_contiguous_rows() { return false; }

  KUHN_DEVICE void load(std::int32_t row, const std::int32_t (&cols)[batch],
                        line_type (&costs)[batch]) const {
    // Swapping the indices, not the calls, compiles a dear cost function once.
    const bool flip = source.is_transposed;
    costs[0] = read(source.matrix(flip ? cols[0] : row, flip ? row : cols[0]), row, cols[0]);
  }
};

/// A whole problem as it was read, column by column. An odd stride spreads a row over the banks.
template <class Line>
struct tile {
  Line* data;  ///< Null if there is none.
  std::int32_t stride;

  KUHN_HOST_DEVICE static constexpr std::int32_t stride_for(std::int32_t rows) { return rows | 1; }
  KUHN_HOST_DEVICE static constexpr std::int64_t bytes_for(std::int32_t rows, std::int32_t cols) {
    return std::int64_t{sizeof(Line)} * stride_for(rows) * cols;
  }

  KUHN_DEVICE void store(std::int32_t row, std::int32_t col, Line cost) const {
    if (data != nullptr) data[std::int64_t{col} * stride + row] = cost;
  }
};

/// One attempt's costs, from the quickest place that has them.
template <class Problem>
class line_source {
  using Line = typename Problem::line_type;
  static constexpr bool is_in_memory = is_tagged<decltype(Problem::matrix)>;
  using elements = std::conditional_t<is_in_memory, elements_of<typename Problem::value_type>,
                                      element_types<Line>>;

 public:
  using line_type = Line;

  KUHN_DEVICE line_source(const Problem& costs, const reading& read) : general_{costs, read} {
    if constexpr (is_in_memory) {
      const stored_matrix<unsigned char>& given = costs.matrix.bytes;
      const stored_matrix<unsigned char> flipped{given.data, given.col_stride, given.row_stride};
      memory_ = {costs.is_transposed ? flipped : given, costs.matrix.tag,
                 static_cast<float>(read.factor), read.nan_is_forbidden};
      uses_memory_ = read.kind == reading::stage::as_given;
    }
  }

  /// Once the tile is filled and visible to the team.
  KUHN_DEVICE void switch_to(const tile<Line>& copy) {
    if (copy.data == nullptr) return;
    constexpr std::int64_t size = sizeof(Line);
    memory_ = {
        {reinterpret_cast<unsigned char*>(copy.data), size, size * copy.stride}, 0, 1, false};
    uses_memory_ = true;
  }

  template <class Visitor>
  KUHN_DEVICE void with_lines(Visitor visit) const {
    if (uses_memory_) {
      visit(memory_);
    } else {
      visit(general_);
    }
  }

 private:
  general_lines<Problem> general_;
  memory_lines<Line, elements> memory_{};
  bool uses_memory_ = false;
};

/// Searches read a column for all rows at once, so a square goes whichever way makes its columns
/// contiguous. Under a limit it goes as on the host, so that the same side's duals hold the limit.
template <class Matrix>
KUHN_DEVICE problem<Matrix> orient(const Matrix& matrix, const extent& size, const rules& given) {
  problem<Matrix> costs = short_side_first(matrix, size);
  if constexpr (is_tagged<Matrix>) {
    const stored_matrix<unsigned char>& bytes = matrix.bytes;
    if (size.rows == size.cols) {
      costs.is_transposed = given.limit < infinity ? short_side_first(bytes, size).is_transposed
                                                   : is_across(bytes.row_stride, bytes.col_stride);
    }
  }
  return costs;
}

}  // namespace kuhn::detail::gpu
