// From a job to a typed view and a call. Only a back end's own source includes this.
//
// A `Backend` has: `memory`; `locate(x)`, which marks a pointer or function as its own;
// `workspace_bytes(view, job)`; `assign(view, buffers, job)`; and `assign_simply<Index>(view,
// job)`.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include <kuhn/kuhn.hpp>

#include "support/backend.hpp"
#include "support/caller_buffers.hpp"
#include "support/inputs.hpp"
#include "support/result.hpp"

namespace kuhn::test {

template <class T>
struct array_reader {
  const T* origin;
  strides steps;

  KUHN_HOST_DEVICE T operator()(int problem, int row, int col) const {
    return origin[problem * steps.problem + row * steps.row + col * steps.col];
  }
};

template <class Backend, class T>
class typed_call {
 public:
  typed_call(const job& call, const inputs& given) : call_(call), given_(given) {}

  result run() const {
    if (!is_compiled(call_)) throw std::logic_error("this call is not compiled for this type");
    if (call_.layout == layout::single) return solve(matrix_of(given_.arrays[0]));
    if constexpr (is_main_type) {
      if (call_.layout == layout::function) return solve(function());
    }
    if constexpr (std::is_floating_point_v<T>) {
      if (call_.layout == layout::distances) return solve(distances());
    }
    std::vector<matrix_view<T, memory>> matrices;
    return solve(batch(matrices));
  }

 private:
  using memory = typename Backend::memory;
  static constexpr bool is_main_type = std::is_same_v<T, float> || std::is_same_v<T, std::int64_t>;

  template <class View>
  result solve(const View& view) const {
    if constexpr (is_main_type) {
      using index = std::conditional_t<sizeof(T) == 8, std::int64_t, std::int32_t>;
      if (call_.is_simple_call) return Backend::template assign_simply<index>(view, call_);
    }
    const caller_buffers buffers(call_, view.shape(), view.slots(),
                                 Backend::workspace_bytes(view, call_));
    Backend::assign(view, buffers, call_);
    return buffers.read();
  }

  static const T* origin_of(const strided_array& array) {
    return static_cast<const T*>(array.origin);
  }
  static matrix_view<T, memory> matrix_of(const strided_array& array) {
    return {Backend::locate(origin_of(array)), array.rows, array.cols, array.strides};
  }
  static batch_view<T, memory> batch_of(const strided_array& array) {
    return {Backend::locate(origin_of(array)), array.count, array.rows, array.cols, array.strides};
  }

  template <class View>
  static View with_counts(View view, const std::optional<counts>& rows,
                          const std::optional<counts>& cols = std::nullopt) {
    if (rows) view = view.with_row_counts(*rows);
    if (cols) view = view.with_col_counts(*cols);
    return view;
  }

  batch_view<T, memory> batch(std::vector<matrix_view<T, memory>>& matrices) const {
    if (call_.layout == layout::separate) {
      for (const strided_array& array : given_.arrays) matrices.push_back(matrix_of(array));
      return batch_view(matrices);
    }
    const strided_array& array = given_.arrays[0];
    if (call_.layout == layout::padded) {
      return with_counts(batch_of(array), given_.row_counts, given_.col_counts);
    }
    const counts widths = given_.col_counts.value();
    return with_counts(
        call_.layout == layout::diagonal_blocks
            ? diagonal_blocks(batch_of(array), widths, given_.max_cols)
            : column_blocks(matrix_of(array), call_.problems.size(), widths, given_.max_cols),
        given_.row_counts);
  }

  auto function() const {
    const strided_array& array = given_.arrays[0];
    const array_reader<T> reader{origin_of(array), array.strides};
    return with_counts(function_view(Backend::locate(reader), array.count, array.rows, array.cols),
                       given_.row_counts, given_.col_counts);
  }

  auto distances() const {
    return distance_view(with_counts(batch_of(given_.arrays[0]), given_.row_counts),
                         with_counts(batch_of(given_.arrays[1]), given_.col_counts),
                         call_.squares_distances ? metric::squared_euclidean : metric::euclidean);
  }

  const job& call_;
  const inputs& given_;
};

}  // namespace kuhn::test

#define KUHN_INSTANTIATE_SOLVE_AS(T)                                                   \
  template kuhn::test::result kuhn::test::backend::solve_as<T>(const kuhn::test::job&, \
                                                               const kuhn::test::inputs&)
