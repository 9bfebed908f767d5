// `block_assign` and `warp_assign`, inside a user's kernel.
#include "device/own_kernel.hpp"
#include "gpu/tuned.cuh"

#include <algorithm>
#include <cmath>

namespace kuhn::test {
namespace {

job single(const own_kernel& kernel, const matrix& costs, const options& given = {}) {
  job call = make_job(kernel.type, {costs}, given);
  call.layout = layout::single;
  return call;
}

void check_result(const job& call, const result& found) {
  const std::string fault = fault_in(call, found);
  INFO((fault.empty() ? fault : fault + "\n" + describe(call)));
  CHECK(fault.empty());
}

/// In one launch, so that groups work side by side and each uses its storage again.
void check_all(const own_kernel& kernel, const std::vector<job>& calls) {
  const std::vector<result> found = solve_in(kernel, calls);
  for (std::size_t at = 0; at < calls.size(); ++at) check_result(calls[at], found[at]);
}

/// 1024 threads are slow to imitate, so they get a test of their own.
std::vector<own_kernel> quick_kernels() {
  return {own_kernels[0], own_kernels[1], own_kernels[3], own_kernels[4], own_kernels[5]};
}

std::vector<options> every_option() {
  return {{},
          with(&options::maximize),
          with(&options::partial),
          with(&options::nan_is_forbidden),
          with_limit(3),
          with_limit(3, with(&options::maximize)),
          with_limit(detail::infinity)};
}

TEST_CASE("A kernel's own solver fills its storage, either way round, and uses it again") {
  dice random(1);
  for (const own_kernel& kernel : quick_kernels()) {
    const int most = std::min(kernel.most_rows, kernel.most_cols);
    std::vector<job> calls;
    for (const auto& [rows, cols] : {std::pair{kernel.most_rows, kernel.most_cols},
                                     {1, 1},
                                     {kernel.most_rows, 2},
                                     {0, 3},
                                     {2, kernel.most_cols},
                                     {3, 0},
                                     {most, most},
                                     {0, 0},
                                     {most - 1, most}}) {
      calls.push_back(
          single(kernel, ordinary_costs(random, kernel.type, rows, cols, family::points)));
      calls.back().has_wide_indices = random.chance(0.3);
    }
    check_all(kernel, calls);
  }
}

TEST_CASE("A block of 1024 threads splits each row between its warps") {
  const own_kernel& kernel = own_kernels[2];
  dice random(2);
  check_all(kernel, {single(kernel, ordinary_costs(random, kernel.type, 3, 140, family::crowded))});
}

TEST_CASE("A kernel's own solver takes every option and method, on hostile costs") {
  dice random(3);
  for (const own_kernel& kernel : quick_kernels()) {
    std::vector<job> calls;
    for (options given : every_option()) {
      for (const method wanted : all_methods) {
        given.method = wanted;
        const int rows = random.between(1, std::min(kernel.most_rows, 12));
        const int cols = random.between(1, std::min(kernel.most_cols, 12));
        calls.push_back(
            single(kernel, hostile_costs(random, kernel.type, rows, cols, given.maximize), given));
      }
    }
    check_all(kernel, calls);
  }
}

TEST_CASE("A kernel's own solver runs auctions, and gives what a batch gives") {
  for (const own_kernel& kernel : {own_kernels[0], own_kernels[1], own_kernels[3]}) {
    const scoped_tuning tuned(blocks_of(32));
    job call = by_auction(job_of(family::rank_one, 1, 18, 21, kernel.type));
    call.layout = layout::single;
    result found = solve_in(kernel, {call})[0];
    check_result(call, found);
    found.total.clear();  // Its order of summation goes with the group.
    CHECK(agrees_with(found, solve(call)));
  }
}

TEST_CASE("A kernel's own solver tries again where double arithmetic is not enough") {
  dice random(4);
  // Each has a block of costs that no matching avoids, beside which the others round away.
  const auto beside = [&](const own_kernel& kernel, number big_m) {
    matrix costs = ordinary_costs(random, kernel.type, 8, 8, family::crowded);
    for (int row = 0; row < 5; ++row) {
      for (int col = 2; col < 8; ++col) costs(row, col) = big_m;
    }
    return single(kernel, costs);
  };
  check_all(own_kernels[0], {beside(own_kernels[0], 0x1p100L)});
  check_all(own_kernels[1], {beside(own_kernels[1], 0x1p62L), beside(own_kernels[1], -0x1p63L)});
  check_all(own_kernels[3],
            {beside(own_kernels[3], 0x1p100L), beside(own_kernels[3], 0x1.fp1023L)});
}

// nvcc may fuse a multiplication and an addition in one inlined copy of a function, and not in
// another.
TEST_CASE("A cost function whose last bit varies between calls still gets its matching") {
  for (const own_kernel& kernel : {own_kernels[0], own_kernels[3]}) {
    for (const method wanted : {method::shortest_paths, method::auction}) {
      job call = by_method(wanted, job_of(family::points, 1, 9, 21, kernel.type));
      call.layout = layout::single;
      CHECK(solve_in(kernel, {call}, true)[0].col_of_row == solve(call).col_of_row);
    }
  }
}

TEST_CASE("A kernel's own solver writes any one output alone") {
  const own_kernel& kernel = own_kernels[4];
  dice random(5);
  std::vector<job> calls(output_count + 1,
                         single(kernel, ordinary_costs(random, kernel.type, 7, 4), with_limit(0)));
  for (int bit = 0; bit < output_count; ++bit) calls[bit].wanted_outputs = 1U << bit;
  const std::vector<result> found = solve_in(kernel, calls);
  check_result(calls.back(), found.back());
  for (const result& some : found) CHECK(agrees_with(some, found.back()));
}

TEST_CASE("A kernel's own solver reports a size that is too large or negative, and goes on") {
  for (const own_kernel& kernel : quick_kernels()) {
    std::vector<job> calls{single(kernel, matrix(kernel.most_rows + 1, 2)),
                           single(kernel, matrix(2, kernel.most_cols + 1)),
                           single(kernel, matrix(0, 3)), single(kernel, matrix(3, 0)),
                           single(kernel, {{2, 1}, {1, 2}})};
    calls[0].problems[0].bad_rows = kernel.most_rows + 1;
    calls[1].problems[0].bad_cols = kernel.most_cols + 1;
    calls[2].problems[0].bad_rows = -1;
    calls[3].problems[0].bad_cols = INT32_MIN;
    check_all(kernel, calls);
  }
}

TEST_CASE("A kernel's own solver reports a limit that is NaN") {
  for (const own_kernel& kernel : quick_kernels()) {
    const options given = with_limit(detail::not_a_number);
    const result found = solve_in(kernel, {single(kernel, {{2, 1}, {1, 2}}, given)})[0];
    CHECK(found.status[0] == status::invalid_cost);
    CHECK(found.col_of_row == indices{-1, -1});
    CHECK(found.pair_count[0] == 0);
    CHECK(std::isnan(found.row_duals[0]));
  }
}

}  // namespace
}  // namespace kuhn::test
