// Small inputs of kinds that have broken other solvers, and public instances with known optima.
#include <algorithm>
#include <cfloat>
#include <cstdlib>
#include <fstream>

#include "support/testing.hpp"

namespace kuhn::test {
namespace {

using type = cost_type;

struct known_case {
  const char* name;
  cost_type type;
  matrix costs;
  std::vector<indices> optima;  ///< Every optimal `col_of_row`.
  kuhn::options options = {};
  kuhn::status status = status::optimal;
};

void check_answer(const known_case& known, method way, const axes& order) {
  CAPTURE(known.name, way, order[1].depth);
  job call = make_job(known.type, {known.costs}, known.options);
  call.layout = layout::single;
  call.axes = order;
  call.options.method = way;
  const result found = solve(call);
  const std::vector<indices> optima =
      known.optima.empty() ? std::vector(1, indices(known.costs.rows, -1)) : known.optima;
  CAPTURE(found.col_of_row);
  CHECK(found.status[0] == known.status);
  CHECK(std::count(optima.begin(), optima.end(), found.col_of_row) == 1);
  CHECK(fault_in(call, found) == "");
}

void check_known(const std::vector<known_case>& cases) {
  for (const known_case& known : cases) {
    for (const method way : all_methods) {
      for (const axes& order : {row_major, column_major}) check_answer(known, way, order);
    }
  }
}

// clang-format off
TEST_CASE("Forbidden pairs are avoided, or make a problem infeasible") {
  const options partial = with(&options::partial);
  check_known({
      {"a row has no allowed pair", type::f64,
       {{inf, inf, 7}, {inf, inf, inf}, {inf, 2, inf}}, {}, {}, status::infeasible},
      {"two rows need the same column", type::f32,
       {{inf, 4, inf}, {inf, 6, inf}, {1, inf, 8}}, {}, {}, status::infeasible},
      {"partial keeps the cheaper of those rows", type::f32,
       {{inf, 6, inf}, {inf, 4, inf}, {1, inf, 8}}, {{-1, 1, 0}}, partial},
      {"partial puts the count before the total", type::f32,
       {{1, 50, inf}, {60, inf, inf}, {inf, inf, inf}}, {{1, 0, -1}}, partial},
      {"one forbidden pair would save many dear ones", type::f64,
       {{0, 9, inf, inf}, {inf, 0, 9, inf}, {inf, inf, 0, 9}, {9, inf, inf, inf}}, {{1, 2, 3, 0}}},
      {"a spare column is wholly forbidden", type::f32, {{3, inf, 1}, {2, inf, 5}}, {{2, 0}}},
      {"maximising swaps the infinities", type::f64,
       {{9, 1}, {8, -inf}}, {{1, 0}}, with(&options::maximize)},
  });
}

TEST_CASE("NaN and the winning infinity are errors wherever they lie") {
  const matrix overlaps{{nan, 1}, {2, 3}, {4, 0.5}};
  check_known({
      {"NaN", type::f32, overlaps, {}, {}, status::invalid_cost},
      {"NaN, forbidden", type::f32, overlaps, {{-1, 0, 1}}, with(&options::nan_is_forbidden)},
      {"NaN off every path", type::f32, {{0, 5, 5, nan}, {5, 0, 5, 5}}, {}, {}, status::invalid_cost},
      {"minus infinity", type::f64, {{1, -inf}, {2, 3}}, {}, {}, status::invalid_cost},
      {"infinity, maximised", type::f64,
       {{1, inf}, {2, 3}}, {}, with(&options::maximize), status::invalid_cost},
      {"NaN outranks infeasibility", type::f32, {{inf, inf}, {1, nan}}, {}, {}, status::invalid_cost},
  });
}

TEST_CASE("A big-M cost that must be used does not spoil the rest") {
  const number f = FLT_MAX;
  const number d = DBL_MAX;
  check_known({
      {"a million", type::f64,
       {{-600, 2200, -150, 1e6}, {-2400, 1e6, -2400, -2400}, {-1000, -1000, 1e6, 1e6},
        {1e6, 1e6, 1e6, 1e6}}, {{0, 2, 1, 3}, {0, 3, 1, 2}}},
      {"a column of FLT_MAX", type::f32, {{f, 2}, {f, 1}}, {{0, 1}}},
      {"a block of FLT_MAX", type::f32, {{2, f, f}, {1, f, f}, {f, 4, 3}}, {{1, 0, 2}}},
      {"DBL_MAX, whose sums overflow", type::f64, {{d, d, 2}, {d, d, 1}, {3, 4, d}}, {{1, 2, 0}}},
      {"a sum that overflows, under a limit", type::f64,
       {{-d, 5, 9}, {9, -d, 9}, {-d, -d, 1}}, {{0, 1, 2}}, with_limit(4)},
      {"subnormals, which scaling down rounds away", type::f64,
       {{inf, inf, inf, inf, inf}, {0, d, d, -17 * DBL_TRUE_MIN, d}}, {{-1, 3}},
       with(&options::partial)},
      {"one huge cost has finite duals", type::f64, {{d / 4}}, {{0}}},
  });
}

TEST_CASE("Costs are exact to their last digit, at the ends of their types") {
  const number close = 1.000000000004;
  const number big = 0x1p60L;
  check_known({
      {"tiny doubles", type::f64, {{3e-200, 1e-200}, {1e-200, 3e-200}}, {{1, 0}}},
      {"doubles that are one float", type::f64, {{close, 1}, {1, close}}, {{1, 0}}},
      {"the largest halves", type::f16, {{65504, 65472}, {65472, 65504}}, {{1, 0}}},
      {"uint8", type::u8, {{251, 12, 199}, {4, 255, 238}, {203, 221, 128}}, {{1, 0, 2}}},
      {"int32", type::i32, {{INT32_MAX, INT32_MIN}, {INT32_MIN, INT32_MAX}}, {{1, 0}}},
      {"int64 that are one double", type::i64, {{big + 1, big}, {big, big + 1}}, {{1, 0}}},
      {"the lowest int64 has no negative", type::i64,
       {{INT64_MIN, 0}, {0, INT64_MAX}}, {{1, 0}}, with(&options::maximize)},
      {"a tall matrix", type::i32, {{6, 1}, {8, 8}, {1, 6}}, {{1, -1, 0}}},
  });
}

TEST_CASE("A cost limit is part of the objective") {
  const matrix subnormals =
      chunk({{3, 5, 8, 8}, {7, 6, 8, 4}, {6, 6, 9, 6}, {8, 7, 8, 3}}, type::f32, 0, FLT_TRUE_MIN);
  check_known({
      {"not a filter", type::f64, {{0.25, 0.875}, {0.375, 1}}, {{0, -1}}, with_limit(0.75)},
      {"one pair beats two", type::f64, {{0.125, 0.5}, {0.5, 1}}, {{0, -1}}, with_limit(0.75)},
      {"a cost at the limit", type::f32, {{0.5, 1}, {1, 0.25}}, {{-1, 1}}, with_limit(0.5)},
      {"a subnormal at the limit", type::f32,
       subnormals, {{0, 1, -1, 3}, {0, -1, 1, 3}}, with_limit(8 * FLT_TRUE_MIN)},
      {"not rounded to float", type::f32, {{0.5}}, {{0}}, with_limit(0.5 + 0x1p-40)},
      {"not rounded to an integer", type::i8, {{3, 9}, {9, 4}}, {{0, -1}}, with_limit(3.25)},
      {"maximising keeps what is above", type::i32,
       {{3, 0}, {0, 5}}, {{-1, 1}}, with_limit(3, with(&options::maximize))},
  });
}
// clang-format on

// The instances are from J. E. Beasley's OR-Library.
TEST_CASE("The OR-Library instances have their known optima", "[slow]") {
  const char* const folder = std::getenv("KUHN_DATA");
  int size = 0;
  for (const int optimum : {305, 475, 626, 804, 991, 1176, 1362, 1552}) {
    size += 100;
    const std::string path = std::string(folder != nullptr ? folder : KUHN_DEFAULT_DATA) +
                             "/orlib/assign" + std::to_string(size) + ".txt";
    std::ifstream file(path);
    if (!file) SKIP(path << " is absent");
    int side = 0;
    file >> side;
    matrix costs(side, side);
    for (number& cost : costs.values) file >> cost;
    REQUIRE((file && side == size));

    const result found = solve(make_job(cost_type::i32, {costs}));
    REQUIRE(found.pair_count[0] == size);
    number total = 0;
    for (int row = 0; row < size; ++row) {
      REQUIRE(found.row_of_col.at(found.col_of_row[row]) == row);
      total += costs(row, static_cast<int>(found.col_of_row[row]));
    }
    CHECK(total == optimum);
    CHECK(found.total[0] == optimum);
  }
}

}  // namespace
}  // namespace kuhn::test
