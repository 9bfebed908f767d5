// Views of costs that lie in memory. A view owns nothing and never changes its data.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include <kuhn/basic_view.hpp>
#include <kuhn/detail/sources/stored/costs.hpp>

namespace kuhn {

/// Distances between neighbours, in elements. They may be zero or negative.
struct strides {
  std::int64_t problem;
  std::int64_t row;
  std::int64_t col;
  bool has_problem;

  constexpr strides(std::int64_t row_stride, std::int64_t col_stride)
      : problem(0), row(row_stride), col(col_stride), has_problem(false) {}
  constexpr strides(std::int64_t problem_stride, std::int64_t row_stride, std::int64_t col_stride)
      : problem(problem_stride), row(row_stride), col(col_stride), has_problem(true) {}
};

/// Tells where an mdspan's data is. By default its pointer's type decides.
template <class Mdspan, class = void>
struct mdspan_traits {
  template <class Pointer>
  static Pointer locate(Pointer pointer) {
    return pointer;
  }
};

namespace detail {

template <class Mdspan>
auto pointer_of(const Mdspan& span) -> decltype(mdspan_traits<Mdspan>::locate(span.data_handle())) {
  return mdspan_traits<Mdspan>::locate(span.data_handle());
}

template <class Mdspan>
using pointer_of_t = decltype(pointer_of(std::declval<const Mdspan&>()));

template <class Container>
using item_t = std::decay_t<decltype(*std::declval<const Container&>().data())>;

template <class T, class Memory, bool IsBatch, class Pointer>
basic_view<stored_costs<T>, Memory, IsBatch> make_stored_view(Pointer pointer,
                                                              const batch_shape& shape,
                                                              strides steps) {
  static_assert(std::is_same_v<memory_t<known_pointer_t<Pointer>>, Memory>,
                "kuhn: the pointer and the view are in different memory spaces. A raw pointer "
                "means the host: mark a device pointer with kuhn::on_device");
  const T* data = address_of(pointer);
  require(data != nullptr || shape.count == 0 || shape.rows == 0 || shape.cols == 0,
          "the costs are a null pointer");
  require(!IsBatch || steps.has_problem, "a batch needs three strides: problem, row and column");
  // An empty view may be null, and no offset may be added to that.
  const std::int64_t scale = data == nullptr ? 0 : 1;
  return {{{data, scale * steps.row, scale * steps.col}, scale * steps.problem}, shape};
}

}  // namespace detail

/// One cost matrix. Row-major unless strides are given.
template <class T, class Memory = host_memory>
class matrix_view : public basic_view<detail::stored_costs<T>, Memory, false> {
  using base = basic_view<detail::stored_costs<T>, Memory, false>;

 public:
  template <class Pointer>
  matrix_view(Pointer data, std::int64_t rows, std::int64_t cols)
      : matrix_view(data, rows, cols, {cols, 1}) {}

  template <class Pointer>
  matrix_view(Pointer data, std::int64_t rows, std::int64_t cols, strides steps)
      : base(detail::make_stored_view<T, Memory, false>(data, detail::make_shape(1, rows, cols),
                                                        steps)) {}

  /// From anything with `data_handle()`, `extent(r)`, `stride(r)` and `rank()`.
  template <class Mdspan, class = detail::pointer_of_t<Mdspan>>
  matrix_view(const Mdspan& span)
      : matrix_view(detail::pointer_of(span), span.extent(0), span.extent(1),
                    strides(span.stride(0), span.stride(1))) {
    static_assert(Mdspan::rank() == 2, "kuhn: a matrix_view needs an mdspan of rank 2");
  }
};

template <class Given, class Pointer = detail::known_pointer_t<Given>>
matrix_view(Given, std::int64_t, std::int64_t)
    -> matrix_view<detail::element_t<Pointer>, detail::memory_t<Pointer>>;
template <class Given, class Pointer = detail::known_pointer_t<Given>>
matrix_view(Given, std::int64_t, std::int64_t, strides)
    -> matrix_view<detail::element_t<Pointer>, detail::memory_t<Pointer>>;
template <class Mdspan, class Pointer = detail::pointer_of_t<Mdspan>>
matrix_view(const Mdspan&) -> matrix_view<detail::element_t<Pointer>, detail::memory_t<Pointer>>;

/// Many cost matrices: `[count, rows, cols]`, or separate matrices of any sizes.
template <class T, class Memory = host_memory>
class batch_view : public basic_view<detail::stored_costs<T>, Memory, true> {
  using base = basic_view<detail::stored_costs<T>, Memory, true>;
  using matrix = matrix_view<T, Memory>;

 public:
  batch_view(const base& view) : base(view) {}

  template <class Pointer>
  batch_view(Pointer data, std::int64_t count, std::int64_t rows, std::int64_t cols)
      : batch_view(data, detail::make_shape(count, rows, cols)) {}

  template <class Pointer>
  batch_view(Pointer data, std::int64_t count, std::int64_t rows, std::int64_t cols, strides steps)
      : base(detail::make_stored_view<T, Memory, true>(data, detail::make_shape(count, rows, cols),
                                                       steps)) {}

  template <class Mdspan, class = detail::pointer_of_t<Mdspan>>
  batch_view(const Mdspan& span)
      : batch_view(detail::pointer_of(span), span.extent(0), span.extent(1), span.extent(2),
                   strides(span.stride(0), span.stride(1), span.stride(2))) {
    static_assert(Mdspan::rank() == 3, "kuhn: a batch_view needs an mdspan of rank 3");
  }

  /// Separate matrices. The array of views is on the host, and must outlive this view.
  batch_view(const matrix* matrices, std::int64_t count) : base(gather(matrices, count)) {}

  template <class Container,
            std::enable_if_t<std::is_same_v<detail::item_t<Container>, matrix>, int> = 0>
  batch_view(const Container& matrices)
      : batch_view(matrices.data(), static_cast<std::int64_t>(matrices.size())) {}

  template <class Container,
            std::enable_if_t<std::is_same_v<detail::item_t<Container>, matrix>, int> = 0>
  batch_view(const Container&& temporary) : batch_view(temporary) {
    static_assert(!detail::owns_elements<Container>,
                  "kuhn: a batch does not copy its matrices, so keep this container in a variable");
  }

 private:
  template <class Pointer>
  batch_view(Pointer data, const detail::batch_shape& shape)
      : base(detail::make_stored_view<T, Memory, true>(
            data, shape, {std::int64_t{shape.rows} * shape.cols, shape.cols, 1})) {}

  static base gather(const matrix* matrices, std::int64_t count) {
    detail::batch_shape shape = detail::make_shape(count, 0, 0);
    detail::stored_costs<T> costs{};
    if (count == 0) return {costs, shape};
    detail::require(matrices != nullptr, "the array of matrices is a null pointer");
    for (std::int64_t index = 0; index < count; ++index) {
      shape.rows = detail::greater(shape.rows, matrices[index].shape().rows);
      shape.cols = detail::greater(shape.cols, matrices[index].shape().cols);
    }
    shape.row_counts = {&matrices->shape().rows, sizeof(matrix)};
    shape.col_counts = {&matrices->shape().cols, sizeof(matrix)};
    costs.separate = &matrices->costs().first;
    costs.separate_stride_bytes = sizeof(matrix);
    return {costs, shape};
  }
};

template <class Given, class Pointer = detail::known_pointer_t<Given>>
batch_view(Given, std::int64_t, std::int64_t, std::int64_t)
    -> batch_view<detail::element_t<Pointer>, detail::memory_t<Pointer>>;
template <class Given, class Pointer = detail::known_pointer_t<Given>>
batch_view(Given, std::int64_t, std::int64_t, std::int64_t, strides)
    -> batch_view<detail::element_t<Pointer>, detail::memory_t<Pointer>>;
template <class Mdspan, class Pointer = detail::pointer_of_t<Mdspan>>
batch_view(const Mdspan&) -> batch_view<detail::element_t<Pointer>, detail::memory_t<Pointer>>;
template <class Container, class Matrix = detail::item_t<Container>,
          class Memory = typename Matrix::memory>
batch_view(const Container&) -> batch_view<typename Matrix::value_type, Memory>;

/// The diagonal blocks of `[count, rows, sum of col_counts]`, as DETR's matcher builds it: problem
/// b has the `col_counts[b]` columns that follow those of the problems before it.
///
/// `max_cols` bounds every count and sets the outputs' padded size. It defaults to the largest
/// count, or to the whole width if the counts are on the device.
template <class T, class Memory>
batch_view<T, Memory> diagonal_blocks(const basic_view<detail::stored_costs<T>, Memory, true>& wide,
                                      counts col_counts,
                                      std::optional<std::int64_t> max_cols = std::nullopt) {
  detail::batch_shape shape = wide.with_col_counts(col_counts).shape();
  shape.joined_cols = shape.cols;
  if (max_cols) {
    shape.cols = detail::make_shape(0, 0, *max_cols).cols;
  } else if (!shape.col_counts.is_on_device) {
    std::int64_t largest = 0;
    for (std::int64_t index = 0; index < shape.count; ++index) {
      largest = detail::greater(largest, shape.col_counts.at_or(index, 0));
    }
    shape.cols = static_cast<std::int32_t>(detail::lesser(largest, shape.joined_cols));
  }
  detail::stored_costs<T> costs = wide.costs();
  costs.is_joined = true;
  return basic_view<detail::stored_costs<T>, Memory, true>(costs, shape);
}

/// `count` problems side by side in one `[rows, sum of col_counts]` matrix.
template <class T, class Memory>
batch_view<T, Memory> column_blocks(const matrix_view<T, Memory>& wide, std::int64_t count,
                                    counts col_counts,
                                    std::optional<std::int64_t> max_cols = std::nullopt) {
  detail::stored_costs<T> costs = wide.costs();
  costs.problem_stride = 0;
  const basic_view<detail::stored_costs<T>, Memory, true> repeated(
      costs, detail::make_shape(count, wide.rows(), wide.cols()));
  return diagonal_blocks(repeated, col_counts, max_cols);
}

}  // namespace kuhn
