// The tests' own tools: an oracle or a judge that is wrong would hide faults.
#include <utility>

#include "support/fixed_point.hpp"
#include "support/oracle.hpp"
#include "support/testing.hpp"

namespace kuhn::test {
namespace {

TEST_CASE("An exact sum loses nothing across the range of double") {
  exact_sum sum;
  for (const number term : {1e308, 5e-324, -3.0, -1e308, 3.0, -1e-323}) sum.add(term);
  CHECK(sum.rounded() == -5e-324);
}

TEST_CASE("The oracle's two methods agree") {
  dice random(31);
  for (int round = 0; round < 2000; ++round) {
    const cost_type type = random.one_of({cost_type::f32, cost_type::f64, cost_type::u64});
    const int rows = random.between(1, 5);
    matrix costs = hostile_costs(random, type, rows, random.between(rows, 6), false);
    for (number& cost : costs.values) cost = cost > -inf ? cost : inf;
    exact_sum difference;
    int infinities = 0;
    for (const auto& [sign, cols] :
         {std::pair{1, best_by_brute_force(costs)}, {-1, best_by_hungarian_method(costs)}}) {
      for (int row = 0; row < rows; ++row) {
        const number cost = costs(row, cols[row]);
        infinities += cost == inf ? sign : 0;
        difference.add(cost == inf ? 0 : sign * cost);
      }
    }
    REQUIRE(infinities == 0);
    REQUIRE(difference.rounded() == 0);
  }
}

TEST_CASE("The judge notices a change to any entry of any output") {
  const job call = make_job(cost_type::f32, {{{6, 1}, {8, 8}, {2, 6}}, {{9, 3}}}, with_limit(5));
  result found = solve(call);
  REQUIRE(fault_in(call, found) == "");
  for_each_member(
      [&](auto& values) {
        for (auto& value : values) {
          const auto right = value;
          value = static_cast<decltype(right)>(static_cast<std::int64_t>(value) + 1);
          CHECK(fault_in(call, found) != "");
          value = right;
        }
      },
      found);
}

TEST_CASE("The judge notices a matching that is worse by a hair, beside a big-M cost") {
  const auto verdict = [](cost_type type, number big_m, number cost, number hair) {
    const result other = solve(make_job(type, {{{big_m, cost}, {big_m, cost + hair}}}));
    job call = make_job(type, {{{big_m, cost}, {big_m, cost - hair}}});
    return fault_in(call, other).substr(0, 42);
  };
  const std::string miss = "problem 0: the matching misses the optimum";
  CHECK(verdict(cost_type::f64, 1e300, 1, 0x1p-40) == miss);
  CHECK(verdict(cost_type::i64, INT64_MAX, -0x1p62, 1) == miss);
}

TEST_CASE("The judge counts three sizes of large value apart") {
  const auto beside = [](number hair) {
    matrix costs(5, 5, inf);
    costs(0, 0) = 1e300;
    costs(1, 1) = -1e30;
    costs(2, 2) = 1e9;
    costs(3, 3) = costs(3, 4) = costs(4, 3) = 1;
    costs(4, 4) = 1 + hair;
    return make_job(cost_type::f64, {costs});
  };
  CHECK(fault_in(beside(-0x1p-38), solve(beside(0x1p-38))).find("misses the optimum") !=
        std::string::npos);
}

}  // namespace
}  // namespace kuhn::test
