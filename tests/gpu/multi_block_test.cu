// The methods for large problems, reached at small sizes.
#include "gpu/tuned.cuh"

#include <algorithm>

#include <kuhn/detail/gpu/dispatch/multi_block_launch.cuh>
#include <kuhn/detail/sources/distance/costs.hpp>

namespace kuhn::test {
namespace {

/// A square in which only the cheapest tenth of the costs is not `big_m`.
job gated_job(int size, number big_m, cost_type type = cost_type::f32) {
  job call = job_of(family::rank_one, 1, size, size, type);
  std::vector<number>& costs = call.problems[0].costs.values;
  std::vector<number> sorted = costs;
  std::sort(sorted.begin(), sorted.end());
  const number gate = sorted[sorted.size() / 10];
  std::replace_if(costs.begin(), costs.end(), [&](number cost) { return cost > gate; }, big_m);
  call.options.partial = big_m == inf;
  return call;
}

TEST_CASE("The shape decides whether multi-block groups run") {
  const auto is_large = [](int rows, int cols) {
    return needs_multi_block(detail::make_shape(1, rows, cols), tuning{});
  };
  CHECK(is_large(512, 512));
  CHECK(is_large(100'000, 100));
  CHECK(!is_large(511, 511));
  CHECK(!is_large(300, 100));
  CHECK(!is_large(1'000'000, 10));
}

TEST_CASE(
    "A multi-block group's workspace is linear, but for one capped copy of computed or strided "
    "costs") {
  const auto megabytes = [](const auto& costs, int rows, int cols) {
    detail::gpu::device_arena sizer;
    detail::gpu::multi_block_plan(costs, detail::make_shape(1, rows, cols), tuning{}).carve(sizer);
    return sizer.used() >> 20;
  };
  const detail::stored_costs<float> row_major_costs{{nullptr, 8192, 1}};
  CHECK(megabytes(row_major_costs, 8192, 8192) == 4);
  CHECK(megabytes(row_major_costs, 4096, 8192) == 2);
  CHECK(megabytes(row_major_costs, 8192, 4096) == 130);
  CHECK(megabytes(detail::distance_costs<float>{}, 8192, 8192) == 260);
  CHECK(megabytes(detail::distance_costs<float>{}, 100'000, 100'000) < 58);
}

TEST_CASE("A multi-block group solves squares by each method", "[slow]") {
  const scoped_tuning tuned(several_blocks());
  for (const family kind : all_families) {
    job call = job_of(kind, 1, 40, 40, kind == family::ties ? cost_type::i32 : cost_type::f32);
    for (const method wanted : {method::automatic, method::shortest_paths, method::auction}) {
      call.options.method = wanted;
      check_contract(call);
    }
  }
}

TEST_CASE("A multi-block group's auction solves a square") {
  const scoped_tuning tuned(several_blocks());
  check_contract(by_auction(job_of(family::points, 1, 40, 40)));
  check_contract(job_of(family::rank_one, 1, 60, 60));
}

TEST_CASE("A multi-block group's auction leaves no price on a spare column") {
  const scoped_tuning tuned(several_blocks());
  for (const family kind : {family::points, family::crowded}) {
    job call = by_auction(job_of(kind, 1, 44, 36, cost_type::f64));
    check_contract(call);
    call.axes = column_major;
    call.options.cost_limit = static_cast<double>(call.problems[0].costs(3, 5));
    check_contract(call);
  }
}

TEST_CASE("A multi-block group counts two unlike penalties apart") {
  const scoped_tuning tuned(several_blocks());
  job call = job_of(family::points, 1, 40, 40, cost_type::f64);
  for (int col = 0; col < 40; ++col) {
    call.problems[0].costs(3, col) = 1e18;
    call.problems[0].costs(30, col) = 2e18;
  }
  check_contract(call);
}

TEST_CASE("A multi-block group's searches refresh the lists that they run past") {
  const scoped_tuning tuned(several_blocks());
  check_contract(by_method(method::shortest_paths, job_of(family::rank_one, 1, 20, 200)));
}

TEST_CASE("A multi-block group handles retries, limits, forbidden pairs and failures") {
  const scoped_tuning tuned(changed(&tuning::most_storage_slots, 1, several_blocks()));
  dice random(5);
  for (const cost_type type : {cost_type::f32, cost_type::f64, cost_type::i64}) {
    for (const options& given : {options{}, with(&options::partial), with_limit(3)}) {
      std::vector<matrix> costs(3);
      for (matrix& one : costs) {
        one = hostile_costs(random, type, random.between(0, 14), random.between(9, 14), false);
      }
      check_contract(by_auction(make_job(type, costs, given)));
    }
  }
}

TEST_CASE("A multi-block group takes problems of one size in turn") {
  const scoped_tuning tuned(changed(&tuning::most_storage_slots, 1, several_blocks()));
  check_contract(job_of(family::uniform, 2, 9, 9));
}

TEST_CASE("A multi-block group finds that rows are short of columns, whatever its prices") {
  const scoped_tuning tuned(several_blocks());
  job call = by_auction(job_of(family::points, 1, 12, 12));
  for (int row = 0; row < 5; ++row) {
    for (int col = 3; col < 12; ++col) call.problems[0].costs(row, col) = inf;
  }
  check_contract(call);
  call.options.partial = true;
  check_contract(call);
}

TEST_CASE(
    "The limit at which a multi-block group's auction lets rows give up leaves no trace in the "
    "result") {
  const scoped_tuning tuned(several_blocks());
  check_contract(by_auction(gated_job(24, inf)));
  check_contract(by_auction(gated_job(24, 1e9, cost_type::i32)));
  job call = by_auction(gated_job(24, 1e9, cost_type::f64));
  check_contract(call);
  call.options.cost_limit = 1e8;
  check_contract(call);
}

TEST_CASE("A multi-block group reads computed costs from a copy, or afresh") {
  for (const std::int64_t copy_bytes : {0, 1 << 20}) {
    const scoped_tuning tuned(changed(&tuning::computed_copy_bytes, copy_bytes, several_blocks()));
    job call = by_auction(job_of(family::crowded, 1, 41, 35));
    check_contract(call);
    call.layout = layout::function;
    check_contract(call);
  }
}

TEST_CASE("Problems of a size that gets a multi-block group are solved", "[slow]") {
  check_contract(job_of(family::points, 1, 512, 512));
  check_contract(job_of(family::ties, 2, 540, 512, cost_type::i32));
}

#if defined(KUHN_STANDIN)

TEST_CASE(
    "A multi-block group's result depends neither on its size nor on the order of its threads") {
  const scoped_tuning tuned(several_blocks());
  const job call = by_auction(job_of(family::ties, 2, 14, 15, cost_type::i32));
  const result by_single_blocks = solve(call);
  standin::settings card = standin::current_settings();
  card.sm_count = 6;
  for (const std::uint64_t seed : {1, 2}) {
    card.seed = seed;
    const standin::scoped_settings other(card);
    CHECK(agrees_with(solve(call), by_single_blocks));
  }
}

TEST_CASE("An auction cuts a multi-block group's steps where many rows go without", "[slow]") {
  const scoped_tuning tuned(changed(&tuning::multi_block_rows, 0, blocks_of(32)));
  job call = gated_job(160, inf);
  const std::uint64_t with_auction = work_done_for(call).block_barriers;
  call.options.method = method::shortest_paths;
  CHECK(2 * with_auction < work_done_for(call).block_barriers);
}

#endif

}  // namespace
}  // namespace kuhn::test
