// The cost source of `kuhn.assign`: matrices in memory, in any of its layouts.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "arguments.hpp"
#include "array.hpp"

namespace kuhn::python {

/// The arguments, checked. It holds no type-dependent logic, so it is compiled once.
class stored_source {
 public:
  stored_source(nb::handle cost, nb::handle row_counts, nb::handle col_counts, nb::handle layout,
                nb::handle max_cols, double forbidden);

  template <class BackEnd>
  nb::object solve(const BackEnd& back_end) const {
    return visit(costs_.type, [&](auto cost) {
      using T = decltype(cost);
      std::vector<matrix_view<T, device_memory>> separate;
      return back_end.solve(with_periods(view<T>(separate), row_counts_, col_counts_),
                            costs_.batch);
    });
  }

 private:
  enum class arrangement : std::uint8_t { padded, diagonal_blocks, column_blocks, list };

  void read_list(nb::handle cost, double forbidden);
  void prepare_blocks(nb::handle col_counts, nb::handle max_cols);

  template <class T>
  batch_view<T, device_memory> view(std::vector<matrix_view<T, device_memory>>& separate) const {
    if (layout_ == arrangement::list) {
      separate.reserve(list_.size());
      for (const array& matrix : list_) separate.push_back(matrix.as_matrix<T>());
      return separate;
    }
    batch_view<T, device_memory> batch = costs_.as_batch<T>();
    if (row_counts_) batch = batch.with_row_counts(row_counts_.get());
    if (layout_ != arrangement::padded) return diagonal_blocks(batch, col_counts_.get(), max_cols_);
    if (col_counts_) batch = batch.with_col_counts(col_counts_.get());
    return batch;
  }

  arrangement layout_;
  array costs_;  ///< Of a list, only the type and the batch.
  std::vector<array> list_;
  count_argument row_counts_;
  count_argument col_counts_;
  std::optional<std::int64_t> max_cols_;
};

template <class BackEnd>
void bind_assign(nb::module_& module) {
  module.def(
      "assign",
      [](nb::handle cost, nb::handle row_counts, nb::handle col_counts, nb::handle layout,
         nb::handle max_cols, const nb::tuple& values, nb::handle context) {
        const settings wanted = read_settings(values);
        return stored_source(cost, row_counts, col_counts, layout, max_cols, wanted.forbidden())
            .solve(BackEnd(wanted, context));
      },
      nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg().none(),
      nb::arg(), nb::arg().none());
}

}  // namespace kuhn::python
