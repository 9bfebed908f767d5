#include "support/random_costs.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace kuhn::test {
namespace {

/// Any power of two up to the type's largest value, evenly by exponent.
number any_scale(dice& random, const type_facts& type) {
  return std::scalbn(1.0L, random.between(std::ilogb(type.tiniest), std::ilogb(type.highest)));
}

matrix chunk_anyhow(dice& random, const matrix& pattern, cost_type type) {
  const type_facts& range = facts(type);
  if (random.chance(0.12)) {
    return chunk(pattern, type, range.lowest, range.highest - range.lowest);
  }
  const number everyday = is_integer(type) ? 100 : 1;
  const number width = random.one_of({everyday, everyday, any_scale(random, range),
                                      any_scale(random, range), range.highest, 20 * range.tiniest});
  // Costs that differ only in their last digits.
  const number far = random.one_of({-width, width}) * (1ULL << random.between(1, range.digits - 1));
  const number low = is_integer(type) && random.chance(0.2)
                         ? random.one_of({range.lowest, range.highest - width})
                         : random.one_of({0.0L, 0.0L, -width / 2, -width, far});
  return chunk(pattern, type, std::max(low, range.lowest), width);
}

/// Scattered, in whole lines, or in a block that no full matching avoids.
void overwrite_some(dice& random, matrix& costs, number value) {
  if (random.chance(0.6)) {
    const double sparse = 1 - 3.0 / (std::max(costs.rows, costs.cols) + 3);
    return sprinkle(random, costs, value, random.one_of({0.05, 0.3, 0.6, 0.8, sparse}));
  }
  const int rows = random.one_of({1, costs.rows, random.between(0, costs.rows)});
  const int cols = random.one_of({1, costs.cols, random.between(0, costs.cols)});
  const int first_row = random.between(0, costs.rows);
  for (int row = 0; row < std::min(rows, costs.rows); ++row) {
    for (int col = 0; col < std::min(cols, costs.cols); ++col) {
      costs((first_row + row) % costs.rows, col) = value;
    }
  }
}

number any_big_m(dice& random, cost_type type) {
  const type_facts& range = facts(type);
  const number size = random.one_of({1e6L, 1e9L, 1e18L, 1e30L, range.highest + 1,
                                     any_scale(random, range) * (1 + random.unit())});
  return round_to(type, random.chance(0.5) ? size : -size);
}

/// Keeps the first few rows, or columns, and repeats them over the others.
void repeat_lines(dice& random, matrix& costs) {
  const bool repeats_rows = random.chance(0.5);
  const int rows = repeats_rows ? random.between(1, (costs.rows + 1) / 2) : costs.rows;
  const int cols = repeats_rows ? costs.cols : random.between(1, (costs.cols + 1) / 2);
  for (int row = 0; row < costs.rows; ++row) {
    for (int col = 0; col < costs.cols; ++col) costs(row, col) = costs(row % rows, col % cols);
  }
}

}  // namespace

matrix draw_pattern(dice& random, family kind, int rows, int cols) {
  const auto draw_points = [&](int count) {
    std::vector<std::array<number, 2>> points(count);
    for (auto& point : points) point = {random.unit(), random.unit()};
    return points;
  };
  const auto row_points = draw_points(rows);
  const auto col_points = draw_points(cols);
  const int levels = random.one_of({2, 3, 5, 9, 33});
  const number noise = random.one_of({0.25L, 0x1p-6L, 0x1p-12L});

  matrix pattern(rows, cols);
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) {
      const auto [x, y] = row_points[row];
      const auto [other_x, other_y] = col_points[col];
      pattern(row, col) = kind == family::uniform  ? random.unit()
                          : kind == family::ties   ? random.between(0, levels - 1) / (levels - 1.0L)
                          : kind == family::points ? std::hypot(x - other_x, y - other_y) / 2
                          : kind == family::crowded  ? (x + other_x + noise * random.unit()) / 3
                          : kind == family::rank_one ? x * other_x
                                                     : noise;
    }
  }
  return pattern;
}

matrix chunk(matrix pattern, cost_type type, number low, number width) {
  for (number& value : pattern.values) value = round_to(type, low + value * width);
  return pattern;
}

matrix ordinary_costs(dice& random, cost_type type, int rows, int cols, family kind) {
  const number width = std::min(facts(type).highest, 1000.0L);
  return chunk(draw_pattern(random, kind, rows, cols), type,
               std::max(facts(type).lowest, -width / 4), width);
}

void sprinkle(dice& random, matrix& costs, number value, double share) {
  for (number& cost : costs.values) {
    if (random.chance(share)) cost = value;
  }
}

matrix near_tie_costs(dice& random, cost_type type, int rows, int cols, number scale) {
  const int levels = random.between(2, 4);
  std::vector<int> appeal(cols);
  for (int& level : appeal) level = random.between(1, levels);
  const number low = random.one_of({0.0L, 0.0L, -0.5L, -1.0L});
  const number step = (0.5L + random.unit() / 2) / (levels + 1);
  const double stray_share = random.one_of({0.0, 0.1, 0.4});
  const int widest_shift = random.one_of({0, 3, 12, 12});

  matrix costs(rows, cols);
  for (int row = 0; row < rows; ++row) {
    const number size = std::scalbn(scale, -random.between(0, widest_shift));
    for (int col = 0; col < cols; ++col) {
      const int level = random.chance(stray_share) ? random.between(1, levels) : appeal[col];
      const number value = round_to(type, (low + level * step) * size);
      const number ulp =
          std::max(std::scalbn(std::fabs(value), 1 - facts(type).digits), facts(type).tiniest);
      costs(row, col) = round_to(type, value + random.between(-2, 2) * ulp);
    }
  }
  return costs;
}

matrix hostile_costs(dice& random, cost_type type, int rows, int cols, bool maximize) {
  const family kind = random.chance(0.3) ? random.one_of({family::uniform, family::ties})
                                         : all_families[random.bits() % all_families.size()];
  matrix costs = chunk_anyhow(random, draw_pattern(random, kind, rows, cols), type);
  if (random.chance(0.35)) overwrite_some(random, costs, any_big_m(random, type));
  if (costs.values.empty()) return costs;

  const number forbidden = maximize ? -inf : inf;
  if (!is_integer(type) && random.chance(0.3)) overwrite_some(random, costs, forbidden);
  if (random.chance(0.12)) repeat_lines(random, costs);
  if (!is_integer(type) && random.chance(0.1)) {
    const number invalid = random.one_of({nan, -nan, -forbidden});
    costs.values[random.bits() % costs.values.size()] = invalid;
    if (random.chance(0.3)) overwrite_some(random, costs, invalid);
  }
  return costs;
}

}  // namespace kuhn::test
