// Turns a problem into lines: read in place, copied once, or computed when they are wanted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <kuhn/detail/core/cost_transform.hpp>
#include <kuhn/detail/core/problem.hpp>
#include <kuhn/detail/cpu/rows/line_source.hpp>
#include <kuhn/detail/cpu/rows/residual_spans.hpp>
#include <kuhn/detail/cpu/rows/spans.hpp>
#include <kuhn/detail/cpu/runtime/progress.hpp>
#include <kuhn/detail/cpu/runtime/thread_pool.hpp>
#include <kuhn/detail/cpu/simd/lanes.hpp>
#include <kuhn/detail/cpu/tuning.hpp>

#define KUHN_ISA_BODY <kuhn/detail/cpu/simd/transpose.inl>
#include <kuhn/detail/cpu/simd/each_isa.inl>

namespace kuhn::detail::cpu {

template <class Problem>
class line_maker final : public line_source<typename Problem::line_type> {
  using T = typename Problem::value_type;
  using Line = typename Problem::line_type;

 public:
  line_maker(const Problem& costs, const cost_transform& read, Line* room, std::size_t room_size,
             thread_pool& pool, work_meter& meter)
      : costs_(costs), read_(read), room_(room), pool_(pool), meter_(meter) {
    if constexpr (is_native) {
      if (read_.is_identity() && stride_along() == 1) {
        this->stored_ = {costs_.matrix.data, stride_between()};
        return;
      }
    }
    const auto size = static_cast<std::size_t>(costs_.rows * copy_stride(costs_.cols));
    if (size > room_size) return;
    this->is_across_ = is_read_by_columns();
    this->fetches_left_ = affordable_fetches(size * sizeof(Line));
    if (!this->is_copy_pending()) this->stored_ = copy();
  }

  std::int32_t find_free(const dual_state& state, std::int32_t row, std::int32_t col,
                         Line cost) const override {
    if constexpr (is_in_memory) {
      for (std::int32_t at = col; at < costs_.cols; ++at) {
        if (state.is_free(at) && read_(costs_(row, at), row, at) == cost) return at;
      }
    }
    return col;
  }

  KUHN_NOINLINE spans_of<Line> columns(tile part, Line* staged) const override {
    if constexpr (is_native) {
      if (read_.is_identity() && stride_between() == 1) {
        return {costs_.matrix.data + part.col * stride_along() + part.row, stride_along()};
      }
    }
    read({part.row, part.col, part.rows, true}, part.cols, staged, part.rows);
    return {staged, part.rows};
  }

  /// In the order of memory. It needs no room for a copy, but `buffer` has room for a line.
  KUHN_COLD slack_bounds slack_pass(Line* buffer) const {
    slack_bounds seen;
    const bool by_columns = is_read_by_columns();
    const std::int32_t length = by_columns ? costs_.rows : costs_.cols;
    for (std::int32_t line = 0; line < (by_columns ? costs_.cols : costs_.rows); ++line) {
      subtract_duals({by_columns ? 0 : line, by_columns ? line : 0, length, by_columns}, buffer,
                     true, seen);
      meter_.spend(length);
    }
    return seen;
  }

 private:
  static constexpr bool is_in_memory = is_stored<decltype(Problem::matrix)>;
  /// The 64-bit integers whose `widening_error` is kept at a time.
  static constexpr std::int32_t wide_chunk = 256;
  static constexpr bool is_native = is_in_memory && std::is_same_v<T, Line>;

  /// The lines that may be fetched singly before a copy is made, or -1 to make it at once. Of rows
  /// that choose at random, about rows / cols are wanted again.
  std::int32_t affordable_fetches(std::size_t copy_bytes) const {
    const std::int32_t rows = costs_.rows;
    if (!is_in_memory) return -1;
    const bool is_cached = copy_bytes <= tuning::cached_bytes;
    if (!this->is_across_) {
      // Here the first pass fetches every line too.
      return !is_cached && rows < costs_.cols * tuning::near_square ? rows + rows / 2 : -1;
    }
    if (is_cached) return rows / 2 + 1;
    return rows * tuning::fetch_cost <= costs_.cols ? rows / tuning::fetch_cost + 1 : -1;
  }

  const Line* compute(std::int32_t row, Line* buffer) const override {
    read({row, 0, costs_.cols, false}, 1, buffer, costs_.cols);
    return buffer;
  }

  Line compute_one(std::int32_t row, std::int32_t col) const override {
    Line cost;
    read({row, col, 1, false}, 1, &cost, 1);
    return cost;
  }

  KUHN_NOINLINE spans_of<Line> copy() override {
    const std::int64_t stride = copy_stride(costs_.cols);
    const bool by_columns = is_read_by_columns();
    const std::int32_t length = by_columns ? costs_.rows : costs_.cols;
    const std::int32_t count = by_columns ? costs_.cols : costs_.rows;
    const auto part = round_up<std::int64_t>(divide_up<std::int64_t>(tuning::task_costs, length),
                                             by_columns ? tile::band : 1);
    const auto copy_part = [&](std::int64_t index, int member) {
      const auto first = static_cast<std::int32_t>(index * part);
      const auto last = static_cast<std::int32_t>(lesser<std::int64_t>(first + part, count));
      if (by_columns) {
        copy_columns(first, last, stride);
      } else {
        read({first, 0, costs_.cols, false}, last - first, room_ + first * stride, stride);
      }
      if (member == 0) meter_.keep_alive(std::int64_t{last - first} * length);
    };
    pool_.for_each(divide_up<std::int64_t>(count, part), copy_part);
    return {room_, stride};
  }

  std::int64_t stride_along() const {
    return costs_.is_transposed ? costs_.matrix.row_stride : costs_.matrix.col_stride;
  }
  std::int64_t stride_between() const {
    return costs_.is_transposed ? costs_.matrix.col_stride : costs_.matrix.row_stride;
  }
  bool is_read_by_columns() const {
    if constexpr (is_in_memory) {
      return is_across(stride_along(), stride_between());
    } else {
      return false;
    }
  }

  span as_stored(span part) const {
    return costs_.is_transposed ? span{part.col, part.row, part.count, !part.is_down} : part;
  }

  /// `count` runs side by side, from `first` on, in the problem's orientation.
  KUHN_NOINLINE void read(span first, std::int32_t count, Line* values, std::int64_t stride) const {
    if (most_levels<T> > 0 && read_.kind == cost_transform::stage::residual) {
      slack_bounds unused;
      for (std::int32_t at = 0; at < count; ++at, ++(first.is_down ? first.col : first.row)) {
        subtract_duals(first, values + at * stride, false, unused);
      }
      return;
    }
    read_spans(costs_.matrix, as_stored(first), count, values, stride);
    if (read_.is_identity()) return;
    const std::int32_t together = stride == first.count && first.is_down ? count : 1;
    for (std::int32_t at = 0; at < count; at += together) {
      apply_transform(read_, values + at * stride, first.count * together);
    }
  }

  /// Writes a span's residuals to `line` or, if `is_survey`, only adds its slacks to `seen`.
  KUHN_NOINLINE void subtract_duals(span whole, Line* line, bool is_survey,
                                    slack_bounds& seen) const {
    const Line* const values = widened(as_stored(whole), line);
    const std::int32_t chunk = is_wide_integer<T> ? wide_chunk : whole.count;
    [[maybe_unused]] double errors[wide_chunk];
    for (std::int32_t start = 0; start < whole.count; start += chunk) {
      widened_span<Line> costs{whole, values + start, is_wide_integer<T> ? errors : nullptr};
      (whole.is_down ? costs.part.row : costs.part.col) += start;
      costs.part.count = lesser(whole.count - start, chunk);
      if constexpr (is_wide_integer<T>) {
        map_span(costs_.matrix, as_stored(costs.part), errors,
                 [](T cost, std::int32_t /*at*/) { return widening_error(cost); });
      }
      Line* const to = is_survey ? nullptr : line + start;
      const std::int32_t done =
          KUHN_FOR_ACTIVE_ISA(read_residuals<Line>)(*read_.residuals, costs, 0, to, seen);
      scalar::read_residuals(*read_.residuals, costs, done, to, seen);
    }
  }

  /// The costs with no transform, in place or in `staged`.
  const Line* widened(span stored, Line* staged) const {
    if constexpr (is_native) {
      const stored_matrix<T>& matrix = costs_.matrix;
      if ((stored.is_down ? matrix.row_stride : matrix.col_stride) == 1)
        return matrix.data + stored.row * matrix.row_stride + stored.col * matrix.col_stride;
    }
    read_spans(costs_.matrix, stored, 1, staged, stored.count);
    return staged;
  }

  void copy_columns(std::int32_t first, std::int32_t last, std::int64_t stride) {
    const auto transpose = KUHN_FOR_ACTIVE_ISA(transpose<Line>);
    this->read_tiles(costs_.rows, first, last, [&](tile part, spans_of<Line> from) {
      transpose(from.first, from.stride, part.rows, part.cols, room_ + part.row * stride + part.col,
                stride);
    });
  }

  const Problem& costs_;
  const cost_transform& read_;
  Line* room_;
  thread_pool& pool_;
  work_meter& meter_;
};

}  // namespace kuhn::detail::cpu
