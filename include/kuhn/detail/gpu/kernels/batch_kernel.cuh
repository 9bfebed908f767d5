// The solving launch: each group takes its problems from costs to outputs.
#pragma once

#include <cstddef>
#include <cstdint>

#include <kuhn/detail/core/pipeline.hpp>
#include <kuhn/detail/gpu/driver.cuh>
#include <kuhn/detail/gpu/group/block_group.cuh>
#include <kuhn/detail/gpu/kernels/batch_descriptor.cuh>
#include <kuhn/detail/sources/device_traits.cuh>

namespace kuhn::detail::gpu {

/// One group's state, sized for the padded problem.
template <class Costs>
struct temp_storage {
  using problem_type = problem<typename matrix_maker<Costs>::matrix_type>;
  /// One copy for the group: in every thread it would take a fifth of the registers.
  struct problem_descriptor {
    extent place;
    problem_type costs;
  };

  problem_descriptor* descriptor;
  dual_state state;
  double* saved_duals;
  matrix_maker<Costs> matrices;

  KUHN_HOST_DEVICE KUHN_INLINE temp_storage(device_arena& memory, const Costs& costs,
                                            const batch_shape& shape, std::int32_t least_rows = 0)
      : descriptor(memory.take<problem_descriptor>(1)),
        state(memory, greater(lesser(shape.rows, shape.cols), least_rows),
              greater(shape.rows, shape.cols)),
        saved_duals(memory.take<double>(
            saved_dual_count<typename Costs::value_type>(shape.rows, shape.cols))),
        matrices(memory, costs, shape) {}
};

/// A group's part of one kind of memory: its temporary storage, then a tile. Either may be empty.
struct storage_layout {
  std::int64_t storage_bytes = 0;
  std::int64_t tile_bytes = 0;

  KUHN_HOST_DEVICE std::int64_t bytes() const { return storage_bytes + tile_bytes; }
};

struct launch_config {
  std::int32_t group_threads;
  std::int32_t groups_per_block;
  storage_layout in_shared;
  storage_layout in_workspace;
  unsigned char* workspace;

  /// A flag for each problem, after the blocks' shares, if a second launch follows.
  KUHN_HOST_DEVICE bool* handovers(std::int64_t blocks) const {
    return reinterpret_cast<bool*>(workspace + blocks * in_workspace.bytes());
  }
};

template <class Costs, class Config = launch_config>
struct kernel_params {
  Costs costs;
  rules given;
  outputs out;
  work_budgets allowed;
  Config config;
  batch_descriptor batch;
};

template <class Group>
inline constexpr int most_threads = Group::is_block ? max_block_threads : lane_block_threads;
/// A cost function is left all the registers that it wants.
template <class Group, class Costs>
inline constexpr int least_blocks = !Group::is_block && is_tagged<Costs> ? lane_blocks_per_sm : 1;

template <class Group, class Costs, class Config>
KUHN_DEVICE void pick_up(Group& group, const kernel_params<Costs, Config>& work,
                         temp_storage<Costs>& own, std::int64_t index) {
  const extent place = work.batch.locate(group, index);
  auto matrix = own.matrices.make(group, work.costs, place);
  if constexpr (is_tagged<Costs>) work.batch.find_matrix(index, matrix.bytes);
  const bool goes_as_on_host = Group::is_multi_block || work.given.limit < infinity;
  if (group.rank() == 0) *own.descriptor = {place, orient(matrix, place, goes_as_on_host)};
  group.sync();
}

template <class Group, class Costs>
__global__ void __launch_bounds__((most_threads<Group>), (least_blocks<Group, Costs>))
    solve_batch(const __grid_constant__ kernel_params<Costs> work) {
  using Line = line_t<typename Costs::value_type>;
  constexpr bool is_block = Group::is_block;
  const launch_config& config = work.config;
  const batch_shape& shape = work.batch.shape;

  Group group(config.group_threads, KUHN_DYNAMIC_SHARED());
  const std::int32_t group_index = is_block ? 0 : thread_number() / config.group_threads;
  unsigned char* const shared = KUHN_DYNAMIC_SHARED() + Group::shared_bytes +
                                group_index * static_cast<std::int32_t>(config.in_shared.bytes());
  unsigned char* const global = config.workspace + blockIdx.x * config.in_workspace.bytes();
  device_arena memory(!is_block || config.in_shared.storage_bytes > 0 ? shared : global);
  temp_storage<Costs> own(memory, work.costs, shape);

  for (std::uint32_t index = blockIdx.x * config.groups_per_block + group_index;
       index < shape.count;) {
    pick_up(group, work, own, index);
    const auto& costs = own.descriptor->costs;
    const std::int64_t tile_bytes = tile<Line>::bytes_for(costs.rows, costs.cols);
    const bool is_shared = !is_block || tile_bytes <= config.in_shared.tile_bytes;
    const bool has_tile = is_shared || tile_bytes <= config.in_workspace.tile_bytes;
    unsigned char* const room = is_shared ? shared + config.in_shared.storage_bytes
                                          : global + config.in_workspace.storage_bytes;
    const tile<Line> copy{reinterpret_cast<Line*>(room),
                          has_tile ? tile<Line>::stride_for(costs.rows) : 0};
    bool* is_handed_over = nullptr;
    if (is_block && work.allowed.work_budget >= 0) {
      is_handed_over = config.handovers(gridDim.x) + index;
      if (group.rank() == 0) *is_handed_over = false;
    }
    solver<Group, typename temp_storage<Costs>::problem_type> core{
        group, own.state, costs, copy, work.allowed, is_handed_over};
    solve_problem(group, costs, work.given, core, own.state, own.saved_duals,
                  {work.out, own.descriptor->place, shape.rows, shape.cols});
    // Computed costs need every register, so the index is not kept in one meanwhile.
    if constexpr (!is_tagged<Costs>)
      index = static_cast<std::uint32_t>(own.descriptor->place.index);
    index += gridDim.x;
    if (!is_block || index >= shape.count) break;
    group.sync();
  }
}

}  // namespace kuhn::detail::gpu
