// Bids and searches on problems whose rows compete.
#include "gpu/tuned.cuh"

namespace kuhn::test {
namespace {

TEST_CASE("Crowded problems of a detector's size are solved") {
  check_contract(job_of(family::crowded, 1, 300, 60));
  job wide = job_of(family::crowded, 1, 60, 300, cost_type::f16);
  check_contract(wide);
  wide.axes = column_major;
  check_contract(wide);
}

TEST_CASE("Searches are exact after any bidding: one row at a time, eager or nearest first") {
  const tuning together = with_single_paths(false);
  for (const bool has_later_bids : {false, true}) {
    for (const tuning& numbers :
         {with_single_paths(true), with_eager_passes(0, together), with_eager_passes(1, together),
          with_eager_passes(INT8_MAX, together)}) {
      const scoped_tuning tuned(with_later_bids(has_later_bids, numbers));
      for (const family kind : all_families) {
        check_contract(job_of(kind, 1, 34, 35));
        check_contract(job_of(kind, 2, 10, 10, cost_type::i32));
      }
    }
  }
}

TEST_CASE("Rows are dropped one search after another when few pairs are allowed") {
  dice random(3);
  for (const int side : {9, 30, 50}) {
    job call = job_of(family::crowded, 3, side, side + 2);
    for (problem& one : call.problems)
      sprinkle(random, one.costs, detail::infinity, 1 - 2.0 / side);
    for (const options& given : {options{}, with(&options::partial), with_limit(0)}) {
      call.options = given;
      for (const bool has_single_paths : {false, true}) {
        const scoped_tuning tuned(with_later_bids(false, with_single_paths(has_single_paths)));
        check_contract(call);
      }
    }
  }
}

TEST_CASE("A warp's lanes see the pairs that others drop after a 64-bit retry") {
  // The last rows tie at the limit over columns that are not their own number.
  matrix costs(6, 6, 0x1p62L);
  for (int row = 0; row < 3; ++row) costs(row, 5 - row) = 0x1p60L + 2 * row + 1;
  check_contract(make_job(cost_type::i64, {costs}, with_limit(0x1p61)));
}

#if defined(KUHN_STANDIN)

TEST_CASE("The order in which threads run never changes a result") {
  for (const auto& [rows, cols] : {std::pair{9, 9}, {30, 30}, {60, 45}}) {
    const job call = job_of(family::ties, 3, rows, cols);
    const result expected = solve(call);
    for (const std::uint64_t seed : {1, 2, 3}) {
      const standin::scoped_settings order(standin::current_settings().card, seed);
      CHECK(agrees_with(solve(call), expected));
    }
  }
}

TEST_CASE("Cards with and without warp reductions agree") {
  const scoped_tuning tuned(with_eager_passes(0, blocks_of(128)));
  const job call = job_of(family::points, 1, 40, 40);
  const result expected = solve(call);
  for (const standin::profile& card : standin::profiles) {
    const standin::scoped_settings other(card);
    CHECK(agrees_with(solve(call), expected));
  }
}

TEST_CASE("Rows are settled together, not one search each") {
  const scoped_tuning tuned(blocks_of(128));
  constexpr int side = 120;
  // Searching from one row at a time takes about ten steps a row here.
  CHECK(work_done_for(job_of(family::uniform, 1, side, side)).block_barriers < 3 * side);
  CHECK(work_done_for(job_of(family::constant, 1, side, side)).block_barriers < 10);
}

TEST_CASE("Rows that tie over the same far columns spread out over them") {
  const scoped_tuning tuned(blocks_of(64));
  matrix costs(60, 200, 1);
  for (int row = 0; row < costs.rows; ++row) {
    for (int col = 130; col < 195; ++col) costs(row, col) = 0;
  }
  const job call = make_job(cost_type::f32, {costs});
  check_contract(call);
  // Rows that all chose alike would take a search each.
  CHECK(work_done_for(call).block_barriers < 40);
}

#endif

}  // namespace
}  // namespace kuhn::test
