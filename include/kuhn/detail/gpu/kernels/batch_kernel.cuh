// The solving launch: each group takes its problems from costs to outputs.
#pragma once

#include <cstddef>
#include <cstdint>

#include <kuhn/detail/core/pipeline.hpp>
#include <kuhn/detail/gpu/driver.cuh>
#include <kuhn/detail/gpu/group/block_group.cuh>
#include <kuhn/detail/gpu/kernels/batch_descriptor.cuh>
#include <kuhn/detail/gpu/kernels/planned_arena.cuh>
#include <kuhn/detail/gpu/rows/tile.cuh>
#include <kuhn/detail/gpu/whole_row_stages.cuh>
#include <kuhn/detail/sources/device_traits.cuh>

namespace kuhn::detail::gpu {

/// One group's state, sized for the padded problem.
template <class Costs>
struct temp_storage {
  using problem_type = problem<typename matrix_maker<Costs>::matrix_type>;
  /// One copy for the group: in every thread it would take a fifth of the registers.
  struct problem_descriptor : transformed_problem<problem_type> {
    extent place;
    double* saved_duals;
  };

  problem_descriptor* descriptor;
  solver_state<line_t<typename Costs::value_type>> state;
  double* saved_duals;
  matrix_maker<Costs> matrices;

  /// What grows with the long side comes from `for_cols`.
  KUHN_EITHER_SIDE
  template <class RowArena>
  KUHN_HOST_DEVICE KUHN_INLINE temp_storage(RowArena& for_rows, device_arena& for_cols,
                                            const Costs& costs, const batch_shape& shape,
                                            std::int32_t warps)
      : descriptor(for_rows.template take<problem_descriptor>(1)),
        state(for_rows, for_cols, lesser(shape.rows, shape.cols), greater(shape.rows, shape.cols),
              warps),
        saved_duals(for_cols.take<double>(
            saved_dual_count<typename Costs::value_type>(shape.rows, shape.cols))),
        matrices(for_rows, for_cols, costs, shape) {}
};

/// A group's part of one kind of memory: its columns' state, then a tile. Either may be empty.
template <class Size>
struct storage_layout {
  Size storage_bytes = 0;
  Size tile_bytes = 0;

  KUHN_HOST_DEVICE Size bytes() const { return storage_bytes + tile_bytes; }
};

struct launch_config {
  /// The rows' state, which is always in shared memory, ahead of the rest.
  arena_plan rows;
  storage_layout<std::int32_t> in_shared;
  storage_layout<std::int64_t> in_workspace;
  unsigned char* workspace;

  KUHN_HOST_DEVICE std::int32_t shared_bytes() const { return rows.bytes() + in_shared.bytes(); }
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

using small_group = warp_group<small_group_lanes>;
/// In each block.
inline constexpr std::int32_t small_groups = lane_block_threads / small_group_lanes;

template <class Group>
inline constexpr int most_threads = Group::is_block ? max_block_threads : lane_block_threads;
/// A cost function is left all the registers that it wants.
template <class Group, class Costs>
inline constexpr int least_blocks = !Group::is_block && is_tagged<Costs> ? lane_blocks_per_sm : 1;

template <class Group, class Costs, class Config>
KUHN_DEVICE void pick_up(Group& group, const kernel_params<Costs, Config>& work,
                         temp_storage<Costs>& own, std::int64_t index) {
  const extent place = work.batch.locate(group, index);
  auto matrix = own.matrices.make(group, work.costs, place, work.given);
  if constexpr (is_tagged<Costs>) work.batch.find_matrix(index, matrix.bytes);
  const bool goes_as_on_host = Group::is_multi_block || work.given.has_limit();
  if (group.rank() == 0) {
    own.descriptor->place = place;
    own.descriptor->saved_duals = own.saved_duals;
    own.descriptor->costs = orient(matrix, place, goes_as_on_host);
  }
  group.sync();
}

template <class Costs, class Config>
KUHN_DEVICE dual_hint hint_for(const kernel_params<Costs, Config>& work,
                               const temp_storage<Costs>& own, const cost_transform& read) {
  return work.batch.hint().of_problem(work.batch.shape, own.descriptor->place.index,
                                      own.descriptor->costs.is_transposed, read);
}

/// What `solve_problem` calls: copies the costs to a tile if they fit one, and solves.
template <class Group, class Costs>
struct batch_solver {
  using problem_type = typename temp_storage<Costs>::problem_type;
  using value_type = typename Costs::value_type;
  using Line = line_t<value_type>;

  Group& group;
  temp_storage<Costs>& own;
  const kernel_params<Costs>& work;
  unsigned char* shared_tile;
  unsigned char* workspace_tile;

  KUHN_DEVICE attempt operator()(const cost_transform& read) const {
    const problem_type& costs = own.descriptor->costs;
    own.state.rows = costs.rows;
    own.state.cols = costs.cols;
    const std::int64_t bytes = tile<Line>::bytes_for(costs.rows, costs.cols);
    const std::int32_t stride = tile<Line>::stride_for(costs.cols);
    tiled_source<problem_type> lines{!Group::is_block || bytes <= work.config.in_shared.tile_bytes,
                                     {reinterpret_cast<Line*>(shared_tile), stride},
                                     {group, *own.descriptor, read}};
    const bool has_copy = !is_tagged<Costs> && bytes <= work.config.in_workspace.tile_bytes;
    if (lines.has_tile || has_copy) {
      const tile<Line> copy = is_tagged<Costs> || lines.has_tile
                                  ? lines.copy
                                  : tile<Line>{reinterpret_cast<Line*>(workspace_tile), stride};
      copy_costs(group, costs, read, lines.other, copy);
      if (!lines.has_tile) lines.other.switch_to(copy.data, stride);
    }
    if constexpr (Group::is_block) {
      return solve(lines, read);
    } else {
      return solve(lines.copy, read);
    }
  }

  template <class Source>
  KUHN_DEVICE attempt solve(const Source& lines, const cost_transform& read) const {
    whole_row_stages<value_type, Group, Source> stages{group, own.state, lines, work.allowed};
    return driver(stages, read, work.given.method).solve(hint_for(work, own, read));
  }
};

template <class Group, class Costs>
__global__ void __launch_bounds__((most_threads<Group>), (least_blocks<Group, Costs>))
    solve_batch(const __grid_constant__ kernel_params<Costs> work) {
  constexpr bool is_block = Group::is_block;
  constexpr std::int32_t groups = is_block ? 1 : small_groups;
  const launch_config& config = work.config;
  const batch_shape& shape = work.batch.shape;

  Group group(thread_number(), KUHN_DYNAMIC_SHARED());
  const std::int32_t group_index = is_block ? 0 : thread_number() / small_group_lanes;
  unsigned char* const rows =
      KUHN_DYNAMIC_SHARED() + Group::shared_bytes + group_index * config.shared_bytes();
  unsigned char* const shared = rows + config.rows.bytes();
  unsigned char* const global = config.workspace + blockIdx.x * config.in_workspace.bytes();
  planned_arena for_rows(rows, config.rows);
  device_arena for_cols(!is_block || config.in_shared.storage_bytes > 0 ? shared : global);
  temp_storage<Costs> own(for_rows, for_cols, work.costs, shape, Group::most_warps);
  if (group.rank() == 0) own.matrices.set_up(work.costs);
  const batch_solver<Group, Costs> solver{group, own, work, shared + config.in_shared.storage_bytes,
                                          global + config.in_workspace.storage_bytes};

  for (std::uint32_t index = blockIdx.x * groups + group_index; index < shape.count;) {
    pick_up(group, work, own, index);
    solve_problem(group, own.descriptor->costs, work.given, solver, own.state,
                  own.descriptor->saved_duals,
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
