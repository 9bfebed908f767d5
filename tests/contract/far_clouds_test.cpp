// Clouds that lie far apart, whose distances a float or even a double cannot tell apart.
#include <algorithm>
#include <cmath>

#include "support/testing.hpp"

namespace kuhn::test {
namespace {

constexpr int dimensions = 3;

/// In a unit cube, `shift` along each axis. The coordinates are exact in the type.
matrix cloud_at(dice& random, int points, number shift, int fraction_bits) {
  matrix cloud(points, dimensions);
  for (number& value : cloud.values) {
    value = shift + std::ldexp(number(random.between(0, 1 << fraction_bits)), -fraction_bits);
  }
  return cloud;
}

job cloud_job(cost_type type, bool is_squared, const options& given = {}) {
  job call = make_job(type, {}, given);
  call.layout = layout::distances;
  call.squares_distances = is_squared;
  return call;
}

number true_distance(const problem& clouds, int row, int col, bool is_squared) {
  number sum = 0;
  for (int axis = 0; axis < dimensions; ++axis) {
    sum += std::pow(clouds.row_points(row, axis) - clouds.col_points(col, axis), 2);
  }
  return is_squared ? sum : std::sqrt(sum);
}

/// How far the duals and the total are from proving the matching optimal for the true distances.
number largest_error(const job& call, const result& found, std::int64_t index) {
  const problem& clouds = call.problems[index];
  const int rows = clouds.costs.rows;
  const int cols = clouds.costs.cols;
  const number sign = call.options.maximize ? -1 : 1;
  const number limit = sign * call.options.cost_limit.value_or(sign * INFINITY);
  const std::int64_t* const col_of_row = &found.col_of_row[index * found.rows];
  const std::int64_t* const row_of_col = &found.row_of_col[index * found.cols];
  const double* const u = &found.row_duals[index * found.rows];
  const double* const v = &found.col_duals[index * found.cols];

  number error = 0;
  const auto note = [&](number excess) {
    error = std::isnan(excess) ? INFINITY : std::max(error, excess);
  };
  number total = 0;
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) {
      const number distance = true_distance(clouds, row, col, call.squares_distances);
      const number dual = sign * (number{u[row]} + v[col]);
      note(dual - std::fmin(sign * distance, limit));
      if (col_of_row[row] != col) continue;
      note(sign * distance - dual);
      total += distance;
    }
  }
  // A point of the short side is left out at the limit, and one of the long side for nothing.
  const auto note_side = [&](const double* duals, const std::int64_t* map, int size, number most) {
    for (int at = 0; at < size; ++at) {
      note(map[at] < 0 ? std::fabs(sign * duals[at] - most) : sign * duals[at] - most);
    }
  };
  note_side(u, col_of_row, rows, rows > cols ? 0 : limit);
  note_side(v, row_of_col, cols, rows > cols ? limit : 0);
  note(std::fabs(found.total[index] - total));
  return found.status[index] == status::optimal ? error : INFINITY;
}

TEST_CASE("Far clouds of floats are matched, and proven, as their true distances would be") {
  std::uint32_t tuning_seed = 0;
  for (const bool is_squared : {false, true}) {
    const double middle = is_squared ? 3e6 : std::sqrt(3e6);
    // Plain floats would be off by 0.1 and 0.0001.
    const number tolerance = is_squared ? 1e-5 : 1e-8;
    const options most = with(&options::maximize);
    for (const options& given : {options{}, most, with_limit(middle), with_limit(middle, most),
                                 with_limit(0), with_limit(2 * middle)}) {
      dice random(41);
      job call = cloud_job(cost_type::f32, is_squared, given);
      call.tuning_seed = tuning_seed++;
      for (const auto& [rows, cols] : {std::pair{14, 14}, {40, 9}, {1, 5}}) {
        const matrix x = cloud_at(random, rows, 0, 13);
        const matrix y = cloud_at(random, cols, 1000, 13);
        call.problems.push_back(cloud_problem(call.type, x, y, is_squared));
      }
      const result found = solve(call);
      for (std::size_t index = 0; index < call.problems.size(); ++index) {
        CHECK(largest_error(call, found, index) < tolerance);
      }
    }
  }
}

TEST_CASE("Moving a cloud of doubles far away does not change a matching of squared distances") {
  job call = cloud_job(cost_type::f64, true);
  for (const number shift : {0.0L, 0x1p30L}) {
    dice random(42);
    const matrix x = cloud_at(random, 50, 0, 20);
    call.problems.push_back(cloud_problem(call.type, x, cloud_at(random, 50, shift, 20), true));
  }
  const indices found = solve(call).col_of_row;
  CHECK(indices(found.begin(), found.begin() + 50) == indices(found.begin() + 50, found.end()));
}

}  // namespace
}  // namespace kuhn::test
