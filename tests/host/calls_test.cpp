// What only the host offers: threads, progress and cancellation, and calls that never allocate.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <future>
#include <mutex>
#include <numeric>
#include <set>
#include <thread>

#include <kuhn/detail/cpu/tuning.hpp>

#include "host/allocation_count.hpp"
#include "host/float_calls.hpp"
#include "support/scene.hpp"
#include "support/testing.hpp"

namespace kuhn::test {
namespace {

job batch_of(int count, int rows, int cols, family kind) {
  dice random(21);
  job call;
  for (int index = 0; index < count; ++index) {
    call.problems.push_back({ordinary_costs(random, call.type, rows, cols - index % 3, kind)});
  }
  return call;
}

/// One instruction set only, so that a callback sees a single call.
result solve_one_way(const job& call) { return solve_once(call, inputs(call)); }

TEST_CASE("Threads across a batch never change its result") {
  job call = batch_of(120, 90, 60, family::ties);
  call.layout = layout::column_blocks;
  const result alone = solve(call);
  CHECK(fault_in(call, alone) == "");
  for (const int count : {2, 3, 64}) {
    call.threads = count;
    CHECK(agrees_with(solve(call), alone));
  }
}

TEST_CASE("Threads within one problem are exact and repeat their result") {
  job call = batch_of(1, 3000, 200, family::points);
  call.threads = 3;
  for (const method way : all_methods) {
    call.options.method = way;
    check_contract(call);
  }
}

TEST_CASE("A large batch uses the threads that it is given, and no more") {
  for (const std::size_t count : {1, 2}) {
    std::mutex guard;
    std::set<std::thread::id> seen;
    const auto seen_count = [&] {
      const std::lock_guard lock(guard);
      seen.insert(std::this_thread::get_id());
      return seen.size();
    };
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    const cost_function cost = [&](int /*problem*/, int row, int col) {
      while (seen_count() < count && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::yield();
      }
      return row == col ? 0.0F : 1.0F;
    };
    solve_function(cost, 64, 100, 100, threads(static_cast<int>(count))).check();
    CHECK(seen.size() == count);
  }
}

TEST_CASE("An exception from a cost function reaches the caller, from any thread") {
  const cost_function cost = [](int problem, int /*row*/, int /*col*/) {
    return problem == 40 ? throw std::domain_error("no cost") : 1.0F;
  };
  CHECK_THROWS_AS(solve_function(cost, 64, 100, 100, threads(1)), std::domain_error);
  CHECK_THROWS_AS(solve_function(cost, 64, 100, 100, threads(3)), std::domain_error);
}

TEST_CASE("Computed costs that are too many to store are solved all the same", "[slow]") {
  constexpr int rows = 600;
  constexpr int cols = detail::cpu::tuning::computed_copy_bytes / sizeof(float) / rows + 1;
  // Points on a line. Three rows want each column: one gets it, and two get its neighbours.
  std::vector<float> x(rows);
  std::vector<float> y(cols);
  for (int row = 0; row < rows; ++row) x[row] = static_cast<float>(5 + row % (rows / 3) * 100);
  std::iota(y.begin(), y.end(), 0.0F);
  const cost_function cost = [&](int /*problem*/, int row, int col) {
    return std::fabs(x[row] - y[col]);
  };
  CHECK(solve_function(cost, 1, rows, cols, threads(2)).total[0] == 400);
  CHECK(solve_clouds({x.data(), rows, 1}, {y.data(), cols, 1}).total == 400);
}

TEST_CASE("Several callers may solve the same input at once") {
  job call = batch_of(40, 120, 110, family::ties);
  call.threads = 2;
  const inputs shared(call);
  const result expected = solve_once(call, shared);
  std::array<std::future<result>, 4> callers;
  for (auto& caller : callers) {
    caller = std::async(std::launch::async, [&] { return solve_once(call, shared); });
  }
  for (auto& caller : callers) CHECK(agrees_with(caller.get(), expected));
}

TEST_CASE("With the caller's buffers, a call allocates nothing") {
  dice random(22);
  for (const int side : {8, 150}) {
    matrix costs = ordinary_costs(random, cost_type::f32, 2 * side, side, family::crowded);
    // A big-M cost that must be used brings in the second attempt too.
    for (int row = 0; row < costs.rows; ++row) costs(row, 0) = 0x1p100;
    const std::vector<float> values(costs.values.begin(), costs.values.end());
    const matrix_view view(values.data(), costs.rows, costs.cols);
    for (const method way : all_methods) {
      options given;
      given.method = way;
      const std::size_t at_start = allocation_count();
      std::vector<std::byte> scratch(float_workspace_bytes(view, given));
      std::int32_t pairs = 0;
      outputs out;
      out.pair_count = &pairs;
      solve_floats(view, out, {scratch.data(), scratch.size()}, given);
      const std::size_t allocations = allocation_count() - at_start;
      CHECK(allocations == 1);  // The test's own `scratch`.
      CHECK(pairs == side);
    }
  }
}

TEST_CASE("Progress rises from 0 to 1, on the calling thread, and changes no result") {
  for (job call : {batch_of(1, 700, 700, family::points), batch_of(60, 150, 150, family::points)}) {
    for (const int count : {1, 2}) {
      call.threads = count;
      call.options.progress = nullptr;
      const result unwatched = solve_one_way(call);
      std::vector<double> shares;
      std::atomic<int> calls_elsewhere{0};
      call.options.progress = [&, caller = std::this_thread::get_id()](double share) {
        if (std::this_thread::get_id() != caller) ++calls_elsewhere;
        shares.push_back(share);
        return true;
      };
      CHECK(agrees_with(solve_one_way(call), unwatched));
      CHECK(calls_elsewhere == 0);
      CHECK(std::is_sorted(shares.begin(), shares.end()));
      // With helpers, the caller may happen to get little of the work.
      if (count > 1) continue;
      REQUIRE(shares.size() >= 2);
      CHECK(shares.front() >= 0);
      CHECK(shares.front() < shares.back());
      CHECK(shares.back() <= 1);
    }
  }
}

TEST_CASE("Cancelling keeps the finished problems and fails the rest") {
  job call = batch_of(60, 150, 150, family::points);
  const result whole = solve_one_way(call);
  int refusals = 0;
  call.options.progress = [&](double share) {
    refusals += share > 0.2;
    return refusals == 0;
  };
  const result found = solve_one_way(call);
  CHECK(refusals == 1);
  CHECK(found.status.front() == status::optimal);
  CHECK(found.status.back() == status::cancelled);
  for (std::size_t index = 0; index < call.problems.size(); ++index) {
    const auto map_of = [&](const result& solved) {
      const std::int64_t* const first = &solved.col_of_row[index * solved.rows];
      return indices(first, first + solved.rows);
    };
    const bool is_cancelled = found.status[index] == status::cancelled;
    CHECK(map_of(found) == (is_cancelled ? indices(found.rows, -1) : map_of(whole)));
    CHECK(std::isnan(found.total[index]) == is_cancelled);
  }
}

TEST_CASE("The slots of cancelled detections still name their layer and image") {
  constexpr int layers = 3;
  constexpr int queries = 3000;
  constexpr int targets = 200;
  scene call{layers, queries, 1, {targets}};
  call.logits.assign(std::size_t{layers} * queries, 0);
  call.boxes.assign(4 * call.logits.size(), 0.5);
  call.labels.assign(targets, 0);
  call.target_boxes.assign(4 * call.labels.size(), 0.25);
  call.given.progress = [](double /*share*/) { return false; };
  const matches found = backend::match(call);
  CHECK(found.status == std::vector(layers, status::cancelled));
  CHECK(found.pair_layer.back() == layers - 1);
  CHECK(found.pair_image == std::vector(std::size_t{layers} * targets, 0));
  CHECK(found.has_bad_query == std::vector<std::uint8_t>(layers, 0));
}

TEST_CASE("One long solve can be cancelled, by any method") {
  job call = batch_of(1, 900, 900, family::rank_one);
  for (const method way : all_methods) {
    call.options.method = way;
    call.options.progress = [](double /*share*/) { return false; };
    const result found = solve_one_way(call);
    CHECK(found.status[0] == status::cancelled);
    CHECK(found.pair_count[0] == 0);
    call.options.progress = [](double /*share*/) -> bool { throw std::domain_error("stop"); };
    CHECK_THROWS_AS(solve_one_way(call), std::domain_error);
  }
}

}  // namespace
}  // namespace kuhn::test
