// A block's own auction, and the repair of the prices that it leaves on free columns.
#include "gpu/tuned.cuh"

#include <cfloat>

namespace kuhn::test {
namespace {

constexpr std::array contested_families = {family::crowded, family::rank_one, family::points};

TEST_CASE("A block's auction solves crowded squares and rectangles") {
  const scoped_tuning tuned(blocks_of(32));
  for (const cost_type type : {cost_type::f32, cost_type::f64, cost_type::i16, cost_type::i64}) {
    for (const family kind : contested_families) {
      for (const auto& [rows, cols] : {std::pair{14, 14}, {12, 15}, {40, 10}}) {
        check_contract(by_auction(job_of(kind, 1, rows, cols, type)));
      }
    }
  }
}

TEST_CASE("The warps of a block share an auction and its repair") {
  const scoped_tuning tuned(changed(&tuning::shared_bytes, 0, with_eager_passes(0, blocks_of(64))));
  check_contract(by_auction(job_of(family::points, 1, 35, 41)));
  check_contract(by_auction(job_of(family::crowded, 1, 70, 8, cost_type::i32)));
}

TEST_CASE("A block's auction keeps to a limit, which may leave rows out") {
  const scoped_tuning tuned(blocks_of(32));
  for (const cost_type type : {cost_type::f32, cost_type::f64, cost_type::i32}) {
    for (const family kind : contested_families) {
      job call = by_auction(job_of(kind, 2, 13, 16, type));
      for (const double limit : {-180.3, 0.0, 1e9}) {
        call.options.cost_limit = limit;
        call.options.maximize = !call.options.maximize;
        check_contract(call);
      }
    }
  }
}

TEST_CASE("An auction on integers leaves whole prices, as a limit's duals need", "[slow]") {
  const scoped_tuning tuned(with_later_bids(false, blocks_of(32)));
  job call = by_auction(job_of(family::rank_one, 60, 19, 22, cost_type::i32));
  call.options.cost_limit = -204.7;
  check_contract(call);
}

TEST_CASE("A repair may bring back a row that the limit had left out") {
  const scoped_tuning tuned(with_later_bids(true, blocks_of(32)));
  dice random(115);  // Under one problem in a hundred does so.
  const matrix costs = ordinary_costs(random, cost_type::i32, 15, 16, family::crowded);
  check_contract(by_auction(make_job(cost_type::i32, {costs}, with_limit(-0.7))));
}

TEST_CASE("A block's auction is exact though its prices dwarf the matched costs") {
  const scoped_tuning tuned(blocks_of(32));
  for (const cost_type type : {cost_type::f32, cost_type::f64}) {
    // The diagonal is the best matching, though no row's best choice.
    matrix costs(12, 14);
    for (int row = 0; row < costs.rows; ++row) {
      for (int col = 0; col < costs.cols; ++col) {
        costs(row, col) = row == col ? 0x1p-40L : (row - costs.rows) * (row - col);
      }
    }
    check_contract(by_auction(make_job(type, {costs})));
  }
}

/// Crowded costs, in which the first `rows` rows have only `cols` columns that are not `unwanted`.
job short_of_columns(cost_type type, int rows, int cols, number unwanted) {
  job call = by_auction(job_of(family::rank_one, 3, 14, 16, type));
  for (problem& one : call.problems) {
    for (int row = 0; row < rows; ++row) {
      for (int col = cols; col < one.costs.cols; ++col) one.costs(row, col) = unwanted;
    }
  }
  return call;
}

TEST_CASE("After an auction, a block still finds which rows must go without") {
  const scoped_tuning tuned(blocks_of(32));
  for (const cost_type type : {cost_type::f32, cost_type::f64}) {
    for (const int cols : {4, 7, 8}) {
      job call = short_of_columns(type, 8, cols, inf);
      check_contract(call);
      call.options.partial = true;
      check_contract(call);
    }
  }
}

TEST_CASE("An auction may start from prices that no float can hold") {
  const scoped_tuning tuned(blocks_of(32));
  // Placing the third row takes a path through two huge costs.
  matrix costs(19, 19, inf);
  costs(0, 0) = costs(1, 1) = costs(2, 0) = 0;
  costs(0, 1) = costs(1, 2) = 0x1.8p127L;
  for (int row = 3; row < costs.rows; ++row) {
    for (int col = 3; col < costs.cols; ++col) costs(row, col) = (row - 2) * (col - 2);
  }
  for (const options& given : {options{}, with_limit(DBL_MAX)}) {
    for (const auto& axes : {row_major, column_major}) {
      job call = by_auction(make_job(cost_type::f32, {costs}, given));
      call.axes = axes;
      check_contract(call);
    }
  }
}

TEST_CASE("A block's auction is exact beside big-M costs, used or not") {
  const scoped_tuning tuned(blocks_of(32));
  for (const cost_type type : {cost_type::f32, cost_type::f64, cost_type::i64}) {
    for (const number big_m : {1e9L, 1e18L}) {
      for (const int cols : {5, 8})
        check_contract(short_of_columns(type, 8, cols, round_to(type, big_m)));
    }
  }
}

TEST_CASE(
    "An auction's result depends neither on the block's size nor on the order of its threads") {
  for (const job& call : {by_auction(job_of(family::points, 1, 20, 24, cost_type::i16)),
                          by_auction(job_of(family::crowded, 1, 70, 6))}) {
    const scoped_tuning one_warp(blocks_of(32));
    result expected = solve(call);
    expected.total.clear();  // Its order of summation goes with the group.
    for (const int threads : {32, 64, 128}) {
#if defined(KUHN_STANDIN)
      const standin::scoped_settings order(standin::current_settings().card, threads);
#endif
      const scoped_tuning tuned(blocks_of(threads));
      CHECK(agrees_with(expected, solve(call)));
    }
  }
}

#if defined(KUHN_STANDIN)

TEST_CASE("An auction cuts a block's barriers on its worst case, in the same launch", "[slow]") {
  const scoped_tuning tuned(blocks_of(32));
  for (const auto& [rows, cols] : {std::pair{100, 100}, {200, 70}}) {
    const job call = job_of(family::rank_one, 1, rows, cols);
    const std::uint64_t without =
        work_done_for(by_method(method::shortest_paths, call)).block_barriers;
    for (const method wanted : {method::automatic, method::auction}) {
      const standin::counters done = work_done_for(by_method(wanted, call));
      CHECK(2 * done.block_barriers < without);
      CHECK(done.launches == 1);
    }
  }
}

#endif

}  // namespace
}  // namespace kuhn::test
