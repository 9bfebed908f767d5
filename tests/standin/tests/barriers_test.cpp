#include <cooperative_groups.h>

#include <algorithm>
#include <catch2/generators/catch_generators.hpp>

#include "support.hpp"

using standin::fault;

namespace {

// Atomics throughout, so that a dropped barrier gives a wrong count and not a data race.
void arrive_late(int* arrivals, unsigned delay) {
  for (unsigned turn = 0; turn < delay; ++turn) __nanosleep(1);
  increment(arrivals);
}

constexpr int warp_barrier_line = __LINE__ + 6;
constexpr int block_barrier_line = warp_barrier_line + 3;
constexpr int grid_barrier_line = warp_barrier_line + 6;
__global__ void count_early_wakers(int* early, int* in_warp, int* in_block, int* in_grid) {
  const unsigned warp = blockIdx.x * 2 + threadIdx.x / 32;
  arrive_late(&in_warp[warp], threadIdx.x % 32);
  __syncwarp();
  if (atomicAdd(&in_warp[warp], 0) != 32) increment(early);
  arrive_late(&in_block[blockIdx.x], warp % 2 * 8);
  __syncthreads();
  if (atomicAdd(&in_block[blockIdx.x], 0) != 64) increment(early);
  arrive_late(in_grid, blockIdx.x * 8);
  cooperative_groups::this_grid().sync();
  if (atomicAdd(in_grid, 0) != 128) increment(early);
}

// Not a lambda inside CHECK, where every call would have the macro's line.
__global__ void waits_at_two_barriers() {
  if (thread_rank() < 32) __syncthreads();
  if (thread_rank() >= 32) __syncthreads();
}

int early_wakers() {
  const device_ints counts(8);
  int* at = counts.data();
  launch({2, 64, 0, nullptr, true}, count_early_wakers, at, at + 1, at + 5, at + 7);
  return counts.to_host()[0];
}

std::vector<int> arrival_order(std::uint64_t seed) {
  const standin::scoped_settings settings(standin::h100, seed);
  const device_ints order(129);
  launch(
      {2, 64},
      [](int* out) {
        out[1 + atomicAdd(out, 1)] =
            static_cast<int>(cooperative_groups::this_grid().thread_rank());
      },
      order.data());
  return order.to_host();
}

}  // namespace

TEST_CASE("barriers hold every thread back, and are counted") {
  const standin::scoped_settings settings(standin::h100, GENERATE(0U, 1U, 2U));
  standin::reset_counters();
  CHECK(early_wakers() == 0);
  const standin::counters counted = standin::read_counters();
  CHECK(counted.launches == 1);
  CHECK(counted.warp_collectives == 4);
  CHECK(counted.block_barriers == 2);
  CHECK(counted.grid_barriers == 1);
}

TEST_CASE("each executed barrier is listed and can be dropped") {
  const std::string line =
      ":" + std::to_string(GENERATE(+warp_barrier_line, +block_barrier_line, +grid_barrier_line));
  CHECK(early_wakers() == 0);
  const std::vector<std::string> sites = standin::executed_barriers();
  CHECK(std::count(sites.begin(), sites.end(), __FILE__ + line) == 1);

  const auto wakers_without = [](const std::string& site) {
    standin::settings wanted;
    wanted.dropped_barrier = site;
    const standin::scoped_settings settings(wanted);
    return early_wakers();
  };
  CHECK(wakers_without(__FILE__ + line) > 0);
  CHECK(wakers_without("barriers_test.cpp" + line) > 0);
  CHECK(wakers_without("test.cpp" + line) == 0);
}

TEST_CASE("block votes count the threads that have not returned") {
  const device_ints votes(4);
  launch(
      {1, 100},
      [](int* out) {
        if (thread_rank() >= 70) return;
        const int count = __syncthreads_count(thread_rank() % 2);
        const int any = __syncthreads_or(thread_rank() == 69);
        const int all = __syncthreads_and(1);
        const int all_but_one = __syncthreads_and(thread_rank());
        if (thread_rank() == 0)
          *reinterpret_cast<int4*>(out) = make_int4(count, any, all, all_but_one);
      },
      votes.data());
  CHECK(votes.to_host() == std::vector{35, 1, 1, 0});
}

TEST_CASE("a seed gives its own order, and repeats it") {
  const std::vector<int> round_robin = arrival_order(0);
  CHECK(std::is_sorted(round_robin.begin() + 1, round_robin.end()));
  CHECK(arrival_order(1) == arrival_order(1));
  CHECK(arrival_order(1) != arrival_order(2));
  CHECK(arrival_order(1) != round_robin);
}

TEST_CASE("a block can spin until another block acts") {
  const standin::scoped_settings settings(standin::t4, GENERATE(0U, 1U, 2U));
  const device_ints turn(1);
  launch(
      {2, 1},
      [](int* next) {
        while (atomicAdd(next, 0) != 1 - static_cast<int>(blockIdx.x)) __nanosleep(1);
        increment(next);
      },
      turn.data());
  CHECK(turn.to_host()[0] == 2);
}

TEST_CASE("stuck kernels are reported, and the runtime recovers") {
  standin::settings wanted;
  wanted.step_budget = 100'000;
  const standin::scoped_settings settings(wanted);
  CHECK(causes(fault::divergent_collective, [] { launch({1, 64}, waits_at_two_barriers); }));
  CHECK(causes(fault::deadlock, [] {
    launch({1, 32}, [] { thread_rank() == 0 ? __syncthreads() : __syncwarp(); });
  }));
  CHECK(causes(fault::deadlock, [] {
    launch({2, 4, 0, nullptr, true}, [] {
      if (blockIdx.x == 0) cooperative_groups::this_grid().sync();
    });
  }));
  CHECK(causes(fault::runaway_kernel, [] {
    launch({1, 4}, [] {
      for (;;) __syncthreads();
    });
  }));
  CHECK(causes(fault::bad_launch,
               [] { launch({1, 4}, [] { cooperative_groups::this_grid().sync(); }); }));
  CHECK(causes(fault::illegal_instruction, [] {
    launch({1, 4}, [] { __trap(); });
    CHECK(cudaDeviceSynchronize() == cudaErrorLaunchFailure);
    CHECK(launch({1, 1}, do_nothing) == cudaErrorLaunchFailure);
  }));
  CHECK(early_wakers() == 0);
}
