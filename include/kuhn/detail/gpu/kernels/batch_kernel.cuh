// The solving launch: each team takes its problems from costs to outputs.
#pragma once

#include <cstddef>
#include <cstdint>

#include <kuhn/detail/core/pipeline.hpp>
#include <kuhn/detail/gpu/driver.cuh>
#include <kuhn/detail/gpu/group/block_group.cuh>
#include <kuhn/detail/gpu/kernels/batch_descriptor.cuh>
#include <kuhn/detail/sources/device_traits.cuh>

namespace kuhn::detail::gpu {

/// One team's state, sized for the padded problem.
template <class Costs>
struct desk {
  using problem_type = problem<typename matrix_maker<Costs>::matrix_type>;
  /// One copy for the team: in every thread it would take a fifth of the registers.
  struct docket {
    extent place;
    problem_type costs;
  };

  docket* in_hand;
  market state;
  double* saved_duals;
  matrix_maker<Costs> matrices;

  KUHN_HOST_DEVICE KUHN_INLINE desk(device_arena& memory, const Costs& costs,
                                    const batch_shape& shape, std::int32_t least_rows = 0)
      : in_hand(memory.take<docket>(1)),
        state(memory, greater(lesser(shape.rows, shape.cols), least_rows),
              greater(shape.rows, shape.cols)),
        saved_duals(memory.take<double>(
            saved_dual_count<typename Costs::value_type>(shape.rows, shape.cols))),
        matrices(memory, costs, shape) {}
};

/// A team's part of one kind of memory: its desk, then a tile. Either may be empty.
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

  /// A flag for each problem, after the blocks' shares, if a second launch follows.
  KUHN_HOST_DEVICE bool* handovers(std::int64_t blocks) const {
    return reinterpret_cast<bool*>(workspace + blocks * in_workspace.bytes());
  }
};

template <class Costs, class Seating = seating>
struct job {
  Costs costs;
  rules given;
  outputs out;
  effort allowed;
  Seating seats;
  roster batch;
};

template <class Team>
inline constexpr int most_threads = Team::is_block ? max_block_threads : lane_block_threads;
/// A cost function is left all the registers that it wants.
template <class Team, class Costs>
inline constexpr int least_blocks = !Team::is_block && is_tagged<Costs> ? lane_blocks_per_sm : 1;

template <class Team, class Costs, class Seating>
KUHN_DEVICE void pick_up(Team& team, const job<Costs, Seating>& work, desk<Costs>& own,
                         std::int64_t index) {
  const extent place = work.batch.locate(team, index);
  auto matrix = own.matrices.make(team, work.costs, place);
  if constexpr (is_tagged<Costs>) work.batch.find_matrix(index, matrix.bytes);
  const bool goes_as_on_host = Team::is_crew || work.given.limit < infinity;
  if (team.rank() == 0) *own.in_hand = {place, orient(matrix, place, goes_as_on_host)};
  team.sync();
}

template <class Team, class Costs>
__global__ void __launch_bounds__((most_threads<Team>), (least_blocks<Team, Costs>))
    solve_batch(const __grid_constant__ job<Costs> work) {
  using Line = line_t<typename Costs::value_type>;
  constexpr bool is_block = Team::is_block;
  const seating& seats = work.seats;
  const batch_shape& shape = work.batch.shape;

  Team team(seats.team_threads, KUHN_DYNAMIC_SHARED());
  const std::int32_t seat = is_block ? 0 : thread_number() / seats.team_threads;
  unsigned char* const shared = KUHN_DYNAMIC_SHARED() + Team::shared_bytes +
                                seat * static_cast<std::int32_t>(seats.in_shared.bytes());
  unsigned char* const global = seats.workspace + blockIdx.x * seats.in_workspace.bytes();
  device_arena memory(!is_block || seats.in_shared.desk_bytes > 0 ? shared : global);
  desk<Costs> own(memory, work.costs, shape);

  for (std::uint32_t index = blockIdx.x * seats.teams_per_block + seat; index < shape.count;) {
    pick_up(team, work, own, index);
    const auto& costs = own.in_hand->costs;
    const std::int64_t tile_bytes = tile<Line>::bytes_for(costs.rows, costs.cols);
    const bool is_shared = !is_block || tile_bytes <= seats.in_shared.tile_bytes;
    const bool has_tile = is_shared || tile_bytes <= seats.in_workspace.tile_bytes;
    unsigned char* const room =
        is_shared ? shared + seats.in_shared.desk_bytes : global + seats.in_workspace.desk_bytes;
    const tile<Line> copy{reinterpret_cast<Line*>(room),
                          has_tile ? tile<Line>::stride_for(costs.rows) : 0};
    bool* is_handed_over = nullptr;
    if (is_block && work.allowed.patience >= 0) {
      is_handed_over = seats.handovers(gridDim.x) + index;
      if (team.rank() == 0) *is_handed_over = false;
    }
    solver<Team, typename desk<Costs>::problem_type> core{team, own.state,    costs,
                                                          copy, work.allowed, is_handed_over};
    solve_problem(team, costs, work.given, core, own.state, own.saved_duals,
                  {work.out, own.in_hand->place, shape.rows, shape.cols});
    // Computed costs need every register, so the index is not kept in one meanwhile.
    if constexpr (!is_tagged<Costs>) index = static_cast<std::uint32_t>(own.in_hand->place.index);
    index += gridDim.x;
    if (!is_block || index >= shape.count) break;
    team.sync();
  }
}

}  // namespace kuhn::detail::gpu
