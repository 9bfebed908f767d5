// The duals of an earlier solve, as a place to start from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <kuhn/detail/core/batch_shape.hpp>
#include <kuhn/detail/support/errors.hpp>
#include <kuhn/memory.hpp>
#include <kuhn/solution.hpp>

namespace kuhn {

template <class Total, class Index, bool IsBatch>
class device_solution;

/// A hint that points to duals and does not own them. They lie in the same memory as the costs,
/// padded as the outputs are, and may be the very buffers that the call writes its duals to.
///
/// Any values give an optimal result. Those of a similar problem give it sooner.
class warm_start {
 public:
  /// No hint, as from a default-constructed solution.
  warm_start() = default;

  /// Raw, Thrust or `on_device` pointers to `[count, rows]` and `[count, cols]` doubles.
  template <class RowPointer, class ColPointer>
  warm_start(RowPointer row_duals, ColPointer col_duals)
      : row_duals_(detail::address_of(row_duals)),
        col_duals_(detail::address_of(col_duals)),
        is_on_device_(
            std::is_same_v<detail::memory_t<detail::known_pointer_t<RowPointer>>, device_memory>) {
    detail::require((row_duals_ == nullptr) == (col_duals_ == nullptr),
                    "warm_start needs both the row duals and the column duals");
  }

  template <class Total, class Index>
  warm_start(const solution<Total, Index>& earlier)
      : warm_start(earlier, 1, earlier.row_duals.size(), earlier.col_duals.size(), false) {}

  template <class Total, class Index>
  warm_start(const batch_solution<Total, Index>& earlier)
      : warm_start(earlier, earlier.status.size(), earlier.rows, earlier.cols, false) {}

  template <class Total, class Index, bool IsBatch>
  warm_start(const device_solution<Total, Index, IsBatch>& earlier)
      : warm_start(earlier, earlier.status.size(), earlier.rows(), earlier.cols(), true) {}

  template <class Solution, class = decltype(Solution::row_duals)>
  warm_start(const Solution&& /*temporary*/) {
    static_assert(sizeof(Solution) == 0,
                  "kuhn: warm_start does not copy a solution, so it cannot take a temporary");
  }

  /// Null if there is no hint.
  const double* row_duals() const { return row_duals_; }
  const double* col_duals() const { return col_duals_; }

  /// Throws `std::invalid_argument` if the hint is known not to fit a view of this shape and
  /// memory.
  template <class Memory>
  const warm_start& checked_for(const detail::batch_shape& shape) const {
    if (row_duals_ == nullptr) return *this;
    const bool has_shape = count_ > 0;
    // A raw pointer may point to either memory, as an output's may.
    detail::require(
        is_on_device_ == std::is_same_v<Memory, device_memory> || (!has_shape && !is_on_device_),
        "warm_start and the view are in different memory");
    if (has_shape) {
      detail::require_range("warm_start's number of problems", count_, shape.count, shape.count);
      detail::require_range("warm_start's number of rows", rows_, shape.rows, shape.rows);
      detail::require_range("warm_start's number of columns", cols_, shape.cols, shape.cols);
    }
    return *this;
  }

 private:
  template <class Solution, class Size>
  warm_start(const Solution& earlier, std::size_t count, Size rows, Size cols, bool is_on_device)
      : count_(static_cast<std::int64_t>(count)),
        rows_(static_cast<std::int64_t>(rows)),
        cols_(static_cast<std::int64_t>(cols)),
        is_on_device_(is_on_device) {
    if (earlier.row_duals.size() == 0 || earlier.col_duals.size() == 0) return;
    row_duals_ = earlier.row_duals.data();
    col_duals_ = earlier.col_duals.data();
  }

  const double* row_duals_ = nullptr;
  const double* col_duals_ = nullptr;
  /// 0 for bare pointers, whose shape is not known.
  std::int64_t count_ = 0;
  std::int64_t rows_ = 0;
  std::int64_t cols_ = 0;
  bool is_on_device_ = false;
};

}  // namespace kuhn
