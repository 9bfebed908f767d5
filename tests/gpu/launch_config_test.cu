// Both sides of every choice of group and of memory.
#include "gpu/tuned.cuh"

#include <kuhn/detail/gpu/dispatch/batch_launch.cuh>
#include <kuhn/detail/sources/distance/costs.hpp>

namespace kuhn::test {
namespace {

using detail::gpu::batch_launch_plan;
using detail::gpu::card_limits;
using detail::gpu::launch_config;

constexpr card_limits h100{132, 227 << 10};
constexpr card_limits t4{40, 64 << 10};

struct arrangement : launch_config {
  std::int32_t group_threads;
};

arrangement config_for(const card_limits& card, int count, int rows, int cols) {
  const batch_launch_plan plan(detail::gpu::tagged_costs<float>{},
                               detail::make_shape(count, rows, cols), tuning{});
  arrangement config{};
  const std::int32_t threads = plan.arrange(config, card).threads;
  config.group_threads = plan.has_small_groups() ? detail::gpu::small_group_lanes : threads;
  return config;
}

/// Every way to seat a small batch.
std::vector<tuning> all_configs() {
  const tuning block = blocks_of(64);
  // Room for the state of 14 columns of floats, and little more.
  const tuning no_tile = changed(&tuning::shared_bytes, 512, block);
  const tuning in_workspace = changed(&tuning::shared_bytes, 0, block);
  return {changed(&tuning::small_group_costs, 1024),
          blocks_of(32),
          blocks_of(128),
          no_tile,
          changed(&tuning::computed_copy_bytes, 0, no_tile),
          in_workspace,
          changed(&tuning::most_storage_slots, 2, in_workspace)};
}

TEST_CASE("A problem gets 8 lanes or a block, by its padded size") {
  CHECK(config_for(h100, 1, 16, 8).group_threads == 8);
  CHECK(config_for(h100, 1, 43, 3).group_threads >= 32);
  CHECK(config_for(h100, 1, 41, 25).group_threads > config_for(h100, 1, 43, 3).group_threads);
  for (const auto& [rows, cols] : {std::pair{16, 8}, {43, 3}, {41, 25}, {1, 1024}}) {
    // Nine problems leave a block of small groups partly empty.
    check_contract(job_of(family::crowded, 9, rows, cols));
  }
}

TEST_CASE("Blocks shrink so that a batch runs at once, and no tile keeps a block out") {
  CHECK(config_for(h100, 132, 300, 100).group_threads == 512);
  CHECK(config_for(h100, 132, 300, 100).in_shared.tile_bytes > 0);
  CHECK(config_for(h100, 208, 300, 100).group_threads == 256);
  CHECK(config_for(h100, 208, 300, 100).in_shared.tile_bytes == 0);
  CHECK(config_for(h100, 10000, 300, 100).group_threads == 32);
  CHECK(config_for(t4, 1, 300, 100).in_shared.tile_bytes == 0);
}

TEST_CASE("State that a card's shared memory cannot hold lies in the workspace") {
  CHECK(config_for(t4, 1, 1800, 4).in_workspace.bytes() == 0);
  CHECK(config_for(t4, 1, 3500, 4).in_workspace.bytes() > 0);
  CHECK(config_for(t4, 1, 3500, 4).in_shared.storage_bytes == 0);
  CHECK(config_for(h100, 1, 3500, 4).in_shared.storage_bytes > 0);
  CHECK(config_for(h100, 1, 22000, 4).in_shared.storage_bytes == 0);
  for (const int queries : {1800, 3500, 22000}) {
    check_contract(job_of(family::crowded, 1, queries, 4));
  }
}

TEST_CASE("Problems are solved on both sides of the most rows that shared memory holds", "[slow]") {
  const scoped_tuning tuned(blocks_of(32));
  const auto is_possible = [](int rows) {
    return batch_launch_plan(detail::gpu::tagged_costs<double>{}, detail::make_shape(1, rows, rows),
                             tuning{})
        .is_possible();
  };
  int most = 1;
  while (is_possible(most + 1)) ++most;
  for (const int rows : {most, most + 1})
    check_contract(job_of(family::ties, 1, rows, rows, cost_type::f64));
}

TEST_CASE("Computed costs are copied whole, or not at all, up to a cap") {
  const auto bytes_for = [](int count, int points) {
    const detail::batch_shape shape = detail::make_shape(count, points, points);
    return batch_launch_plan(detail::distance_costs<float>{}, shape, tuning{}).workspace_bytes() >>
           20;
  };
  CHECK(bytes_for(1, 8000) == 245);
  CHECK(bytes_for(1, 100000) < 15);
  CHECK(bytes_for(100, 1024) >= 250);
  CHECK(bytes_for(100, 1024) < 270);
  CHECK(bytes_for(1000, 1024) < 150);
}

TEST_CASE("The group and the place of its memory do not change a matching or its duals") {
  for (const layout kind : {layout::padded, layout::function}) {
    for (const family pattern : {family::crowded, family::ties}) {
      job call = job_of(pattern, 3, 13, 11);
      call.layout = kind;
      check_contract(call);
      const result expected = solve(call);
      for (const tuning& numbers : all_configs()) {
        const scoped_tuning tuned(numbers);
        result found = solve(call);
        found.total.clear();  // Its order of summation goes with the group.
        CHECK(agrees_with(found, expected));
      }
    }
  }
}

TEST_CASE("Every launch configuration handles retries, limits, forbidden pairs and failures") {
  dice random(1);
  for (const tuning& numbers : all_configs()) {
    const scoped_tuning tuned(numbers);
    for (const cost_type type : {cost_type::f32, cost_type::i64}) {
      for (const options& given : {options{}, with(&options::partial), with_limit(3)}) {
        std::vector<matrix> costs(4);
        for (matrix& one : costs) {
          one = hostile_costs(random, type, random.between(0, 14), random.between(1, 14), false);
        }
        job call = make_job(type, costs, given);
        call.layout = random.one_of({layout::padded, layout::function});
        check_contract(call);
      }
    }
  }
}

TEST_CASE("In a ragged batch, the problems that fit get the tile") {
  tuning numbers = blocks_of(64);
  constexpr int column_state_bytes = 32;
  numbers.shared_bytes = 40 * (column_state_bytes + 7 * sizeof(float));
  numbers.computed_copy_bytes = 4 * 40 * 11 * sizeof(float);
  const scoped_tuning tuned(numbers);
  dice random(2);
  std::vector<matrix> costs;
  for (const int targets : {7, 8, 12, 30}) {
    costs.push_back(ordinary_costs(random, cost_type::f32, 40, targets, family::crowded));
  }
  job call = make_job(cost_type::f32, costs);
  check_contract(call);
  call.layout = layout::function;
  check_contract(call);
}

}  // namespace
}  // namespace kuhn::test
