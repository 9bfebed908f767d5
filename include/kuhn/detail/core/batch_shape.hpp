// How many problems there are, how large each is, and where its outputs go.
#pragma once

#include <cstdint>

#include <kuhn/detail/support/errors.hpp>
#include <kuhn/detail/support/numbers.hpp>

namespace kuhn::detail {

inline constexpr std::int64_t max_problems = INT32_MAX;
inline constexpr std::int64_t max_long_side = std::int64_t{1} << 30;
/// Keeps sums of 32-bit integers exact in double.
inline constexpr std::int64_t max_short_side = std::int64_t{1} << 20;

/// One size for each problem, 32 or 64 bits wide.
struct count_array {
  const void* data = nullptr;
  std::int32_t stride_bytes = 0;
  bool is_wide = false;
  bool is_on_device = false;
  /// If `period` is not 0, that many entries are used over and over: each for `run` problems in a
  /// row, and multiplied by `factor`.
  std::uint16_t factor = 1;
  std::uint32_t period = 0;
  std::uint32_t run = 1;

  KUHN_HOST_DEVICE std::int64_t at_or(std::int64_t index, std::int64_t otherwise) const {
    if (data == nullptr) return otherwise;
    if (period == 0) return entry_at(index);
    const std::int64_t size = entry_at(static_cast<std::uint32_t>(index) / run % period);
    return size >= 0 && size <= max_long_side ? size * factor : size;
  }

  KUHN_HOST_DEVICE std::int64_t entry_at(std::int64_t index) const {
    const void* entry = static_cast<const char*>(data) + index * stride_bytes;
    return is_wide ? *static_cast<const std::int64_t*>(entry)
                   : *static_cast<const std::int32_t*>(entry);
  }
};

/// One problem's place in its batch.
struct extent {
  std::int64_t index;
  std::int32_t rows;
  std::int32_t cols;
  std::int64_t first_col;  ///< The columns of all earlier problems.
  std::int64_t first_slot;
  std::int32_t slots;
  bool is_valid;  ///< If not, rows and cols are 0.
};

struct batch_shape {
  std::int64_t count = 0;
  std::int32_t rows = 0;  ///< Padded: no problem has more.
  std::int32_t cols = 0;
  count_array row_counts;
  count_array col_counts;
  /// The width that the problems share when they lie side by side.
  std::int64_t joined_cols = INT64_MAX;

  KUHN_HOST_DEVICE bool is_ragged() const {
    return row_counts.data != nullptr || col_counts.data != nullptr;
  }
  KUHN_HOST_DEVICE bool has_device_counts() const {
    return row_counts.is_on_device || col_counts.is_on_device;
  }

  /// The columns that a problem adds to `first_col`. A count out of range adds none.
  KUHN_HOST_DEVICE std::int64_t col_advance(std::int64_t own_cols) const {
    return own_cols >= 0 && own_cols <= cols ? own_cols : 0;
  }

  KUHN_HOST_DEVICE extent extent_of(std::int64_t index, std::int64_t own_rows,
                                    std::int64_t own_cols, std::int64_t first_col,
                                    std::int64_t first_slot) const {
    const bool is_valid = own_rows >= 0 && own_rows <= rows && own_cols >= 0 && own_cols <= cols &&
                          own_cols <= joined_cols - first_col;
    const auto valid_rows = static_cast<std::int32_t>(is_valid ? own_rows : 0);
    const auto valid_cols = static_cast<std::int32_t>(is_valid ? own_cols : 0);
    const std::int32_t slots =
        has_device_counts() ? lesser(rows, cols) : lesser(valid_rows, valid_cols);
    return {index, valid_rows, valid_cols, first_col, first_slot, slots, is_valid};
  }
};

/// Walks forward through a batch whose counts are on the host.
class extent_cursor {
 public:
  explicit extent_cursor(const batch_shape& shape) : shape_(shape) {}

  /// `index` must exceed that of the call before.
  extent advance_to(std::int64_t index) {
    if (!shape_.is_ragged()) {
      return shape_.extent_of(index, shape_.rows, shape_.cols, index * shape_.cols,
                              index * lesser(shape_.rows, shape_.cols));
    }
    while (next_ < index) step();
    return step();
  }

 private:
  KUHN_NOINLINE extent step() {
    const extent current =
        shape_.extent_of(next_, shape_.row_counts.at_or(next_, shape_.rows),
                         shape_.col_counts.at_or(next_, shape_.cols), first_col_, first_slot_);
    ++next_;
    first_col_ += current.cols;
    first_slot_ += current.slots;
    return current;
  }

  const batch_shape& shape_;
  std::int64_t next_ = 0;
  std::int64_t first_col_ = 0;
  std::int64_t first_slot_ = 0;
};

inline batch_shape make_shape(std::int64_t count, std::int64_t rows, std::int64_t cols) {
  require_range("the number of problems", count, 0, max_problems);
  require_range("the number of rows", rows, 0, max_long_side);
  require_range("the number of columns", cols, 0, max_long_side);
  batch_shape shape;
  shape.count = count;
  shape.rows = static_cast<std::int32_t>(rows);
  shape.cols = static_cast<std::int32_t>(cols);
  return shape;
}

/// Returns the sum of the counts that are on the host, and throws if one is out of range.
KUHN_NOINLINE inline std::int64_t sum_counts(const char* name, const count_array& counts,
                                             std::int64_t problems, std::int64_t padded) {
  std::int64_t sum = 0;
  if (counts.data == nullptr || counts.is_on_device) return sum;
  for (std::int64_t index = 0; index < problems; ++index) {
    const std::int64_t count = counts.at_or(index, 0);
    require_range(name, count, 0, padded);
    sum += count;
  }
  return sum;
}

/// Throws for every bad size that the host can see.
inline void validate(const batch_shape& shape) {
  require_range("the shorter side", lesser(shape.rows, shape.cols), 0, max_short_side);
  if (!shape.is_ragged()) return;
  sum_counts("a row count", shape.row_counts, shape.count, shape.rows);
  const std::int64_t cols = sum_counts("a column count", shape.col_counts, shape.count, shape.cols);
  require_range("the sum of the column counts", cols, 0, shape.joined_cols);
}

inline std::int64_t count_slots(const batch_shape& shape) {
  if (shape.has_device_counts() || shape.count == 0) {
    return shape.count * lesser(shape.rows, shape.cols);
  }
  const extent last = extent_cursor(shape).advance_to(shape.count - 1);
  return last.first_slot + last.slots;
}

}  // namespace kuhn::detail
