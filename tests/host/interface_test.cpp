// The public types as a user meets them: views, results, `verify`, and what misuse is told.
#include <cmath>
#include <utility>

#include <kuhn/distance_view.hpp>
#include <kuhn/verify.hpp>

#include "host/float_calls.hpp"
#include "support/testing.hpp"

namespace kuhn::test {
namespace {

using narrow_indices = std::vector<std::int32_t>;

/// As 3x4, the best pairs are (0, 1), (1, 0) and (2, 3).
constexpr std::array<float, 12> costs = {4, 1, 7, 9, 2, 0, 8, 6, 5, 3, 9, 4};
matrix_view<float> wide() { return {costs.data(), 3, 4}; }

template <std::size_t Rank>
struct mdspan_like {
  const float* data;
  std::array<std::size_t, Rank> extents;
  std::array<std::size_t, Rank> strides;

  static constexpr std::size_t rank() { return Rank; }
  const float* data_handle() const { return data; }
  std::size_t extent(std::size_t axis) const { return extents[axis]; }
  std::size_t stride(std::size_t axis) const { return strides[axis]; }
};

TEST_CASE("A solution holds both maps, the sorted pairs and the total") {
  const solution<> found = solve_floats(wide());
  CHECK_NOTHROW(found.check());
  CHECK(found.col_of_row == narrow_indices{1, 0, 3});
  CHECK(found.row_of_col == narrow_indices{1, 0, -1, 2});
  CHECK(found.pair_row == narrow_indices{0, 1, 2});
  CHECK(found.pair_col == narrow_indices{1, 0, 3});
  CHECK(found.total == 7);
  CHECK(solve_floats(wide(), with_limit(0.5)).pair_row == narrow_indices{1});
}

#ifdef KUHN_TEST_FLOAT16
TEST_CASE("The compiler's own _Float16 is a cost") {
  // The largest value, a subnormal, and two that differ in the last bit.
  const std::array<_Float16, 6> halves = {65504, -0x1p-24, 2048, 1025, 4096, 1024};
  const solution<> found = solve_floats(matrix_view(halves.data(), 2, 3));
  CHECK(found.col_of_row == narrow_indices{1, 2});
  CHECK(found.total == 1024 - 0x1p-24);
}
#endif

TEST_CASE("check() names the first problem that failed") {
  const std::array<float, 3> singles = {1, INFINITY, NAN};
  CHECK_THROWS_AS(solve_floats(matrix_view(&singles[2], 1, 1)).check(), solve_error);
  try {
    solve_floats(batch_view(singles.data(), 3, 1, 1)).check();
    FAIL("nothing was thrown");
  } catch (const solve_error& error) {
    CHECK(error.status() == status::infeasible);
    CHECK(error.problem() == 1);
    CHECK(std::string(error.what()).find("kuhn: problem 1: infeasible") == 0);
  }
}

TEST_CASE("Anything shaped like an mdspan is a view") {
  const mdspan_like<2> transposed{costs.data(), {4, 3}, {1, 4}};
  CHECK(solve_floats(matrix_view(transposed)).col_of_row == narrow_indices{1, 0, -1, 2});
  const mdspan_like<3> batch{costs.data(), {3, 2, 2}, {4, 2, 1}};
  CHECK(solve_floats(batch_view(batch)).total == std::vector<double>{8, 8, 9});
}

TEST_CASE("Counts may be a container, and an empty view may be null") {
  const std::vector<long long> widths = {1, 3};
  CHECK(solve_floats(column_blocks(wide(), 2, widths)).total == std::vector<double>{2, 11});
  CHECK(solve_floats(matrix_view<float>(std::vector<float>().data(), 0, 5)).row_of_col ==
        narrow_indices(5, -1));
}

TEST_CASE("verify proves an optimum, under each option") {
  const options maximize = with(&options::maximize);
  for (const options& given : {options{}, maximize, with_limit(3), with_limit(8.5, maximize)}) {
    for (const matrix_view<float>& view : {wide(), matrix_view(costs.data(), 4, 3)}) {
      CHECK(verify(view, solve_floats(view, given), given) == 0);
    }
  }
  const std::array<int, 2> widths = {1, 3};
  const batch_view batch = column_blocks(wide(), 2, widths);
  batch_solution<> found = solve_floats(batch);
  CHECK(verify(batch, found) == 0);
  found.col_duals.back() -= 100;
  CHECK(verify(batch, found) > 0);
}

TEST_CASE("verify rejects what is not optimal") {
  solution<> found = solve_floats(wide());
  SECTION("a worse matching, by its excess") {
    std::swap(found.col_of_row[0], found.col_of_row[1]);
    std::swap(found.row_of_col[0], found.row_of_col[1]);
    CHECK(verify(wide(), found) == 1);
    // No duals can vouch for it.
    found.row_duals = {4, 0, 4};
    found.col_duals = {0, 0, 0, 0};
    CHECK(verify(wide(), found) >= 1);
  }
  SECTION("the solution of another objective") {
    CHECK(verify(wide(), found, with(&options::maximize)) > 0);
  }
  SECTION("maps that disagree") {
    found.col_of_row[0] = 2;
    CHECK(verify(wide(), found) == INFINITY);
  }
  SECTION("an index out of range") {
    found.row_of_col[2] = 3;
    CHECK(verify(wide(), found) == INFINITY);
  }
  SECTION("a missing pair") {
    found.col_of_row[2] = found.row_of_col[3] = -1;
    CHECK(verify(wide(), found) == INFINITY);
  }
  SECTION("a pair that is forbidden, or NaN") {
    std::array<float, 12> changed = costs;
    for (const float cost : {INFINITY, NAN}) {
      changed[1] = cost;
      CHECK(verify(matrix_view(changed.data(), 3, 4), found) == INFINITY);
    }
  }
  SECTION("a partial matching, which has no duals") {
    const options partial = with(&options::partial);
    CHECK(verify(wide(), solve_floats(wide(), partial), partial) == INFINITY);
  }
  SECTION("another shape") {
    CHECK(refusal_of([&] { verify(matrix_view(costs.data(), 4, 3), found); }) ==
          "kuhn: the solution does not have the view's shape");
  }
}

TEST_CASE("A bad view is refused, naming the cause") {
  const batch_view batch(costs.data(), 2, 2, 3);
  const std::array<int, 2> two = {2, 2};
  const std::array<int, 3> three = {1, 1, 1};
  CHECK(refusal_of([] { return matrix_view(static_cast<float*>(nullptr), 1, 1); }) ==
        "kuhn: the costs are a null pointer");
  CHECK(refusal_of([] { return batch_view(static_cast<matrix_view<float>*>(nullptr), 1); }) ==
        "kuhn: the array of matrices is a null pointer");
  CHECK(refusal_of([&] { return batch.with_col_counts(three); }) ==
        "kuhn: the number of counts is 3, but must be 2");
  CHECK(refusal_of([&] { return batch.with_col_counts(static_cast<int*>(nullptr)); }) ==
        "kuhn: the counts are a null pointer");
  CHECK(refusal_of([&] { return batch.with_row_counts(two).with_row_counts(two); }) ==
        "kuhn: this view already has counts for that side");
  CHECK(refusal_of([&] { return batch.with_row_counts(on_device(two.data())); }) ==
        "kuhn: the counts are on the device, but the costs are on the host");
  CHECK(refusal_of([&] { solve_floats(diagonal_blocks(batch, two)); }) ==
        "kuhn: the sum of the column counts is 4, but must be from 0 to 3");
  CHECK(refusal_of([&] { distance_view(wide(), matrix_view(costs.data(), 4, 3)); }) ==
        "kuhn: the points of x and y differ in dimension");
  CHECK(refusal_of([&] { distance_view(batch, batch_view(costs.data(), 1, 2, 3)); }) ==
        "kuhn: x and y hold different numbers of clouds");
}

TEST_CASE("A bad call is refused, naming the cause") {
  CHECK(refusal_of([] { solve_floats(wide(), {}, threads(0)); }) ==
        "kuhn: the thread count is 0, but must be from 1 to 4096");
  CHECK(refusal_of([] { solve_floats(wide(), {}, {nullptr, 1 << 20}); }) ==
        "kuhn: the workspace has 0 bytes, but this call needs " +
            std::to_string(float_workspace_bytes(wide())) + " (see workspace_bytes)");

  std::int64_t integer_total = 0;
  outputs totals;
  totals.total = &integer_total;
  CHECK(refusal_of([&] { solve_floats(wide(), totals, {nullptr, 0}); }) ==
        "kuhn: outputs.total must be int64 for integer costs, and double for floating costs");

  std::int32_t narrow_col = 0;
  outputs pairs;
  pairs.pair_col = &narrow_col;
  const batch_view many_cols(costs.data(), 1 << 20, 1, 1 << 12, {0, 0, 0});
  CHECK(refusal_of([&] {
          solve_floats(many_cols, pairs, {nullptr, 0}, with(&options::offset_pair_cols));
        }) == "kuhn: offset columns may pass 2^31 in this batch: use int64 indices");
}

}  // namespace
}  // namespace kuhn::test
