// Seeded problems of every type, option and method, against the exact oracle.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "support/testing.hpp"

namespace kuhn::test {
namespace {

TEST_CASE("Tiny problems agree with brute force, for every type and option") {
  dice random(1);
  for (const cost_type type : all_cost_types) {
    for (int switches = 0; switches < 16; ++switches) {
      job call = make_job(type, {});
      call.options.maximize = (switches & 1) != 0;
      call.options.partial = (switches & 2) != 0;
      call.options.nan_is_forbidden = (switches & 4) != 0;
      if ((switches & 8) != 0) call.options.cost_limit = is_integer(type) ? 40.25 : 0.4;
      for (int index = 0; index < 20; ++index) {
        const int rows = random.between(1, 5);
        const int cols = random.between(1, 6);
        call.problems.push_back({hostile_costs(random, type, rows, cols, call.options.maximize)});
      }
      check_contract(call);
    }
  }
}

TEST_CASE("Every method solves every family") {
  using shapes = std::vector<std::pair<int, int>>;
  // The stand-in takes a second over one crowded problem of the larger sizes.
  const shapes sizes = backend::linked() == backend::kind::emulated
                           ? shapes{{33, 33}, {100, 12}, {20, 60}}
                           : shapes{{33, 33}, {130, 130}, {300, 40}, {70, 150}};
  dice random(2);
  for (const family kind : all_families) {
    for (const auto& [rows, cols] : sizes) {
      const cost_type type = random.one_of({cost_type::f32, cost_type::f64, cost_type::i32});
      job call = make_job(type, {ordinary_costs(random, type, rows, cols, kind)});
      for (const method way : all_methods) {
        call.options.method = way;
        check_contract(call);
      }
    }
  }
}

TEST_CASE("Every method keeps to limits and forbidden pairs") {
  dice random(3);
  for (const double forbidden_share : {0.3, 0.97}) {
    matrix costs = ordinary_costs(random, cost_type::f32, 110, 120, family::points);
    sprinkle(random, costs, inf, forbidden_share);
    for (options given : {options{}, with(&options::partial), with_limit(-200), with_limit(1e30)}) {
      for (const method way : all_methods) {
        given.method = way;
        check_contract(make_job(cost_type::f32, {costs}, given));
      }
    }
  }
}

TEST_CASE("Sizes around the vector and warp widths are solved") {
  dice random(4);
  for (const int edge : {4, 8, 16, 32, 64, 128, 256, 1024}) {
    for (const int side : {edge - 1, edge, edge + 1}) {
      const int other = std::min(side, 17);
      for (const auto& [rows, cols] : {std::pair{side, other}, {other, side}}) {
        const cost_type type = random.one_of({cost_type::f32, cost_type::f64});
        check_contract(make_job(type, {ordinary_costs(random, type, rows, cols, family::crowded)}));
      }
    }
  }
}

TEST_CASE("Floats are solved at any scale") {
  dice random(5);
  for (const cost_type type : {cost_type::f16, cost_type::bf16, cost_type::f32, cost_type::f64}) {
    job call = make_job(type, {});
    const type_facts& range = facts(type);
    for (const number width :
         {50 * range.tiniest, std::sqrt(range.tiniest), range.highest / 1e4L, 2 * range.highest}) {
      const matrix pattern = draw_pattern(random, family::crowded, 20, 21);
      call.problems.push_back({chunk(pattern, type, -width / 2, width)});
    }
    check_contract(call);
  }
}

TEST_CASE("Doubles are solved on both sides of the sizes at which sums can overflow") {
  dice random(10);
  job call = make_job(cost_type::f64, {});
  for (const int exponent : {900, 930, 959, 962, 996, 1007, 1010}) {
    const matrix pattern = draw_pattern(random, family::points, 32, 70);
    matrix costs = chunk(pattern, call.type, 0, std::scalbn(1.0L, exponent + 4));
    call.problems.push_back({costs});
    sprinkle(random, costs, facts(call.type).highest, 0.9);
    call.problems.push_back({costs});
  }
  check_contract(call);
}

TEST_CASE("Bids do not push the price of a needed column out of reach") {
  // Sixteen rows fight over column 1, which the last row must have at the largest cost.
  matrix costs(20, 21, inf);
  costs(0, 0) = 0x1p959L;
  for (int row = 1; row <= 16; ++row) {
    costs(row, 1) = 0;
    costs(row, row + 1) = 0x1p1000L;
  }
  for (int row = 17; row < 20; ++row) costs(row, 18) = costs(row, 19) = 0;
  costs(19, 1) = facts(cost_type::f64).highest;
  check_contract(make_job(cost_type::f64, {costs}));
}

TEST_CASE("16-bit floats are read exactly, from the subnormals to the largest") {
  dice random(9);
  for (const cost_type type : {cost_type::f16, cost_type::bf16}) {
    job call = make_job(type, {{{facts(type).highest}}});
    for (int exponent = std::ilogb(facts(type).tiniest);
         exponent <= std::ilogb(facts(type).highest); ++exponent) {
      const number cost = std::scalbn(1 + random.unit(), exponent);
      call.problems.push_back({{{round_to(type, cost)}}});
      call.problems.push_back({{{round_to(type, -cost)}}});
    }
    check_contract(call);
  }
}

TEST_CASE("Integers are exact when they differ in the last digits, at both ends of their type") {
  dice random(6);
  for (const cost_type type : all_cost_types) {
    if (!is_integer(type)) continue;
    job call = make_job(type, {});
    for (const int side : {6, 12, 40}) {
      matrix costs = chunk(draw_pattern(random, family::uniform, side, side), type, 0, 30);
      for (number& cost : costs.values) {
        cost = random.chance(0.1) ? facts(type).lowest + cost : facts(type).highest - cost;
      }
      call.problems.push_back({costs});
    }
    check_contract(call);
    call.options.maximize = true;
    check_contract(call);
  }
}

TEST_CASE("A big-M cost of any size and sign leaves the other costs their order") {
  dice random(7);
  for (const cost_type type : {cost_type::bf16, cost_type::f32, cost_type::f64, cost_type::i64}) {
    job call = make_job(type, {});
    for (const number size : {1e6L, 1e18L, 1e30L, facts(type).highest}) {
      for (const auto& [sign, share] : {std::pair{1, 0.85}, {-1, 0.1}}) {
        for (const int side : {8, 8, 8, 35}) {
          matrix costs = ordinary_costs(random, type, side, side);
          sprinkle(random, costs, round_to(type, sign * size), side > 8 && sign > 0 ? 0.96 : share);
          call.problems.push_back({costs});
        }
      }
    }
    check_contract(call);
  }
}

TEST_CASE("Large values of three sizes leave the ordinary costs their order, under every option") {
  dice random(11);
  for (const cost_type type : {cost_type::bf16, cost_type::f32, cost_type::f64, cost_type::i64}) {
    for (const options& given : {options{}, with(&options::maximize), with(&options::partial),
                                 with_limit(300.1), with_limit(1e24)}) {
      job call = make_job(type, {}, given);
      for (const auto& [rows, cols] : {std::pair{4, 4}, {7, 9}, {12, 12}, {20, 11}}) {
        matrix costs = ordinary_costs(random, type, rows, cols);
        add_large_values(random, costs, type, 3);
        if (given.partial && !is_integer(type)) sprinkle(random, costs, inf, 0.8);
        call.problems.push_back({costs});
      }
      check_contract(call);
    }
  }
}

TEST_CASE("Padding of 1e18 and gates of the largest value leave the ordinary costs their order") {
  dice random(12);
  for (const cost_type type : {cost_type::f32, cost_type::f64}) {
    matrix costs = ordinary_costs(random, type, 40, 40);
    for (int row = 0; row < 40; ++row) {
      for (int col = 35; col < 40; ++col) costs(row, col) = round_to(type, 1e18L);
    }
    sprinkle(random, costs, facts(type).highest, 0.5);
    check_contract(make_job(type, {costs}));
  }
}

TEST_CASE("An ordinary cost decides between matchings whose large values tie") {
  check_contract(make_job(cost_type::f64, {{{1e18, 2e18}, {-0.5, 1e18}},
                                           {{1e18, 2e18}, {0.5, 1e18}},
                                           {{1e18, 0.25}, {-0.5, -1e18}},
                                           {{1e30, 1e30, 1e30}, {1e18, 1e18, 1e18}, {0, 0, -1}}}));
}

TEST_CASE("A constant matrix gives the identity") {
  for (const auto& [rows, cols] : {std::pair{3, 3}, {5, 40}, {40, 5}, {70, 70}, {130, 140}}) {
    indices identity(rows, -1);
    std::iota(identity.begin(), identity.begin() + std::min(rows, cols), 0);
    for (const method way : all_methods) {
      for (const axes& order : {row_major, column_major}) {
        CAPTURE(rows, cols, way, order[1].depth);
        job call = make_job(cost_type::f32, {matrix(rows, cols, 7)});
        call.options.method = way;
        call.axes = order;
        CHECK(solve(call).col_of_row == identity);
      }
    }
  }
}

TEST_CASE("The same call breaks ties the same way") {
  dice random(8);
  for (const int side : {9, 60, 140}) {
    job call = make_job(cost_type::f32,
                        {ordinary_costs(random, cost_type::f32, side, side, family::ties)});
    const result first = solve(call);
    call.misalignment = 1;
    CHECK(agrees_with(solve(call), first));
  }
}

}  // namespace
}  // namespace kuhn::test
