#include "support/random_costs.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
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

/// Changes entries that are scattered, in whole lines, or in a block that no full matching avoids.
void change_some(dice& random, matrix& costs, const std::function<number(number)>& change) {
  if (random.chance(0.5)) {
    const double sparse = 1 - 3.0 / (std::max(costs.rows, costs.cols) + 3);
    const double share = random.one_of({1 - sparse, 0.05, 0.3, 0.6, 0.8, sparse});
    for (number& cost : costs.values) {
      if (random.chance(share)) cost = change(cost);
    }
    return;
  }
  const int rows = random.one_of({1, costs.rows, random.between(0, costs.rows)});
  const int cols = random.one_of({1, costs.cols, random.between(0, costs.cols)});
  const int first_row = random.between(0, costs.rows);
  const int first_col = random.one_of({0, costs.cols - cols, random.between(0, costs.cols)});
  for (int row = 0; row < std::min(rows, costs.rows); ++row) {
    for (int col = 0; col < std::min(cols, costs.cols); ++col) {
      number& cost = costs((first_row + row) % costs.rows, (first_col + col) % costs.cols);
      cost = change(cost);
    }
  }
}

void overwrite_some(dice& random, matrix& costs, number value) {
  change_some(random, costs, [=](number /*cost*/) { return value; });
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

  const auto cost_of = [&](int row, int col) -> number {
    const auto [x, y] = row_points[row];
    const auto [other_x, other_y] = col_points[col];
    switch (kind) {
      case family::uniform:
        return random.unit();
      case family::ties:
        return random.between(0, levels - 1) / (levels - 1.0L);
      case family::points:
        return std::hypot(x - other_x, y - other_y) / 2;
      case family::crowded:
        return (x + other_x + noise * random.unit()) / 3;
      case family::rank_one:
        return x * other_x;
      case family::manhattan:
        return (std::fabs(x * x - other_x) + std::fabs(y * y - other_y)) / 2;
      case family::lateness:
        return std::max(0, col - static_cast<int>(x * cols / 2)) * y / cols;
      case family::constant:
        break;
    }
    return noise;
  };

  matrix pattern(rows, cols);
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) pattern(row, col) = cost_of(row, col);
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

void add_large_values(dice& random, matrix& costs, cost_type type, int sizes) {
  const type_facts& range = facts(type);
  for (int added = 0; added < sizes; ++added) {
    const number size = random.one_of({1e6L, 1e9L, 1e12L, 1e18L, 1e30L, 1e300L, range.highest,
                                       facts(cost_type::f32).highest,
                                       any_scale(random, range) * (1 + random.unit())});
    const number value = std::min(size, range.highest) * random.one_of({1, 1, -1});
    const int form = random.between(0, 7);
    change_some(random, costs, [&](number cost) {
      const number changed = form == 0   ? value * random.one_of({1, -1})
                             : form == 1 ? value / 4 * random.between(1, 4)
                             : form == 2 ? value * random.unit()
                             : form <= 4 ? value + cost
                                         : value;
      return round_to(type, changed);
    });
  }
}

matrix hostile_costs(dice& random, cost_type type, int rows, int cols, bool maximize) {
  const family kind = random.chance(0.3) ? random.one_of({family::uniform, family::ties})
                                         : all_families[random.bits() % all_families.size()];
  const matrix pattern = draw_pattern(random, kind, rows, cols);
  const int sizes = random.one_of({0, 0, 0, 1, 1, 2, 3, 3});
  matrix costs = sizes > 0 && random.chance(0.5)
                     ? chunk(pattern, type, random.one_of({0, 0, -1}), is_integer(type) ? 100 : 2)
                     : chunk_anyhow(random, pattern, type);
  add_large_values(random, costs, type, sizes);
  if (costs.values.empty()) return costs;

  const number forbidden = maximize ? -inf : inf;
  if (!is_integer(type) && random.chance(0.3)) overwrite_some(random, costs, forbidden);
  if (random.chance(0.15)) repeat_lines(random, costs);
  // Padding, which makes a rectangle square with a cost that ties.
  if (random.chance(0.1)) overwrite_some(random, costs, random.one_of({0.0L, costs.values[0]}));
  if (!is_integer(type) && random.chance(0.1)) {
    const number invalid = random.one_of({nan, -nan, -forbidden});
    costs.values[random.bits() % costs.values.size()] = invalid;
    if (random.chance(0.3)) overwrite_some(random, costs, invalid);
  }
  return costs;
}

}  // namespace kuhn::test
