#include "fuzz/random_job.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/backend.hpp"
#include "support/random_costs.hpp"

namespace kuhn::test {
namespace {

struct batch_size {
  int count;
  int rows;
  int cols;
};

batch_size draw_size(dice& random, int largest_side) {
  const number share = random.unit();
  const int most = std::min(largest_side, share < 0.55   ? 7
                                          : share < 0.77 ? 20
                                          : share < 0.9  ? 70
                                          : share < 0.96 ? 160
                                                         : largest_side);
  const int short_side = random.between(random.chance(0.03) ? 0 : most * 2 / 5, most);
  int long_side = random.one_of({short_side, short_side + 1, random.between(short_side, 2 * most)});
  // Around a multiple of the vector and warp widths.
  if (random.chance(0.1)) long_side = long_side / 32 * 32 + random.between(31, 33);
  if (most <= 20 && random.chance(0.06)) long_side = random.between(most, 5 * largest_side);

  const bool is_small = short_side * long_side <= 100;
  const int count = random.chance(0.01)               ? 0
                    : is_small && random.chance(0.03) ? random.between(20, 150)
                                                      : random.between(1, is_small ? 5 : 2);
  if (random.chance(0.5)) return {count, short_side, long_side};
  return {count, long_side, short_side};
}

/// One problem whose short side is drawn evenly. Rows compete the most in or near a square.
batch_size draw_contested_size(dice& random, int smallest_side, int largest_side) {
  const int short_side = random.between(smallest_side, largest_side);
  const int long_side =
      short_side + random.one_of({0, random.between(1, 4), random.between(0, 2 * short_side)});
  if (random.chance(0.5)) return {1, short_side, long_side};
  return {1, long_side, short_side};
}

void draw_call_form(dice& random, job& call) {
  do {
    call.type = random.chance(0.5) ? random.one_of({cost_type::f32, cost_type::f64, cost_type::i64})
                                   : all_cost_types[random.bits() % all_cost_types.size()];
    call.layout = static_cast<layout>(random.between(0, static_cast<int>(layout::distances)));
    call.is_simple_call = random.chance(0.2);
  } while (!is_compiled(call));
  call.prefers_own_kernel = random.chance(0.5);
  call.has_wide_indices = random.chance(0.5);
  if (random.chance(0.1)) call.wanted_outputs &= random.bits();
  call.threads = random.one_of({1, 1, 1, 2, 3});
}

void draw_storage(dice& random, job& call) {
  call.axes = random.chance(0.5) ? row_major : column_major;
  if (random.chance(0.1)) std::swap(call.axes[0].depth, call.axes[random.between(1, 2)].depth);
  for (axis& one : call.axes) {
    one.gap = random.chance(0.15) ? random.between(1, 3) : 0;
    one.is_reversed = random.chance(0.1);
  }
  call.misalignment = random.chance(0.5) ? random.between(1, 7) : 0;
  call.spare_rows = random.chance(0.15) ? random.between(1, 9) : 0;
  call.spare_cols = random.chance(0.15) ? random.between(1, 9) : 0;
  call.has_wide_counts = random.chance(0.5);
  call.row_counts_on_device = random.chance(0.25);
  call.col_counts_on_device = random.chance(0.35);
}

matrix draw_cloud(dice& random, cost_type type, int points, int dimensions, number width) {
  const family kind = random.one_of({family::uniform, family::uniform, family::ties});
  matrix cloud = chunk(draw_pattern(random, kind, points, dimensions), type, -width / 2, width);
  if (random.chance(0.05)) sprinkle(random, cloud, random.one_of({inf, nan}), 0.05);
  return cloud;
}

/// The judge knows the distances as the type rounds them, which is how clouds that touch are
/// matched. far_clouds_test.cpp has a judge for the others.
void make_touch(const matrix& x, matrix& y) {
  for (int point = 0; point < x.rows && y.rows > 0; ++point) {
    const auto first = x.values.begin() + std::int64_t{point} * x.cols;
    if (!std::all_of(first, first + x.cols, [](number value) { return std::isfinite(value); }))
      continue;
    std::copy_n(first, x.cols, y.values.end() - y.cols);
  }
}

matrix draw_costs(dice& random, const job& call, int rows, int cols) {
  const type_facts& range = facts(call.type);
  if (random.chance(0.15)) {
    const number scale = random.one_of(
        {std::min(range.highest, 1e4L), range.highest, std::scalbn(range.tiniest, range.digits)});
    return near_tie_costs(random, call.type, rows, cols, scale);
  }
  // Most hostile costs tie, or have no scale that an auction could use.
  if (call.options.method == method::auction && random.chance(0.4)) {
    const family kind = random.one_of({family::crowded, family::rank_one, family::points});
    matrix costs = ordinary_costs(random, call.type, rows, cols, kind);
    const number unwanted = round_to(
        call.type, random.one_of({1e5L, 1e9L, 1e18L, is_integer(call.type) ? 1e12L : inf}));
    if (random.chance(0.5)) {
      sprinkle(random, costs, round_to(call.type, call.options.maximize ? -unwanted : unwanted),
               random.one_of({0.1, 0.5, 0.8, 0.9}));
    }
    return costs;
  }
  return hostile_costs(random, call.type, rows, cols, call.options.maximize);
}

void draw_problems(dice& random, job& call, batch_size size) {
  const bool has_ragged_rows = random.chance(0.3);
  const bool has_ragged_cols = random.chance(0.5);
  const int dimensions = random.one_of({1, 2, 3, 3, 5, 17});
  const number width = random.one_of({1.0L, 1.0L, 1e3L, 1e-10L, 1e10L});
  call.squares_distances = call.layout == layout::distances && random.chance(0.5);
  for (int index = 0; index < (call.layout == layout::single ? 1 : size.count); ++index) {
    const int rows = has_ragged_rows && index > 0 ? random.between(0, size.rows) : size.rows;
    const int cols = has_ragged_cols && index > 0 ? random.between(0, size.cols) : size.cols;
    if (call.layout == layout::distances) {
      const matrix row_points = draw_cloud(random, call.type, rows, dimensions, width);
      matrix col_points = draw_cloud(random, call.type, cols, dimensions, width);
      make_touch(row_points, col_points);
      call.problems.push_back(
          cloud_problem(call.type, row_points, col_points, call.squares_distances));
    } else {
      call.problems.push_back({draw_costs(random, call, rows, cols)});
    }
  }
  if (size.count > 1 && random.chance(0.5)) std::swap(call.problems.front(), call.problems.back());
}

void broadcast(job& call, int along) {
  if (call.layout == layout::distances || (is_joined(call.layout) && along != 1)) return;
  call.axes[along].is_broadcast = true;
  for (problem& one : call.problems) {
    if (along == 0) one = call.problems[0];
    for (int row = 0; row < one.costs.rows; ++row) {
      for (int col = 0; col < one.costs.cols; ++col) {
        one.costs(row, col) = one.costs(along == 1 ? 0 : row, along == 2 ? 0 : col);
      }
    }
  }
}

/// Mostly at or near a cost, where it decides something.
double draw_limit(dice& random, const job& call) {
  number cost = 1;
  if (!call.problems.empty() && !call.problems[0].costs.values.empty()) {
    const std::vector<number>& costs = call.problems[0].costs.values;
    cost = costs[random.bits() % costs.size()];
  }
  if (!std::isfinite(cost)) cost = 1;
  const number far = random.one_of({0.0L, 1e6L, 1e18L, 1e30L, 1e300L, inf});
  return static_cast<double>(random.one_of(
      {cost, cost, cost + 0.3L, cost * 2 * random.unit(), cost * 3, random.one_of({far, -far})}));
}

void spoil_counts(dice& random, job& call) {
  if (call.layout == layout::single || call.layout == layout::separate) return;
  const std::int64_t huge = call.has_wide_counts ? (std::int64_t{1} << 32) + 1 : INT32_MAX;
  const auto bad_count = [&] {
    return random.one_of<std::int64_t>({-1, INT32_MIN, 1 << 20, huge});
  };
  for (problem& one : call.problems) {
    if (call.row_counts_on_device && random.chance(0.3)) one.bad_rows = bad_count();
    if (call.col_counts_on_device && random.chance(0.3)) {
      one.bad_cols = bad_count();
      one.costs = matrix(one.costs.rows, 0);
      one.col_points = matrix(0, one.col_points.cols);
    }
  }
}

/// The duals of the same problems with a few costs swapped, as they are or spoilt.
void draw_hint(dice& random, job& call) {
  job earlier = call;
  earlier.wanted_outputs = all_outputs;
  for (problem& one : earlier.problems) {
    std::vector<number>& costs = one.costs.values;
    for (int swaps = random.one_of({0, 1, one.costs.rows}); swaps > 0 && !costs.empty(); --swaps) {
      const std::size_t first = random.bits() % costs.size();
      std::swap(costs[first], costs[random.bits() % costs.size()]);
    }
  }
  const result solved = solve_once(earlier, inputs(earlier));
  call.row_hint = solved.row_duals;
  call.col_hint = solved.col_duals;

  const double share = random.one_of({0.0, 0.0, 0.1, 1.0, 1.0});
  const number size = random.one_of({1.0L, 1e3L, 1e9L, 1e18L, 1e30L, 1e300L, 1.7e308L, inf, nan});
  const number offset = random.one_of({0.0L, 0.0L, 0.5L, 1.0L});
  const bool is_random = random.chance(0.7);
  for (std::vector<double>* side : {&call.row_hint, &call.col_hint}) {
    for (double& dual : *side) {
      if (!random.chance(share)) continue;
      dual = static_cast<double>(size * ((is_random ? random.unit() : 0.25L) - offset));
    }
  }
}

}  // namespace

job random_job(std::uint64_t seed, int largest_side, int smallest_side) {
  dice random(dice(seed).bits());
  job call;
  draw_call_form(random, call);
  draw_storage(random, call);
  call.options.maximize = random.chance(0.3);
  call.options.partial = random.chance(0.2);
  call.options.nan_is_forbidden = random.chance(0.3);
  call.options.offset_pair_cols = random.chance(0.3);
  call.options.method = random.one_of({method::automatic, method::shortest_paths, method::auction});
  if (smallest_side > 0 && random.chance(0.7)) call.options.method = method::auction;
  if (random.chance(0.7)) call.tuning_seed = static_cast<std::uint32_t>(random.bits());
  draw_problems(random, call,
                smallest_side > 0 ? draw_contested_size(random, smallest_side, largest_side)
                                  : draw_size(random, largest_side));
  if (random.chance(0.04)) broadcast(call, random.between(0, 2));
  if (random.chance(0.25)) call.options.cost_limit = draw_limit(random, call);
  if (backend::is_device() && random.chance(0.15)) spoil_counts(random, call);
  if (random.chance(0.25)) draw_hint(random, call);
  return call;
}

}  // namespace kuhn::test
