// Any hint gives an optimal result, and a good one gives it sooner.
#include "gpu/on_card.cuh"

#include <algorithm>
#include <cfloat>

namespace kuhn::test {
namespace {

/// Calls `action` on the job, with `hint`'s duals as its warm start.
template <class Action>
auto started_from(const result& hint, job call, Action action) {
  const on_card<double> row_duals(hint.row_duals);
  const on_card<double> col_duals(hint.col_duals);
  call.options.warm_start = {row_duals.pointer(), col_duals.pointer()};
  return action(call);
}

/// The same problems, with each cost moved by up to `reach`.
job jittered(job call, number reach) {
  dice random(1);
  for (problem& one : call.problems) {
    for (number& cost : one.costs.values) cost = round_to(call.type, cost + reach * random.unit());
  }
  return call;
}

auto every_group() { return std::array{tuning{}, blocks_of(64), several_blocks()}; }

TEST_CASE("Every group solves from the duals of a similar problem") {
  for (const tuning& numbers : every_group()) {
    const scoped_tuning tuned(numbers);
    for (const cost_type type : {cost_type::f32, cost_type::i32}) {
      for (const auto& [rows, cols] : {std::pair{11, 11}, {9, 12}, {14, 8}}) {
        job call = job_of(family::crowded, 2, rows, cols, type);
        call.options.maximize = rows == 9;
        const result hint = solve(call);
        call = jittered(call, 20);
        started_from(hint, call, check_contract);
        call.options.cost_limit = static_cast<double>(call.problems[0].costs(3, 5)) + 0.3;
        started_from(hint, call, check_contract);
      }
    }
  }
}

TEST_CASE("Every group withstands a hint that is huge, tiny or not a number") {
  dice random(2);
  for (const tuning& numbers : every_group()) {
    const scoped_tuning tuned(numbers);
    for (const double wild : {detail::not_a_number, detail::infinity, DBL_MAX, 1e20, 1e-320}) {
      job call =
          job_of(family::crowded, 2, 10, 12, random.one_of({cost_type::f32, cost_type::f64}));
      result hint = solve(call);
      for (double& dual : hint.col_duals) {
        if (random.chance(0.2)) dual = random.one_of({wild, -wild});
      }
      call.options.partial = true;
      sprinkle(random, call.problems[0].costs, detail::infinity, 0.8);
      started_from(hint, call, check_contract);
    }
  }
}

TEST_CASE("A hint's prices leave no trace on the columns that are no longer wanted") {
  for (const tuning& numbers : every_group()) {
    const scoped_tuning tuned(numbers);
    job call = job_of(family::rank_one, 3, 9, 14);
    const result hint = solve(call);
    for (problem& one : call.problems) {
      // The last two rows now like only a column that nobody else does.
      for (const int row : {7, 8}) {
        for (int other = 0; other < 9; ++other) one.costs(other, row) = 0x1p12L;
        one.costs(row, row) = -0x1p12L;
      }
    }
    started_from(hint, call, check_contract);
  }
}

#if defined(KUHN_STANDIN)

TEST_CASE("A good hint saves most of the barriers, and a useless one adds few", "[slow]") {
  for (const tuning& numbers :
       {blocks_of(128), changed(&tuning::multi_block_rows, 0, blocks_of(128))}) {
    const scoped_tuning tuned(numbers);
    for (const int rows : {100, 94}) {
      const job before = job_of(family::crowded, 1, rows, 100);
      const job after = jittered(before, 0x1p-6L);
      result hint = solve(before);
      const std::uint64_t cold = work_done_for(after).block_barriers;
      CHECK(2 * started_from(hint, after, work_done_for).block_barriers < cold);
      std::reverse(hint.row_duals.begin(), hint.row_duals.end());
      std::reverse(hint.col_duals.begin(), hint.col_duals.end());
      CHECK(started_from(hint, after, work_done_for).block_barriers < cold + 12);
    }
  }
}

#endif

}  // namespace
}  // namespace kuhn::test
