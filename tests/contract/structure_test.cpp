// Problems large and regular enough to leave the plain method: gated, duplicated and lopsided ones.
#include <algorithm>
#include <cstddef>
#include <vector>

#include "support/testing.hpp"

namespace kuhn::test {
namespace {

/// The stand-in is slow, and the device's methods can be forced at any size.
int side() { return backend::linked() == backend::kind::emulated ? 24 : 232; }

number quantile(const matrix& costs, double share) {
  std::vector<number> values = costs.values;
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * values.size());
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

/// Keeps the cheapest tenth of the pairs, which crowd into few rows and columns.
matrix gated(matrix costs, number gate) {
  const number highest = quantile(costs, 0.1);
  for (number& cost : costs.values) cost = cost > highest ? gate : cost;
  return costs;
}

void check_both_ways(cost_type type, const matrix& costs, options given = {}) {
  for (const method way : {method::automatic, method::auction}) {
    given.method = way;
    check_contract(make_job(type, {costs}, given));
  }
}

TEST_CASE("Gated problems are solved, where many rows take a big-M cost or go without") {
  dice random(1);
  for (const family kind : {family::crowded, family::rank_one, family::points}) {
    const int cols = side() + random.one_of({0, side() / 4});
    const matrix costs = ordinary_costs(random, cost_type::f32, side(), cols, kind);
    check_both_ways(cost_type::f32, gated(costs, 0x1p100L));
    check_both_ways(cost_type::f32, gated(costs, inf), with(&options::partial));
    check_both_ways(cost_type::f32, gated(costs, inf));

    matrix mixed = gated(costs, 0x1p60L);
    sprinkle(random, mixed, inf, 0.4);
    check_both_ways(cost_type::f64, mixed, with(&options::partial));
    const matrix whole = ordinary_costs(random, cost_type::i32, side(), cols, kind);
    check_both_ways(cost_type::i32, gated(whole, 2'000'000'000));
  }
}

TEST_CASE("The largest matching may need a long chain of dear pairs") {
  // Each row likes the next row's only other column, so the last one costs the sum of all steps.
  matrix chain(side(), side() + 1, inf);
  for (int row = 0; row < side(); ++row) {
    chain(row, row) = 10 + row % 3;
    for (int ahead = 1; ahead <= 3 && row + ahead < side(); ++ahead)
      chain(row, row + ahead) = ahead;
  }
  check_both_ways(cost_type::f32, chain, with(&options::partial));
}

TEST_CASE("Duplicated rows are solved, with and without spare columns or a limit") {
  dice random(2);
  for (const int cols : {side(), 2 * side()}) {
    matrix costs = ordinary_costs(random, cost_type::f32, side(), cols, family::points);
    for (int row = 0; row < costs.rows; ++row) {
      for (int col = 0; col < cols; ++col) costs(row, col) = costs(row - row % 20, col);
    }
    check_both_ways(cost_type::f32, costs);
    check_both_ways(cost_type::f32, costs, with_limit(static_cast<double>(quantile(costs, 0.2))));
  }
}

TEST_CASE("Repeated rows are solved where some are dropped, or differ in one cost") {
  dice random(3);
  for (const int rows : {24, side() / 3 + 24}) {
    matrix costs = ordinary_costs(random, cost_type::f64, rows, rows + 2, family::ties);
    sprinkle(random, costs, inf, 0.8);
    for (int row = 0; row < rows; ++row) {
      for (int col = 0; col < costs.cols; ++col) costs(row, col) = costs(row % 4, col);
    }
    costs(rows - 1, 1) = -2000;
    check_both_ways(cost_type::f64, costs);
    check_both_ways(cost_type::f64, costs, with(&options::partial));
    check_both_ways(cost_type::f64, costs, with_limit(0));
  }
}

}  // namespace
}  // namespace kuhn::test
