// How the solver gets at costs. A source of lines has:
//
//   at(row, col)        one cost
//   with_lines(visit)   calls `visit` with the quickest reader that it has, whose
//                       `load(row, cols, costs)` asks for a `batch` of one row's costs at once
//
// An invalid cost reads as minus infinity, and so becomes its row's best.
#pragma once

#include <cstdint>
#include <type_traits>

#include <kuhn/detail/core/cost_transform.hpp>
#include <kuhn/detail/core/problem.hpp>
#include <kuhn/detail/gpu/rows/chunk.cuh>
#include <kuhn/detail/gpu/tuning.cuh>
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

template <class Line>
KUHN_DEVICE Line without_nan(Line cost) {
  return ieee::max(cost, static_cast<Line>(-infinity));
}

/// What an invalid cost reads as.
KUHN_DEVICE float invalid_cost_for(const cost_transform& read) {
  return static_cast<float>(read.nan_is_forbidden ? infinity : -infinity);
}

/// A first attempt's rules, in three instructions.
template <class Line>
KUHN_DEVICE Line signed_cost(Line cost, float sign, float invalid) {
  cost = ieee::multiply<Line>(cost, sign);
  return is_valid_cost(cost) ? cost : invalid;
}

/// Costs in memory, under a first attempt's rules.
template <class Line, class Elements>
struct memory_lines {
  using line_type = Line;
  static constexpr int batch = loaded_bytes / sizeof(Line);
  static constexpr int copy_batch = copied_bytes / sizeof(Line);

  const unsigned char* data;
  std::int64_t row_stride;
  std::int32_t col_stride;
  std::int32_t tag;
  float sign;
  float invalid;

  KUHN_DEVICE bool has_contiguous_rows() const { return is_across(row_stride, col_stride); }
  /// Enough threads to a contiguous row that their chunks fill 32-byte sectors.
  KUHN_DEVICE std::int32_t coalescing_shift() const { return has_contiguous_rows() ? 2 : 0; }
  KUHN_DEVICE const memory_lines& prepare(std::int32_t /*row*/) const { return *this; }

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
    for (Line& cost : costs) cost = signed_cost(cost, sign, invalid);
  }
};

/// Any source under any transform.
template <class Problem>
struct general_lines {
  using line_type = typename Problem::line_type;
  static constexpr int batch = chunk_length;

  const Problem& source;
  const cost_transform& read;

  KUHN_DEVICE static std::int32_t coalescing_shift() { return 0; }

  KUHN_DEVICE line_type at(std::int32_t row, std::int32_t col) const {
    line_type cost[1];
    load(row, {col}, cost);
    return cost[0];
  }

  template <int Count>
  KUHN_DEVICE void load(std::int32_t row, const std::int32_t (&cols)[Count],
                        line_type (&costs)[Count]) const {
    // Swapping the indices, not the calls, compiles a dear cost function once.
    const bool flip = source.is_transposed;
    typename Problem::value_type given[Count];
#pragma unroll
    for (int step = 0; step < Count; ++step) {
      given[step] = source.matrix(flip ? cols[step] : row, flip ? row : cols[step]);
    }
#pragma unroll
    for (int step = 0; step < Count; ++step) {
      costs[step] = without_nan(read(given[step], row, cols[step]));
    }
  }

  template <class Visitor>
  KUHN_DEVICE void with_lines(Visitor visit) const {
    visit(*this);
  }
};

/// A problem and its attempt's transform, in memory that all of a group can read.
template <class Problem>
struct transformed_problem {
  Problem costs;
  cost_transform read;
};

/// The same as `general_lines` through a call, so that the rare case adds little code to each
/// stage.
template <class Problem>
struct called_lines {
  using line_type = typename Problem::line_type;
  static constexpr int batch = chunk_length;
  static constexpr int copy_batch = chunk_length;

  const transformed_problem<Problem>* source;

  KUHN_DEVICE static bool has_contiguous_rows() { return false; }
  KUHN_DEVICE const called_lines& prepare(std::int32_t /*row*/) const { return *this; }
  KUHN_DEVICE static std::int32_t coalescing_shift() { return 0; }

  __device__ __noinline__ static line_type call(const transformed_problem<Problem>* source,
                                                std::int32_t row, std::int32_t col) {
    return general_lines<Problem>{source->costs, source->read}.at(row, col);
  }
  template <int Count>
  KUHN_DEVICE void load(std::int32_t row, const std::int32_t (&cols)[Count],
                        line_type (&costs)[Count]) const {
#pragma unroll
    for (int step = 0; step < Count; ++step) {
      costs[step] = call(source, row, cols[step]);
    }
  }
};

/// One attempt's costs, from memory if it has them and otherwise from their source.
template <class Problem>
class line_source {
  static constexpr bool is_in_memory = is_tagged<decltype(Problem::matrix)>;

 public:
  using line_type = typename Problem::line_type;

  /// The whole group calls this. If the costs are not in memory, it keeps `read` in `kept`.
  template <class Group>
  KUHN_DEVICE line_source(Group& group, transformed_problem<Problem>& kept,
                          const cost_transform& read)
      : called_{&kept} {
    [[maybe_unused]] const Problem& costs = kept.costs;
    if constexpr (is_in_memory) {
      const stored_matrix<unsigned char>& bytes = costs.matrix.bytes;
      const std::int64_t along = costs.is_transposed ? bytes.row_stride : bytes.col_stride;
      memory_ = {bytes.data,
                 costs.is_transposed ? bytes.col_stride : bytes.row_stride,
                 static_cast<std::int32_t>(along),
                 costs.matrix.tag,
                 read.factor_as<float>(),
                 invalid_cost_for(read)};
      uses_memory_ = read.kind == cost_transform::stage::as_given && memory_.col_stride == along;
    }
    if (uses_memory_) return;
    if (group.rank() == 0) kept.read = read;
    group.sync();
  }

  KUHN_DEVICE bool has_contiguous_rows() const {
    return uses_memory_ && !is_across(memory_.col_stride, memory_.row_stride);
  }

  /// Goes on from a copy of under 2 GB, which a barrier must make visible before it is read.
  KUHN_DEVICE void switch_to(const line_type* copy, std::int32_t row_stride) {
    constexpr std::int32_t size = sizeof(line_type);
    memory_ = {reinterpret_cast<const unsigned char*>(copy),
               std::int64_t{size} * row_stride,
               size,
               0,
               1,
               static_cast<float>(-infinity)};
    uses_memory_ = true;
  }

  KUHN_DEVICE line_type at(std::int32_t row, std::int32_t col) const {
    line_type cost[1];
    with_lines([&](const auto& lines) { lines.load(row, {col}, cost); });
    return cost[0];
  }

  template <class Visitor>
  KUHN_DEVICE void with_lines(Visitor visit) const {
    if (uses_memory_) {
      visit(memory_);
    } else {
      visit(called_);
    }
  }

 private:
  using elements = std::conditional_t<is_in_memory, elements_of<typename Problem::value_type>,
                                      element_types<line_type>>;

  called_lines<Problem> called_;
  memory_lines<line_type, elements> memory_{};
  bool uses_memory_ = false;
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
