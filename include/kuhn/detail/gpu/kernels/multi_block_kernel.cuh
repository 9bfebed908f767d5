// The solving launch for large problems: each multi-block group takes its problems from costs to
// outputs.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/kernels/batch_kernel.cuh>
#include <kuhn/detail/gpu/list_stages.cuh>

namespace kuhn::detail::gpu {

template <class Costs>
struct multi_block_storage : temp_storage<Costs> {
  list_memory<line_t<typename Costs::value_type>> lists;

  KUHN_HOST_DEVICE KUHN_INLINE multi_block_storage(device_arena& memory, const Costs& costs,
                                                   const batch_shape& shape)
      : temp_storage<Costs>(memory, memory, costs, shape, 0),
        lists(memory, lesser(shape.rows, shape.cols), greater(shape.rows, shape.cols)) {}
};

struct multi_block_config {
  std::int32_t blocks;
  std::int32_t copy_bytes;
  std::int64_t storage_bytes;
  unsigned char* workspace;
  grid_barrier* barriers;
};

/// What `solve_problem` calls.
template <class Costs>
struct multi_block_solver {
  using problem_type = typename temp_storage<Costs>::problem_type;
  using Line = typename problem_type::line_type;

  multi_block_group& group;
  multi_block_storage<Costs>& own;
  const kernel_params<Costs, multi_block_config>& work;
  unsigned char* room;

  KUHN_DEVICE attempt operator()(const cost_transform& read) const {
    const problem_type& costs = own.descriptor->costs;
    own.state.rows = costs.rows;
    own.state.cols = costs.cols;
    list_stages<problem_type> all({own.lists,
                                   group,
                                   own.state,
                                   {group, *own.descriptor, read},
                                   work.allowed,
                                   read.may_drop_rows});
    if (tile<Line>::bytes_for(costs.rows, costs.cols) <= work.config.copy_bytes &&
        !all.lines.has_contiguous_rows()) {
      const tile<Line> copy{reinterpret_cast<Line*>(room), tile<Line>::stride_for(costs.cols)};
      copy_costs(group, costs, read, all.lines, copy);
      all.lines.switch_to(copy.data, copy.stride);
    }
    return driver(all, read, work.given.method).solve(hint_for(work, own, read));
  }
};

/// Needs a cooperative launch if a multi-block group has several blocks.
template <class Costs>
__global__ void __launch_bounds__(multi_block_threads, 1)
    solve_large(const __grid_constant__ kernel_params<Costs, multi_block_config> work) {
  const multi_block_config& config = work.config;
  const batch_shape& shape = work.batch.shape;
  multi_block_group group(config.blocks, KUHN_DYNAMIC_SHARED(), config.barriers);
  const std::uint32_t group_index = blockIdx.x / config.blocks;
  unsigned char* const global =
      config.workspace + group_index * (config.storage_bytes + config.copy_bytes);
  device_arena memory(global);
  multi_block_storage<Costs> own(memory, work.costs, shape);
  if (group.rank() == 0) own.matrices.set_up(work.costs);

  for (std::uint32_t index = group_index; index < shape.count; index += gridDim.x / config.blocks) {
    if (index != group_index) group.sync();
    pick_up(group, work, own, index);
    multi_block_solver<Costs> core{group, own, work, global + config.storage_bytes};
    solve_problem(group, own.descriptor->costs, work.given, core, own.state, own.saved_duals,
                  {work.out, own.descriptor->place, shape.rows, shape.cols});
  }
}

}  // namespace kuhn::detail::gpu
