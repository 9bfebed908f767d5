// A maximum matching among the pairs that are tight, or within a tolerance of it. Each row's tight
// columns are kept as a bitset, so however many costs tie, a search spends little on a row.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include <kuhn/detail/cpu/rows/line_batches.hpp>
#include <kuhn/detail/cpu/rows/row_classes.hpp>
#include <kuhn/detail/cpu/tuning.hpp>

namespace kuhn::detail::cpu {

template <class Line>
class tight_matching {
 public:
  KUHN_COLD tight_matching(host_arena& memory, const solve_context<Line>& work,
                           row_classes<Line>& classes)
      : state_(work.state),
        meter_(work.meter),
        classes_(classes),
        words_(divide_up(state_.cols, 64)),
        room_(lesser<std::int64_t>(std::int64_t{words_} * (state_.rows + 1),
                                   greater<std::int64_t>(most_words, words_))),
        bitsets_(memory.take<std::uint64_t>(room_)),
        owners_(memory.take<std::int32_t>(state_.rows + 1)),
        cursors_(memory.take<cursor>(state_.rows + 1)),
        free_(memory.take<std::uint64_t>(words_)),
        unvisited_(memory.take<std::uint64_t>(words_)),
        path_(memory.take<std::int32_t>(state_.cols)) {}

  /// Matches as many more rows as it can, by Pothen and Fan's depth-first searches (1990). Returns
  /// how many are left.
  KUHN_NOINLINE std::int32_t extend(double tolerance) {
    tolerance_ = tolerance;
    slots_ = static_cast<std::int32_t>(room_ / words_);
    std::fill_n(owners_, classes_.end(), unmatched);
    std::fill_n(cursors_, classes_.end(), cursor{});
    std::fill_n(free_, words_, 0);
    for (std::int32_t col = 0; col < state_.cols; ++col)
      free_[col >> 6] |= std::uint64_t{state_.row_of_col[col] == unmatched} << (col & 63);

    for (;;) {
      for (std::int32_t word = 0; word < words_; ++word) unvisited_[word] = ~free_[word];
      unvisited_[words_ - 1] &= ~std::uint64_t{0} >> (-state_.cols & 63);
      for (std::int32_t row = 0; row < classes_.end(); ++row) cursors_[row].held = 0;
      bool has_grown = false;
      std::int32_t left = 0;
      for (std::int32_t row = 0; row < classes_.end(); ++row) {
        std::int32_t& missing = classes_.missing[row];
        for (; missing > 0 && augment(row); --missing) has_grown = true;
        left += missing;
      }
      if (left == 0 || !has_grown) return left;
    }
  }

 private:
  /// The bitsets get an eighth of the memory that a copy of the costs may have.
  static constexpr std::int64_t most_words = tuning::computed_copy_bytes / 64;

  /// The first words of a row's bitset that may have a free column, and an unvisited held one.
  struct cursor {
    std::int32_t free = 0;
    std::int32_t held = 0;
  };

  /// If not all bitsets fit, rows share a slot and take turns in it.
  const std::uint64_t* tight_cols(std::int32_t row) {
    const std::int32_t slot = row < slots_ ? row : row % slots_;
    std::uint64_t* const bits = bitsets_ + std::int64_t{slot} * words_;
    if (std::exchange(owners_[slot], row) == row) return bits;
    mark_below_(classes_.line(row), classes_.ceiling(row), state_.v, state_.cols,
                std::nextafter(classes_.u[row] + tolerance_, infinity), bits);
    meter_.spend(state_.cols + state_.cols / 2 + tuning::bid_work);
    return bits;
  }

  /// Removes from `among` its first tight column from `word` on, and returns that, or `unmatched`.
  std::int32_t take_next(const std::uint64_t* tight, std::uint64_t* among,
                         std::int32_t& word) const {
    const std::int32_t words = words_;
    std::int32_t at = word;
    while (at < words && (tight[at] & among[at]) == 0) ++at;
    word = at;
    if (at == words) return unmatched;
    const std::int32_t bit = lowest_bit(tight[at] & among[at]);
    among[at] ^= std::uint64_t{1} << bit;
    return 64 * at + bit;
  }

  bool augment(std::int32_t source) {
    std::int32_t depth = 0;
    for (std::int32_t row = source;;) {
      const std::uint64_t* const tight = tight_cols(row);
      path_[depth] = take_next(tight, free_, cursors_[row].free);
      if (path_[depth] != unmatched) break;
      path_[depth] = take_next(tight, unvisited_, cursors_[row].held);
      depth += path_[depth] != unmatched ? 1 : -1;
      if (depth < 0) return false;
      row = depth == 0 ? source : state_.row_of_col[path_[depth - 1]];
      meter_.spend(tuning::bid_work / 2);
    }
    for (std::int32_t at = 0; at <= depth; ++at) std::swap(source, state_.row_of_col[path_[at]]);
    return true;
  }

  dual_state& state_;
  work_meter& meter_;
  row_classes<Line>& classes_;
  std::int32_t words_;
  std::int64_t room_;
  std::uint64_t* bitsets_;
  std::int32_t* owners_;
  cursor* cursors_;
  std::uint64_t* free_;
  std::uint64_t* unvisited_;
  std::int32_t* path_;
  std::int32_t slots_ = 1;
  double tolerance_ = 0;
  decltype(&scalar::mark_below<Line>) mark_below_ = KUHN_FOR_ACTIVE_ISA(mark_below<Line>);
};

}  // namespace kuhn::detail::cpu
