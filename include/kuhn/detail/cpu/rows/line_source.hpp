// All that a host solver knows of the costs: contiguous lines of float or double, to be minimised.
#pragma once

#include <cstddef>
#include <cstdint>

#include <kuhn/detail/cpu/dual_state.hpp>
#include <kuhn/detail/cpu/rows/tiles.hpp>
#include <kuhn/detail/cpu/tuning.hpp>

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

template <class Line>
struct spans_of {
  const Line* first = nullptr;
  std::int64_t stride = 0;
};

/// Lines are read in place, copied, or computed when they are wanted. A rectangle's copy is put
/// off, since most of its lines are never wanted after the first pass.
template <class Line>
class line_source {
 public:
  /// `buffer` has room for a line, and may be what is returned. Several threads may call this,
  /// unless a copy is pending.
  KUHN_INLINE const Line* line(std::int32_t row, Line* buffer) {
    return are_stored() ? stored_from(row).first : fetch(row, buffer);
  }
  Line cost(std::int32_t row, std::int32_t col) const {
    return are_stored() ? stored_from(row).first[col] : compute_one(row, col);
  }
  /// How many lines may be in use at once.
  std::int32_t readable_together() const { return are_stored() ? tuning::lines_together : 1; }
  bool are_stored() const { return stored_.first != nullptr; }
  spans_of<Line> stored_from(std::int32_t row) const {
    return {stored_.first + row * stored_.stride, stored_.stride};
  }
  bool is_copy_pending() const { return fetches_left_ >= 0; }
  /// Whether a copy is pending, and neighbours in memory belong to different lines.
  bool lies_across() const { return is_copy_pending() && is_across_; }

  /// Makes a pending copy, if that is quicker than fetching this many lines.
  void expect(std::int64_t lines) {
    if (!is_copy_pending() || lines <= fetches_left_) return;
    fetches_left_ = -1;
    stored_ = copy();
  }
  void expect_all() { expect(INT64_MAX); }

  /// While it `lies_across`: the first free column from `col` on that costs `cost`, or else `col`.
  virtual std::int32_t find_free(const dual_state& /*state*/, std::int32_t /*row*/,
                                 std::int32_t col, Line /*cost*/) const {
    return col;
  }
  /// For stored costs: calls `visit(tile, spans)`, with a run for each of the tile's columns, from
  /// column `first` to `last`.
  template <class Visitor>
  KUHN_INLINE void read_tiles(std::int32_t rows, std::int32_t first, std::int32_t last,
                              Visitor visit) const {
    alignas(64) Line staged[tile::most_costs];
    for_each_tile(rows, first, last, [&](tile part) { visit(part, columns(part, staged)); });
  }

 protected:
  ~line_source() = default;
  /// The line may be in `buffer`.
  virtual const Line* compute(std::int32_t row, Line* buffer) const = 0;
  virtual Line compute_one(std::int32_t row, std::int32_t col) const = 0;

  // Only for a source that puts off a copy. The spans may be in `staged`.
  virtual spans_of<Line> columns(tile /*part*/, Line* /*staged*/) const { return {}; }
  virtual spans_of<Line> copy() { return {}; }

  spans_of<Line> stored_;
  /// Negative unless a copy is pending.
  std::int32_t fetches_left_ = -1;
  bool is_across_ = false;

 private:
  KUHN_NOINLINE const Line* fetch(std::int32_t row, Line* buffer) {
    expect(1);
    if (are_stored()) return stored_from(row).first;
    if (is_copy_pending()) --fetches_left_;
    return compute(row, buffer);
  }
};

}  // namespace kuhn::detail::cpu
