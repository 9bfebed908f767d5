// All that a host solver knows of the costs: contiguous lines of float or double, to be minimised.
#pragma once

#include <cstdint>

#include <kuhn/detail/numbers.hpp>

namespace kuhn::detail::cpu {

template <class Line>
struct runs_of {
  const Line* first = nullptr;
  std::int64_t stride = 0;
};

/// Some rows of some columns, few enough to be converted within the nearest cache.
struct piece {
  static constexpr std::int32_t most_costs = 4096;
  static constexpr std::int32_t most_rows = 256;
  /// Pieces start on multiples of this column, and so fill whole cache lines of a copy.
  static constexpr std::int32_t band = most_costs / most_rows;

  std::int32_t row;
  std::int32_t col;
  std::int32_t rows;
  std::int32_t cols;
};

/// Covers columns `first` to `last` of a problem with `rows` rows.
template <class Visitor>
KUHN_INLINE void for_each_piece(std::int32_t rows, std::int32_t first, std::int32_t last,
                                Visitor visit) {
  const std::int32_t width = greater(piece::most_rows / rows, 1) * piece::band;
  for (std::int32_t col = first; col < last; col += width) {
    for (std::int32_t row = 0; row < rows; row += piece::most_rows) {
      visit(piece{row, col, lesser(piece::most_rows, rows - row), lesser(width, last - col)});
    }
  }
}

/// Lines are read in place, copied, or computed when they are wanted. A copy that must transpose
/// is put off, since most lines of a tall problem are never wanted after its first pass.
template <class Line>
class line_source {
 public:
  /// `buffer` has room for a line, and may be what is returned. Several threads may call this,
  /// unless a copy is pending.
  KUHN_INLINE const Line* line(std::int32_t row, Line* buffer) {
    return is_stored() ? stored_from(row).first : fetch(row, buffer);
  }
  bool is_stored() const { return stored_.first != nullptr; }
  runs_of<Line> stored_from(std::int32_t row) const {
    return {stored_.first + row * stored_.stride, stored_.stride};
  }
  bool is_copy_pending() const { return fetches_left_ >= 0; }

  /// Makes a pending copy, if that is quicker than fetching this many lines.
  void expect(std::int64_t lines) {
    if (!is_copy_pending() || lines <= fetches_left_) return;
    fetches_left_ = -1;
    stored_ = copy();
  }
  void expect_all() { expect(INT64_MAX); }

  /// While a copy is pending: one run for each column. They may be in `staged`.
  virtual runs_of<Line> columns(piece part, Line* staged) const = 0;

 protected:
  ~line_source() = default;
  virtual void compute(std::int32_t row, Line* line) const = 0;
  virtual runs_of<Line> copy() const = 0;

  runs_of<Line> stored_;
  /// Negative unless a copy is pending.
  std::int32_t fetches_left_ = -1;

 private:
  KUHN_NOINLINE const Line* fetch(std::int32_t row, Line* buffer) {
    expect(1);
    if (is_stored()) return stored_from(row).first;
    if (is_copy_pending()) --fetches_left_;
    compute(row, buffer);
    return buffer;
  }
};

}  // namespace kuhn::detail::cpu
