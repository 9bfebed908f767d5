// What the simple host call returns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <kuhn/detail/core/batch_shape.hpp>
#include <kuhn/outputs.hpp>
#include <kuhn/status.hpp>

namespace kuhn {

/// One problem's result. `Total` is double for floating costs and int64 for integers.
template <class Total = double, class Index = std::int32_t>
struct solution {
  kuhn::status status = status::optimal;
  Total total = 0;
  std::vector<Index> col_of_row;  ///< -1 if unmatched.
  std::vector<Index> row_of_col;
  std::vector<Index> pair_row;  ///< The matched rows, ascending.
  std::vector<Index> pair_col;
  Index pair_count = 0;
  std::vector<double> row_duals;
  std::vector<double> col_duals;

  /// Throws `solve_error` unless optimal.
  void check() const {
    if (status != status::optimal) throw solve_error(status, 0);
  }
};

/// Every output of a batch, each in an `Array`. See `outputs` for their layout.
template <template <class> class Array, class Total, class Index>
struct output_arrays {
  Array<Index> col_of_row{};
  Array<Index> row_of_col{};
  Array<Index> pair_problem{};
  Array<Index> pair_row{};
  Array<Index> pair_col{};
  Array<std::uint8_t> pair_valid{};
  Array<Index> pair_count{};
  Array<Total> total{};
  Array<double> row_duals{};
  Array<double> col_duals{};
  Array<kuhn::status> status{};
};

namespace detail {

template <class T>
using host_array = std::vector<T>;

/// Calls `visit(length, sets.member...)` for each output, given any structs with those members.
template <class Visitor, class... Sets>
void for_each_output(const batch_shape& shape, std::int64_t slot_count, Visitor visit,
                     Sets&... sets) {
  const auto count = static_cast<std::size_t>(shape.count);
  const auto slots = static_cast<std::size_t>(slot_count);
  visit(count * shape.rows, sets.col_of_row...);
  visit(count * shape.cols, sets.row_of_col...);
  visit(slots, sets.pair_problem...);
  visit(slots, sets.pair_row...);
  visit(slots, sets.pair_col...);
  visit(slots, sets.pair_valid...);
  visit(count, sets.pair_count...);
  visit(count, sets.total...);
  visit(count * shape.rows, sets.row_duals...);
  visit(count * shape.cols, sets.col_duals...);
  visit(count, sets.status...);
}

}  // namespace detail

/// A batch's result, as flat vectors: `col_of_row[problem * rows + row]`, and so on.
template <class Total = double, class Index = std::int32_t>
struct batch_solution : output_arrays<detail::host_array, Total, Index> {
  std::int64_t rows = 0;  ///< Padded.
  std::int64_t cols = 0;

  /// Throws `solve_error` for the first problem that is not optimal.
  void check() const {
    for (std::size_t problem = 0; problem < this->status.size(); ++problem) {
      if (this->status[problem] != kuhn::status::optimal) {
        throw solve_error(this->status[problem], static_cast<std::int64_t>(problem));
      }
    }
  }
};

}  // namespace kuhn
