// The solving launch: each team takes its problems from costs to outputs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <kuhn/detail/gpu/matrix_maker.cuh>
#include <kuhn/detail/gpu/roster.cuh>
#include <kuhn/detail/gpu/solver.cuh>
#include <kuhn/detail/gpu/teams.cuh>
#include <kuhn/detail/pipeline.hpp>

namespace kuhn::detail::gpu {

/// One team's state, sized for the padded problem.
template <class Costs>
struct desk {
  market state;
  double* saved_duals;
  matrix_maker<Costs> matrices;

  KUHN_HOST_DEVICE KUHN_INLINE desk(device_arena& memory, const Costs& costs,
                                    const batch_shape& shape)
      : state(memory, lesser(shape.rows, shape.cols), greater(shape.rows, shape.cols)),
        saved_duals(memory.take<double>(
            saved_dual_count<typename Costs::value_type>(shape.rows, shape.cols))),
        matrices(memory, costs, shape) {}
};

/// A team's part of one kind of memory: its desk, if that is here, then room for a tile.
struct share {
  std::int64_t desk_bytes = 0;
  std::int64_t tile_bytes = 0;

  KUHN_HOST_DEVICE std::int64_t bytes() const { return desk_bytes + tile_bytes; }
};

struct seating {
  std::int32_t team_threads;
  std::int32_t teams_per_block;
  share in_shared;
  share in_workspace;
  unsigned char* workspace;
};

template <class Costs>
struct job {
  Costs costs;
  rules given;
  outputs out;
  effort allowed;
  seating seats;
  roster batch;
};

template <class Team, class Costs>
__global__ void __launch_bounds__(max_block_threads, 1)
    solve_batch(const __grid_constant__ job<Costs> work) {
  using Line = line_t<typename Costs::value_type>;
  constexpr bool is_block = std::is_same_v<Team, block_team>;
  const seating& seats = work.seats;
  const batch_shape& shape = work.batch.shape;

  Team team(seats.team_threads, KUHN_DYNAMIC_SHARED());
  const std::int32_t seat = is_block ? 0 : thread_number() / seats.team_threads;
  unsigned char* const shared = KUHN_DYNAMIC_SHARED() + Team::shared_bytes +
                                seat * static_cast<std::int32_t>(seats.in_shared.bytes());
  unsigned char* const global = seats.workspace + blockIdx.x * seats.in_workspace.bytes();
  device_arena memory(is_block && seats.in_workspace.desk_bytes > 0 ? global : shared);
  desk<Costs> own(memory, work.costs, shape);

  for (std::int64_t index = std::int64_t{blockIdx.x} * seats.teams_per_block + seat;
       index < shape.count; index += gridDim.x) {
    const extent place = work.batch.locate(team, index);
    auto matrix = own.matrices.make(team, work.costs, place);
    if constexpr (is_tagged<Costs>) work.batch.find_matrix(index, matrix.bytes);
    const auto costs = orient(matrix, place, work.given);

    const std::int64_t tile_bytes = tile<Line>::bytes_for(costs.rows, costs.cols);
    unsigned char* room = nullptr;
    if (!is_block || tile_bytes <= seats.in_shared.tile_bytes) {
      room = shared + seats.in_shared.desk_bytes;
    } else if (tile_bytes <= seats.in_workspace.tile_bytes) {
      room = global + seats.in_workspace.desk_bytes;
    }
    const tile<Line> copy{reinterpret_cast<Line*>(room), tile<Line>::stride_for(costs.rows)};
    solver<Team, problem<decltype(matrix)>> core{team, own.state, costs, copy, work.allowed};
    solve_problem(team, costs, work.given, core, own.state, own.saved_duals,
                  {work.out, place, shape.rows, shape.cols});
    if (!is_block || index + gridDim.x >= shape.count) break;
    team.sync();
  }
}

}  // namespace kuhn::detail::gpu
