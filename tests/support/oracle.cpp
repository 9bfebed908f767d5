#include "support/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "support/fixed_point.hpp"

namespace kuhn::test {
namespace {

template <class Integer>
using integer_matrix = std::vector<std::vector<Integer>>;

/// Returns `solve(costs as integers)`, in the narrowest integers that hold all its sums.
template <class Solver>
std::vector<int> solve_in_integers(const matrix& costs, Solver solve) {
  std::optional<int> lowest_bit;
  number largest = 0;
  for (const number cost : costs.values) {
    if (cost == 0 || cost == inf) continue;
    int exponent = 0;
    const auto digits =
        static_cast<std::uint64_t>(std::frexp(std::fabs(cost), &exponent) * 0x1p64L);
    const int own = exponent - 64 + __builtin_ctzll(digits);
    lowest_bit = std::min(own, lowest_bit.value_or(own));
    largest = std::max(largest, std::fabs(cost));
  }
  const int unit = lowest_bit.value_or(0);
  // In exact arithmetic a large enough price does stand for infinity.
  const int infinite_bit = std::ilogb(largest == 0 ? 1 : largest * (costs.rows + 1)) + 3;
  const int bits = infinite_bit - unit + std::ilogb(costs.rows + 1) + 5;

  const auto solve_as = [&](auto zero) {
    using integer = decltype(zero);
    integer_matrix<integer> integers(costs.rows, std::vector<integer>(costs.cols));
    for (int row = 0; row < costs.rows; ++row) {
      for (int col = 0; col < costs.cols; ++col) {
        const number cost = costs(row, col);
        integers[row][col] = {cost == inf ? std::scalbn(1.0L, infinite_bit) : cost, unit};
      }
    }
    return solve(integers, costs.cols);
  };
  if (bits <= fixed_point<2>::bits) return solve_as(fixed_point<2>());
  if (bits <= fixed_point<6>::bits) return solve_as(fixed_point<6>());
  if (bits <= fixed_point<18>::bits) return solve_as(fixed_point<18>());
  return solve_as(widest_fixed_point());
}

template <class Integer>
class enumeration {
 public:
  enumeration(const integer_matrix<Integer>& costs, int cols) : costs_(costs), cols_(cols) {
    extend({});
  }

  std::vector<int> best;

 private:
  void extend(const Integer& sum) {
    if (chosen_.size() == costs_.size()) {
      if (best.empty() || sum < best_sum_) {
        best = chosen_;
        best_sum_ = sum;
      }
      return;
    }
    const std::vector<Integer>& line = costs_[chosen_.size()];
    for (int col = 0; col < cols_; ++col) {
      if (std::find(chosen_.begin(), chosen_.end(), col) != chosen_.end()) continue;
      chosen_.push_back(col);
      extend(sum + line[col]);
      chosen_.pop_back();
    }
  }

  const integer_matrix<Integer>& costs_;
  int cols_;
  std::vector<int> chosen_;
  Integer best_sum_;
};

/// Adds one row at a time along a shortest alternating path. Column `cols` is each path's root.
template <class Integer>
std::vector<int> hungarian_method(const integer_matrix<Integer>& costs, int cols) {
  const auto rows = static_cast<int>(costs.size());
  std::vector<Integer> u(rows);
  std::vector<Integer> v(cols + 1);
  std::vector<int> owner(cols + 1, -1);
  for (int added = 0; added < rows; ++added) {
    std::vector<Integer> distance(cols + 1);
    std::vector<int> previous(cols + 1, -1);
    std::vector<char> is_reached(cols + 1, false);
    owner[cols] = added;
    int end = cols;
    while (owner[end] >= 0) {
      is_reached[end] = true;
      const Integer so_far = distance[end] - u[owner[end]];
      int nearest = -1;
      for (int col = 0; col < cols; ++col) {
        if (is_reached[col]) continue;
        const Integer through = so_far + costs[owner[end]][col] - v[col];
        if (previous[col] < 0 || through < distance[col]) {
          distance[col] = through;
          previous[col] = end;
        }
        if (nearest < 0 || distance[col] < distance[nearest]) nearest = col;
      }
      end = nearest;
    }
    for (int col = 0; col <= cols; ++col) {
      if (!is_reached[col]) continue;
      const Integer shift = distance[end] - distance[col];
      u[owner[col]] = u[owner[col]] + shift;
      v[col] = v[col] - shift;
    }
    for (; end != cols; end = previous[end]) owner[end] = owner[previous[end]];
  }
  std::vector<int> col_of_row(rows);
  for (int col = 0; col < cols; ++col) {
    if (owner[col] >= 0) col_of_row[owner[col]] = col;
  }
  return col_of_row;
}

}  // namespace

std::vector<int> best_by_brute_force(const matrix& costs) {
  return solve_in_integers(
      costs, [](const auto& integers, int cols) { return enumeration(integers, cols).best; });
}

std::vector<int> best_by_hungarian_method(const matrix& costs) {
  return solve_in_integers(
      costs, [](const auto& integers, int cols) { return hungarian_method(integers, cols); });
}

std::vector<int> best_matching(const matrix& costs) {
  const bool is_tiny = std::pow(costs.cols, costs.rows) <= std::pow(6, 6);
  return is_tiny ? best_by_brute_force(costs) : best_by_hungarian_method(costs);
}

}  // namespace kuhn::test
