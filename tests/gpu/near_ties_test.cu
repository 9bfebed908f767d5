// Sums that a float cannot tell apart, which the float filter must leave to double arithmetic.
#include "gpu/tuned.cuh"

#include <cfloat>

namespace kuhn::test {
namespace {

job near_ties(int count, int rows, int cols, number scale) {
  dice random(rows * 1000 + cols);
  std::vector<matrix> costs(count);
  for (matrix& one : costs) one = near_tie_costs(random, cost_type::f32, rows, cols, scale);
  return make_job(cost_type::f32, costs);
}

TEST_CASE("Near ties are settled exactly by bids and by searches") {
  for (const tuning& numbers : {with_later_bids(true), with_later_bids(false),
                                with_later_bids(false, with_single_paths(false))}) {
    const scoped_tuning tuned(numbers);
    check_contract(near_ties(40, 6, 6, 1));
    check_contract(near_ties(20, 7, 10, 1));
  }
}

TEST_CASE("Near ties are settled exactly among the prices that an auction leaves", "[slow]") {
  const scoped_tuning tuned(with_later_bids(false, with_single_paths(false, blocks_of(32))));
  check_contract(by_auction(near_ties(600, 9, 10, 1)));
}

TEST_CASE("Near ties are settled exactly among the smallest floats and the largest") {
  for (const number scale : {0x1p-143L, 0x1p-120L, number{FLT_MAX}}) {
    job call = near_ties(12, 6, 7, scale);
    check_contract(call);
    call.options.maximize = true;
    check_contract(call);
  }
}

TEST_CASE("A limit between two floats is not rounded to either") {
  for (job call = near_ties(8, 5, 6, 1); !call.problems.empty();
       call.problems.erase(call.problems.begin())) {
    job alone = make_job(cost_type::f32, {call.problems[0].costs});
    for (const number nudge : {-0x1p-30L, 0.0L, 0x1p-30L}) {
      alone.options.cost_limit = static_cast<double>(alone.problems[0].costs(2, 3) * (1 + nudge));
      check_contract(alone);
    }
  }
}

TEST_CASE("Duplicate rows, signed zeros and sums that overflow a float are solved") {
  dice random(1);
  std::vector<matrix> costs(24, matrix(6, 7));
  for (std::size_t at = 0; at < costs.size(); ++at) {
    const number size = at % 2 == 0 ? FLT_MAX : FLT_TRUE_MIN;
    const number next = at % 2 == 0 ? FLT_MAX - 0x1p104L : 2 * size;
    for (number& cost : costs[at].values)
      cost = random.one_of({0.0L, -0.0L, size, -size, next, -next});
    for (int col = 0; col < 7; ++col) costs[at](5, col) = costs[at](3, col) = costs[at](0, col);
  }
  for (const tuning& numbers : {tuning{}, blocks_of(32)}) {
    const scoped_tuning tuned(numbers);
    check_contract(by_auction(make_job(cost_type::f32, costs)));
    check_contract(make_job(cost_type::f32, costs, with_limit(-0.0)));
  }
}

}  // namespace
}  // namespace kuhn::test
