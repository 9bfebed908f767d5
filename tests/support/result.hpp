// The outputs of any call, in one type.
#pragma once

#include <cstdint>
#include <vector>

#include <kuhn/solution.hpp>

#include "support/cost_type.hpp"

namespace kuhn::test {

/// An output that was not asked for is empty.
using result = batch_solution<number, std::int64_t>;

/// Calls `visit(sets.member...)` for each output.
template <class Visitor, class... Sets>
void for_each_member(Visitor visit, Sets&... sets) {
  detail::for_each_output(
      {}, 0, [&](std::size_t /*length*/, auto&... members) { visit(members...); }, sets...);
}

template <class Total, class Index>
result to_result(const batch_solution<Total, Index>& solved) {
  result wide;
  wide.rows = solved.rows;
  wide.cols = solved.cols;
  for_each_member([](auto& to, const auto& from) { to.assign(from.begin(), from.end()); }, wide,
                  solved);
  return wide;
}

/// As a batch of one, with the spare slots that a `solution` leaves out.
template <class Total, class Index>
result to_result(const solution<Total, Index>& solved) {
  const std::size_t slots = detail::lesser(solved.col_of_row.size(), solved.row_of_col.size());
  batch_solution<Total, Index> batch{
      {solved.col_of_row, solved.row_of_col, std::vector<Index>(slots), solved.pair_row,
       solved.pair_col, std::vector<std::uint8_t>(solved.pair_row.size(), 1),
       std::vector{solved.pair_count}, std::vector{solved.total}, solved.row_duals,
       solved.col_duals, std::vector{solved.status}},
      static_cast<std::int64_t>(solved.col_of_row.size()),
      static_cast<std::int64_t>(solved.row_of_col.size())};
  batch.pair_row.resize(slots);
  batch.pair_col.resize(slots);
  batch.pair_valid.resize(slots);
  return to_result(batch);
}

/// Whether each output that `some` holds is the same in `all`, NaN counting as equal to NaN.
bool agrees_with(const result& some, const result& all);

}  // namespace kuhn::test
