// What a first pass must notice wherever it lies: each row's best costs, ties, NaN, dead columns.
#include <utility>

#include "support/testing.hpp"

namespace kuhn::test {
namespace {

void check_both_orders(job call) {
  for (const axes& order : {row_major, column_major}) {
    call.axes = order;
    check_contract(call);
  }
}

TEST_CASE("The best cost, its equal and NaN are found in any place of a long line") {
  dice random(1);
  constexpr int length = 150;
  for (const cost_type type : {cost_type::f32, cost_type::f64, cost_type::f16}) {
    job call = make_job(type, {});
    for (const int place : {0, 63, 64, 85, 86, 127, 128, length - 1}) {
      // Both rows want one column, so each one's second choice counts.
      matrix costs = chunk(draw_pattern(random, family::uniform, 2, length), type, 10, 10);
      costs(0, place) = costs(1, place) = 1;
      costs(1, random.between(0, length - 1)) = random.one_of<number>({1, 2});
      call.problems.push_back({costs});
      costs(1, place) = nan;
      call.problems.push_back({costs});
    }
    check_both_orders(call);
  }
}

TEST_CASE("Costs whose sum is NaN are no error") {
  const number largest = facts(cost_type::f32).highest;
  matrix costs(3, 130, -largest);
  for (int col = 64; col < costs.cols; ++col) costs(0, col) = costs(2, col) = inf;
  check_both_orders(make_job(cost_type::f32, {costs}));
}

TEST_CASE("Wholly forbidden columns make a problem infeasible only if too few are left") {
  dice random(2);
  job call = make_job(cost_type::f32, {});
  for (const auto& [spare, dead] : {std::pair{0, 1}, {2, 2}, {2, 3}}) {
    matrix costs = ordinary_costs(random, call.type, 34, 34 + spare);
    for (int row = 0; row < costs.rows; ++row) {
      for (int col = 0; col < dead; ++col) costs(row, 5 * col + 3) = inf;
    }
    call.problems.push_back({costs});
    costs(costs.rows - 1, 3) = 7;
    call.problems.push_back({costs});
    costs(costs.rows - 1, 3) = inf;
    costs(costs.rows - 1, 4) = nan;
    call.problems.push_back({costs});
  }
  check_both_orders(call);
  call.options.partial = true;
  check_contract(call);
}

}  // namespace
}  // namespace kuhn::test
