// Each row's few cheapest columns, and a bound on all its others. Prices only rise, so a bound
// stays valid, and a row's line is read again only when its list no longer beats the bound.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include <kuhn/detail/cpu/runtime/thread_pool.hpp>
#include <kuhn/detail/cpu/stages/dense.hpp>
#include <kuhn/detail/cpu/tuning.hpp>

namespace kuhn::detail::cpu {

using tuning::candidate_list_length;
/// A list ends at this rank among the minima of a line's 32 groups, which lets in a few more.
inline constexpr std::int32_t listed_minima = candidate_list_length * 3 / 4;

inline std::int64_t lists_work(std::int64_t cols) { return cols + 2 * active_tuning.step_work; }

/// Unused places have an infinite cost.
template <class Line>
struct candidate_list {
  std::int32_t cols[candidate_list_length];
  Line costs[candidate_list_length];
};

struct listed_choice : two_lowest {
  std::uint32_t best_places;  ///< A bit for each place in the list whose value is `best`.
};

/// One thread's room to build a list in.
struct selection_scratch {
  double* values;
  std::int32_t* cols;
  std::uint64_t* words;

  selection_scratch(host_arena& memory, std::int32_t most_cols)
      : values(memory.take<double>(round_up(most_cols, 32))),
        cols(memory.take<std::int32_t>(most_cols + candidate_list_length)),
        words(memory.take<std::uint64_t>(divide_up(most_cols, 32))) {}
};

}  // namespace kuhn::detail::cpu

#define KUHN_ISA_BODY <kuhn/detail/cpu/rows/candidate_lists.inl>
#include <kuhn/detail/cpu/simd/each_isa.inl>

namespace kuhn::detail::cpu {

template <class Line>
class candidate_lists {
  static constexpr bool is_narrow = std::is_same_v<Line, float>;
  static constexpr auto no_cutoff = static_cast<Line>(infinity);

  struct temp_storage {
    selection_scratch scratch;
    Line* buffer;

    temp_storage(host_arena& memory, std::int32_t most_cols)
        : scratch(memory, most_cols), buffer(memory.take<Line>(most_cols)) {}
  };

 public:
  KUHN_COLD candidate_lists(host_arena& memory, const solve_context<Line>& work, int threads)
      : state_(work.state),
        lines_(work.lines),
        pool_(work.pool),
        meter_(work.meter),
        lists_(memory.take<candidate_list<Line>>(state_.rows)),
        bounds_(memory.take<double>(state_.rows)),
        needs_double_(memory.take<bool>(state_.rows)),
        narrow_v_(memory.take<float>(is_narrow ? state_.cols : 0)),
        storage_(memory.take<temp_storage>(threads)) {
    for (int member = 0; member < threads; ++member) {
      const temp_storage carved(memory, state_.cols);
      if (storage_ != nullptr) storage_[member] = carved;
    }
  }

  /// Makes every row's list afresh. Overwrites the list of free rows.
  KUHN_NOINLINE void make_all(bool are_prices_zero = false) {
    lines_->expect_all();
    note_all_prices();
    forget();
    for (std::int32_t row = 0; row < state_.rows; ++row) state_.free_rows[row] = row;
    // Few costs may be below a limit, and then they are quicker to find than the cheapest dozen.
    const bool has_cutoff = are_prices_zero && std::fabs(state_.limit) < FLT_MAX / 2;
    refresh(state_.free_rows, state_.rows, are_prices_zero,
            has_cutoff ? std::nextafter(static_cast<Line>(state_.limit), no_cutoff) : no_cutoff);
  }

  /// Call before refreshing lists that `make_all` has not made.
  void forget() { std::fill_n(needs_double_, state_.rows, false); }

  const candidate_list<Line>& list(std::int32_t row) const { return lists_[row]; }
  double bound(std::int32_t row) const { return bounds_[row]; }

  listed_choice choose(std::int32_t row) const { return choose_(lists_[row], state_.v); }

  /// Among equally good columns, a free one if there is any.
  std::int32_t pick(std::int32_t row, std::uint32_t places) const {
    const std::int32_t* const cols = lists_[row].cols;
    const std::int32_t first = cols[lowest_bit(places)];
    if ((places & (places - 1)) == 0) return first;
    for (; places != 0; places &= places - 1) {
      if (state_.is_free(cols[lowest_bit(places)])) return cols[lowest_bit(places)];
    }
    return first;
  }

  /// Call after changing v[col].
  void note_price(std::int32_t col) {
    // Rounded up, so that values worked out in float err low.
    if constexpr (is_narrow) {
      const double v = state_.v[col];
      narrow_v_[col] = static_cast<float>(greater(v + ::fabs(v) * FLT_EPSILON, double{-FLT_MAX}));
    }
  }
  KUHN_NOINLINE void note_all_prices() {
    for (std::int32_t col = 0; col < state_.cols; ++col) note_price(col);
  }

  /// Call after adding up to `amount` to every v.
  void lower_bounds(double amount) {
    for (std::int32_t row = 0; row < state_.rows; ++row) bounds_[row] -= amount;
    note_all_prices();
  }

  void refresh(std::int32_t row) {
    rebuild(row, row, storage_[0], false, no_cutoff);
    meter_.spend(refresh_work());
  }

  /// On all threads. With `are_prices_exact`, every price is zero or infinite. Values from
  /// `cutoff` up need not be listed.
  KUHN_NOINLINE void refresh(const std::int32_t* rows, std::int32_t count,
                             bool are_prices_exact = false, Line cutoff = no_cutoff) {
    const std::int32_t share = divide_up(count, pool_.size());
    const auto most =
        static_cast<std::int32_t>(divide_up<std::int64_t>(tuning::task_costs, state_.cols));
    const std::int32_t part = greater(lesser(share, most), 1);
    const auto refresh_part = [&](std::int64_t index, int member) {
      const auto first = static_cast<std::int32_t>(index * part);
      const std::int32_t last = lesser(first + part, count);
      for (std::int32_t at = first; at < last; ++at) {
        rebuild(rows[at], rows[lesser(at + 1, last - 1)], storage_[member], are_prices_exact,
                cutoff);
      }
      if (member == 0) meter_.keep_alive((last - first) * refresh_work());
    };
    pool_.for_each(divide_up(count, part), refresh_part);
    meter_.record(count * refresh_work());
  }

  std::int64_t refresh_work() const { return lists_work(state_.cols); }

  /// Until the next refresh, on the calling thread.
  const Line* line(std::int32_t row) const { return lines_->line(row, storage_[0].buffer); }
  const selection_scratch& scratch() const { return storage_[0].scratch; }

 private:
  void rebuild(std::int32_t row, std::int32_t next_row, const temp_storage& own,
               bool are_prices_exact, Line cutoff) {
    const Line* const line = lines_->line(row, own.buffer);
    const Line* const next = lines_->are_stored() ? lines_->line(next_row, nullptr) : line;
    // Float is twice as quick, and will do while the list is much deeper than its rounding.
    if constexpr (is_narrow) {
      if (!needs_double_[row] || are_prices_exact) {
        bounds_[row] = select_narrow_(line, next, narrow_v_, state_.cols, cutoff, row, own.scratch,
                                      lists_[row]);
        if (are_prices_exact) return;
        const double rounding = ::fabs(bounds_[row]) * FLT_EPSILON + FLT_MIN;
        bounds_[row] -= rounding;
        if (bounds_[row] - choose_(lists_[row], state_.v).best > 4 * rounding) return;
        needs_double_[row] = true;
      }
    }
    bounds_[row] =
        select_(line, next, state_.v, state_.cols, cutoff, row, own.scratch, lists_[row]);
  }

  dual_state& state_;
  /// The driver may change it to the transpose's.
  line_source<Line>* const& lines_;
  thread_pool& pool_;
  work_meter& meter_;
  candidate_list<Line>* lists_;
  double* bounds_;
  bool* needs_double_;
  float* narrow_v_;
  temp_storage* storage_;
  decltype(&scalar::choose<Line>) choose_ = KUHN_FOR_ACTIVE_ISA(choose<Line>);
  decltype(&scalar::select<Line, double>) select_ = KUHN_FOR_ACTIVE_ISA(select<Line, double>);
  decltype(&scalar::select<Line, Line>) select_narrow_ = KUHN_FOR_ACTIVE_ISA(select<Line, Line>);
};

}  // namespace kuhn::detail::cpu
