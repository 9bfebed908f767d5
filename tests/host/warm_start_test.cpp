// What a warm start saves. Polls come at fixed steps of counted work, so their number is no timing.
#include <vector>

#include "host/float_calls.hpp"
#include "support/testing.hpp"

namespace kuhn::test {
namespace {

struct counted_solve {
  solution<> found;
  int polls = 0;

  counted_solve(const std::vector<float>& costs, int rows, int cols, const warm_start& hint = {}) {
    options given;
    given.warm_start = hint;
    given.progress = [this](double /*share*/) { return ++polls > 0; };
    found = solve_floats({costs.data(), rows, cols}, given);
  }
};

TEST_CASE("A good hint saves most of the work, and a useless one adds little", "[slow]") {
  constexpr int cols = 1000;
  for (const int rows : {cols, cols - 10}) {
    dice random(12);
    const auto draw = [&] {
      const matrix drawn = ordinary_costs(random, cost_type::f32, rows, cols, family::points);
      return std::vector<float>(drawn.values.begin(), drawn.values.end());
    };
    const std::vector<float> costs = draw();
    const counted_solve unrelated(draw(), rows, cols);
    const counted_solve cold(costs, rows, cols);
    const counted_solve warm(costs, rows, cols, cold.found);
    const counted_solve misled(costs, rows, cols, unrelated.found);
    CHECK(warm.found.total == cold.found.total);
    CHECK(misled.found.total == cold.found.total);
    CHECK(2 * warm.polls < cold.polls);
    CHECK(2 * misled.polls <= 3 * cold.polls);
  }
}

}  // namespace
}  // namespace kuhn::test
