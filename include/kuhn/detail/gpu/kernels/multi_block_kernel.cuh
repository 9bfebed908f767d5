// The solving launch for large problems: each crew takes its problems from costs to outputs.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/kernels/batch_kernel.cuh>
#include <kuhn/detail/gpu/multi_block_driver.cuh>

namespace kuhn::detail::gpu {

/// The market has room to be turned.
template <class Costs>
struct crew_desk : desk<Costs> {
  list_memory<line_t<typename Costs::value_type>> lists;

  KUHN_HOST_DEVICE KUHN_INLINE crew_desk(device_arena& memory, const Costs& costs,
                                         const batch_shape& shape)
      : desk<Costs>(memory, costs, shape, greater(shape.rows, shape.cols)),
        lists(memory, lesser(shape.rows, shape.cols), greater(shape.rows, shape.cols)) {}
};

struct crew_seating {
  std::int32_t blocks;
  std::int32_t copy_bytes;
  std::int64_t desk_bytes;
  crew_effort allowed;
  unsigned char* workspace;
  meeting_place* places;
  /// Which problems a first launch has left, or null if there was none.
  const bool* handovers;
};

/// Row by row. A warp takes 4 rows of 8 columns, so that it suits either order of the source.
template <class Problem, class Line>
KUHN_DEVICE void lay_out(const crew& team, const line_source<Problem>& lines, const market& state,
                         Line* copy) {
  constexpr std::int32_t run = 8;
  KUHN_COUNT(costs_read, team.rank() == 0 ? std::int64_t{state.rows} * state.cols : 0);
  for_each_own(team, state.rows * round_up(state.cols, run), [&](std::int32_t at) {
    const std::int32_t row = at / run % state.rows;
    const std::int32_t col = at / run / state.rows * run + at % run;
    if (col < state.cols) copy[row * state.cols + col] = lines.at(row, col);
  });
}

/// What `solve_problem` calls.
template <class Costs>
struct crew_solver {
  using problem_type = typename desk<Costs>::problem_type;
  using Line = typename problem_type::line_type;

  crew& team;
  crew_desk<Costs>& own;
  const job<Costs, crew_seating>& work;
  unsigned char* room;

  KUHN_DEVICE attempt operator()(const reading& read) const {
    const problem_type& costs = own.in_hand->costs;
    own.state.rows = costs.rows;
    own.state.cols = costs.cols;
    list_market<problem_type> all{own.lists, team, own.state, {costs, read}, work.seats.allowed};
    const std::int64_t bytes = std::int64_t{sizeof(Line)} * costs.rows * costs.cols;
    if (bytes <= work.seats.copy_bytes && !all.lines.has_contiguous_rows()) {
      lay_out(team, all.lines, own.state, reinterpret_cast<Line*>(room));
      all.lines.switch_to(reinterpret_cast<Line*>(room), costs.cols, 1);
    }
    return ladder<problem_type>(all, read, work.allowed).solve(work.given.method);
  }
};

/// Needs a cooperative launch if a crew has several blocks.
template <class Costs>
__global__ void __launch_bounds__(max_crew_block_threads, 1)
    solve_large(const __grid_constant__ job<Costs, crew_seating> work) {
  const crew_seating& seats = work.seats;
  const batch_shape& shape = work.batch.shape;
  crew team(seats.blocks, KUHN_DYNAMIC_SHARED(), seats.places);
  const std::uint32_t seat = blockIdx.x / seats.blocks;
  unsigned char* const global = seats.workspace + seat * (seats.desk_bytes + seats.copy_bytes);
  device_arena memory(global);
  crew_desk<Costs> own(memory, work.costs, shape);

  bool is_first = true;
  for (std::uint32_t index = seat; index < shape.count; index += gridDim.x / seats.blocks) {
    if (seats.handovers != nullptr && !seats.handovers[index]) continue;
    if (!is_first) team.sync();
    is_first = false;
    pick_up(team, work, own, index);
    crew_solver<Costs> core{team, own, work, global + seats.desk_bytes};
    solve_problem(team, own.in_hand->costs, work.given, core, own.state, own.saved_duals,
                  {work.out, own.in_hand->place, shape.rows, shape.cols});
  }
}

}  // namespace kuhn::detail::gpu
