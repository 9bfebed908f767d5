// Columns whose costs are the same, as when a matrix is padded or a column is repeated for each of
// its places. The stages take equal rows together, so a square with many equal columns is solved as
// its transpose. Only the distinct columns are copied for that.
#pragma once

#include <algorithm>
#include <cstdint>

#include <kuhn/detail/cpu/rows/duplicate_rows.hpp>
#include <kuhn/detail/cpu/rows/row_reduce.hpp>
#include <kuhn/detail/cpu/solve_context.hpp>
#include <kuhn/detail/cpu/tuning.hpp>

namespace kuhn::detail::cpu {

template <class Line>
class duplicate_columns final : public line_source<Line> {
 public:
  KUHN_COLD duplicate_columns(host_arena& memory, const dual_state& state)
      : side_(state.rows),
        room_(copy_room<Line>(side_ / many_repeats, side_,
                              tuning::computed_copy_bytes / many_repeats)),
        first_equal_(memory.take<std::int32_t>(side_)),
        next_split_(memory.take<std::int32_t>(side_)),
        follows_equal_(memory.take<std::uint32_t>(divide_up(side_, 32))),
        apart_cols_(memory.take<std::int32_t>(side_)),
        distinct_cols_(memory.take<std::int32_t>(side_ / many_repeats)),
        copy_(memory.take<Line>(room_)) {}

  /// Returns false, most often after a single row, unless there are few distinct columns, and
  /// fewer than `distinct_rows`. Otherwise this becomes the transpose's lines.
  KUHN_NOINLINE bool find(const solve_context<Line>& work, std::int32_t distinct_rows) {
    most_distinct_ = static_cast<std::int32_t>(lesser<std::int64_t>(
        room_ / copy_stride(side_), lesser(side_ / many_repeats, distinct_rows - 1)));
    if (most_distinct_ == 0) return false;
    work.lines->expect_all();
    std::fill_n(first_equal_, side_, 0);
    distinct_cols_[0] = 0;
    distinct_ = 1;
    list_comparisons();
    for (std::int32_t row = 0; row < side_; ++row) {
      if (work.state.first_duplicate(row) != row) continue;
      const Line* const line = work.lines->line(row, work.buffer);
      if (!agrees(line) && !split(line)) return false;
      work.meter.spend(side_);
    }
    copy_distinct(work);
    return true;
  }

  /// After `find`: links the transpose's equal rows. Returns how many are distinct.
  std::int32_t link_as_rows(dual_state& state) const {
    for (std::int32_t row = 0; row < side_; ++row) state.link_duplicate(row, first_equal_[row]);
    state.has_duplicate_rows = true;
    return distinct_;
  }

 private:
  /// Most equal columns are neighbours, which vectors can compare. The others are listed.
  void list_comparisons() {
    std::fill_n(follows_equal_, divide_up(side_, 32), 0);
    apart_count_ = 0;
    for (std::int32_t col = 1; col < side_; ++col) {
      const bool follows = first_equal_[col] == first_equal_[col - 1];
      follows_equal_[(col - 1) >> 5] |= std::uint32_t{follows} << ((col - 1) & 31);
      apart_cols_[apart_count_] = col;
      apart_count_ += !follows && first_equal_[col] != col ? 1 : 0;
    }
  }

  bool agrees(const Line* line) const {
    bool differs = !KUHN_FOR_ACTIVE_ISA(equals_next<Line>)(line, side_, follows_equal_);
    for (std::int32_t at = 0; at < apart_count_; ++at)
      differs |= line[apart_cols_[at]] != line[first_equal_[apart_cols_[at]]];
    return !differs;
  }

  /// Splits each set of equal columns by their costs in `line`. Returns false if that makes too
  /// many.
  bool split(const Line* line) {
    for (std::int32_t at = 0; at < distinct_; ++at) next_split_[distinct_cols_[at]] = unmatched;
    for (std::int32_t col = 0; col < side_; ++col) {
      std::int32_t first = first_equal_[col];
      if (first == col) continue;
      while (line[first] != line[col] && next_split_[first] != unmatched)
        first = next_split_[first];
      if (line[first] != line[col]) {
        if (distinct_ == most_distinct_) return false;
        first = next_split_[first] = distinct_cols_[distinct_++] = col;
        next_split_[col] = unmatched;
      }
      first_equal_[col] = first;
    }
    list_comparisons();
    return true;
  }

  void copy_distinct(const solve_context<Line>& work) {
    std::int32_t* const place_of_col = next_split_;
    std::sort(distinct_cols_, distinct_cols_ + distinct_);
    for (std::int32_t at = 0; at < distinct_; ++at) place_of_col[distinct_cols_[at]] = at;
    for (std::int32_t row = 0; row < side_; ++row) {
      const Line* const line = work.lines->line(row, work.buffer);
      for (std::int32_t at = 0; at < distinct_; ++at)
        copy_[at * copy_stride(side_) + row] = line[distinct_cols_[at]];
      work.meter.spend(side_);
    }
  }

  const Line* compute(std::int32_t row, Line* /*buffer*/) const override {
    return copy_ + next_split_[first_equal_[row]] * copy_stride(side_);
  }
  Line compute_one(std::int32_t row, std::int32_t col) const override {
    return compute(row, nullptr)[col];
  }

  std::int32_t side_;
  std::size_t room_;
  std::int32_t most_distinct_ = 0;
  std::int32_t distinct_ = 0;
  std::int32_t* first_equal_;
  /// The first column of the next set that the present line split from the same one.
  std::int32_t* next_split_;
  /// A bit for each column that equals the next.
  std::uint32_t* follows_equal_;
  std::int32_t* apart_cols_;
  std::int32_t apart_count_ = 0;
  std::int32_t* distinct_cols_;
  Line* copy_;
};

}  // namespace kuhn::detail::cpu
