// Turns a problem into lines: read in place, copied once, or computed when they are wanted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <kuhn/detail/cpu/crew.hpp>
#include <kuhn/detail/cpu/lanes.hpp>
#include <kuhn/detail/cpu/line_source.hpp>
#include <kuhn/detail/cpu/progress.hpp>
#include <kuhn/detail/cpu/runs.hpp>
#include <kuhn/detail/cpu/tuning.hpp>
#include <kuhn/detail/problem.hpp>
#include <kuhn/detail/reading.hpp>

#define KUHN_ISA_BODY <kuhn/detail/cpu/transpose.inl>
#include <kuhn/detail/cpu/each_isa.inl>

namespace kuhn::detail::cpu {

/// Lines start on a cache line, and never a power of two apart, where they would share cache sets.
constexpr std::int64_t copy_stride(std::int64_t cols) {
  const std::int64_t stride = round_up<std::int64_t>(cols, 16);
  return stride % 256 == 0 ? stride + 16 : stride;
}

/// The values to set aside for copying any problem of up to `rows` lines of `cols`.
template <class Line>
std::size_t copy_room(std::int64_t rows, std::int64_t cols, std::int64_t most_bytes) {
  const std::int64_t whole = rows * (round_up<std::int64_t>(cols, 16) + 16);
  return lesser<std::int64_t>(whole, most_bytes / static_cast<std::int64_t>(sizeof(Line)));
}

template <class Problem>
class line_maker {
  using T = typename Problem::value_type;
  using Line = typename Problem::line_type;

 public:
  line_maker(const Problem& costs, const reading& read) : costs_(costs), read_(read) {}

  /// The result refers to this object.
  line_source<Line> lay_out(Line* copy, std::size_t room, crew& team, work_meter& meter) const {
    if constexpr (is_native) {
      if (read_.is_identity() && stride_along() == 1) return {costs_.matrix.data, stride_between()};
    }
    const std::int64_t stride = copy_stride(costs_.cols);
    if (static_cast<std::size_t>(costs_.rows * stride) > room) return {nullptr, 0, &compute, this};

    const bool by_columns = is_read_by_columns();
    const std::int32_t length = by_columns ? costs_.rows : costs_.cols;
    const std::int32_t count = by_columns ? costs_.cols : costs_.rows;
    const auto part = round_up<std::int64_t>(divide_up<std::int64_t>(tuning::task_costs, length),
                                             by_columns ? band : 1);
    const auto copy_part = [&](std::int64_t index, int member) {
      const auto first = static_cast<std::int32_t>(index * part);
      const auto last = static_cast<std::int32_t>(lesser<std::int64_t>(first + part, count));
      if (by_columns) {
        copy_columns(first, last, copy, stride);
      } else {
        read({first, 0, costs_.cols, false}, last - first, copy + first * stride, stride);
      }
      if (member == 0) meter.keep_alive(std::int64_t{last - first} * length);
    };
    team.for_each(divide_up<std::int64_t>(count, part), copy_part, [] {});
    return {copy, stride};
  }

 private:
  static constexpr bool is_in_memory = is_stored<decltype(Problem::matrix)>;
  static constexpr bool is_native = is_in_memory && std::is_same_v<T, Line>;
  static constexpr std::int32_t band = 16;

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

  run as_stored(run part) const {
    return costs_.is_transposed ? run{part.col, part.row, part.count, !part.is_down} : part;
  }

  /// `count` runs side by side, from `first` on, in the problem's orientation.
  void read(run first, std::int32_t count, Line* values, std::int64_t stride) const {
    if constexpr (is_wide_integer<T>) {
      if (read_.kind == reading::stage::residual) {
        for (std::int32_t at = 0; at < count; ++at, ++(first.is_down ? first.col : first.row)) {
          read_residuals(first, values + at * stride);
        }
        return;
      }
    }
    read_runs(costs_.matrix, as_stored(first), count, values, stride);
    for (std::int32_t at = 0; at < count && !read_.is_identity(); ++at) {
      apply_reading(read_, values + at * stride, first.count);
    }
  }

  void read_residuals(run part, Line* values) const {
    const double* const u = read_.base_u + part.row;
    const double* const v = read_.base_v + part.col;
    if (part.is_down) {
      map_run(costs_.matrix, as_stored(part), values,
              [read = read_, u, v = *v](T cost, std::int32_t at) {
                return read.residual(split(cost), u[at], v);
              });
    } else {
      map_run(costs_.matrix, as_stored(part), values,
              [read = read_, u = *u, v](T cost, std::int32_t at) {
                return read.residual(split(cost), u, v[at]);
              });
    }
  }

  static void compute(const void* context, std::int32_t row, Line* line) {
    const auto& self = *static_cast<const line_maker*>(context);
    self.read({row, 0, self.costs_.cols, false}, 1, line, 0);
  }

  void copy_columns(std::int32_t first, std::int32_t last, Line* copy, std::int64_t stride) const {
    const auto transpose = KUHN_FOR_ACTIVE_ISA(transpose<Line>);
    if constexpr (is_native) {
      if (read_.is_identity() && stride_between() == 1) {
        return transpose(costs_.matrix.data + first * stride_along(), stride_along(), costs_.rows,
                         last - first, copy + first, stride);
      }
    }
    constexpr std::int32_t most_rows = 256;
    alignas(64) Line staged[band * most_rows];
    for (std::int32_t col = first; col < last; col += band) {
      const std::int32_t cols = lesser(band, last - col);
      for (std::int32_t row = 0; row < costs_.rows; row += most_rows) {
        const std::int32_t rows = lesser(most_rows, costs_.rows - row);
        read({row, col, rows, true}, cols, staged, rows);
        transpose(staged, rows, rows, cols, copy + row * stride + col, stride);
      }
    }
  }

  const Problem& costs_;
  const reading& read_;
};

}  // namespace kuhn::detail::cpu
