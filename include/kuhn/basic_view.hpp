// What every view is: a shape, and a source of costs.
#pragma once

#include <cstdint>
#include <type_traits>

#include <kuhn/detail/core/batch_shape.hpp>
#include <kuhn/memory.hpp>

namespace kuhn {

/// One size for each problem of a batch: 32- or 64-bit integers, from a pointer (on the host or the
/// device) or a container. It does not own them.
class counts {
 public:
  template <class Pointer, class Count = detail::element_t<Pointer>>
  counts(Pointer pointer)
      : array_{detail::address_of(pointer), sizeof(Count), sizeof(Count) == 8,
               std::is_same_v<detail::memory_t<Pointer>, device_memory>} {
    static_assert(std::is_integral_v<Count> && (sizeof(Count) == 4 || sizeof(Count) == 8),
                  "kuhn: counts must be 32- or 64-bit integers");
  }

  template <class Container, class = decltype(std::declval<const Container&>().size())>
  counts(const Container& container) : counts(container.data()) {
    size_ = static_cast<std::int64_t>(container.size());
  }

  template <class Container, class = decltype(std::declval<const Container&>().size())>
  counts(const Container&& temporary) : counts(temporary) {
    static_assert(!detail::owns_elements<Container>,
                  "kuhn: a view does not copy its counts, so keep this container in a variable");
  }

  detail::count_array for_problems(std::int64_t count) const {
    if (size_ >= 0) detail::require_range("the number of counts", size_, count, count);
    detail::require(array_.data != nullptr || count == 0, "the counts are a null pointer");
    return array_;
  }

 private:
  detail::count_array array_;
  std::int64_t size_ = -1;
};

/// `Costs` gives each problem's matrix: `costs.matrix(extent)(row, col)` is a `Costs::value_type`.
template <class Costs, class Memory, bool IsBatch>
class basic_view {
 public:
  using value_type = typename Costs::value_type;
  using memory = Memory;

  basic_view(const Costs& costs, const detail::batch_shape& shape) : costs_(costs), shape_(shape) {}

  /// The number of problems.
  std::int64_t count() const { return shape_.count; }
  /// In a ragged batch, the padded size: the stride of the per-row outputs.
  std::int64_t rows() const { return shape_.rows; }
  std::int64_t cols() const { return shape_.cols; }
  /// The length of the pair lists.
  std::int64_t slots() const { return detail::count_slots(shape_); }

  /// Problem b has only its first `row_counts[b]` rows. The padding is never used.
  [[nodiscard]] basic_view with_row_counts(counts row_counts) const {
    return with(&detail::batch_shape::row_counts, row_counts);
  }
  /// Problem b has only its first `col_counts[b]` columns.
  [[nodiscard]] basic_view with_col_counts(counts col_counts) const {
    return with(&detail::batch_shape::col_counts, col_counts);
  }

  const Costs& costs() const { return costs_; }
  const detail::batch_shape& shape() const { return shape_; }

 private:
  basic_view with(detail::count_array detail::batch_shape::* side, counts sizes) const {
    static_assert(IsBatch, "kuhn: only a batch has per-problem counts");
    basic_view view = *this;
    detail::require((shape_.*side).data == nullptr, "this view already has counts for that side");
    view.shape_.*side = sizes.for_problems(count());
    detail::require(std::is_same_v<Memory, device_memory> || !view.shape_.has_device_counts(),
                    "the counts are on the device, but the costs are on the host");
    return view;
  }

  Costs costs_;
  detail::batch_shape shape_;
};

}  // namespace kuhn
