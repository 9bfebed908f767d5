// Walks a problem whose columns are contiguous, a tile at a time.
#pragma once

#include <cstdint>

#include <kuhn/detail/support/numbers.hpp>

namespace kuhn::detail::cpu {

/// Some rows of some columns, few enough to be converted within the nearest cache.
struct tile {
  static constexpr std::int32_t most_costs = 4096;
  static constexpr std::int32_t most_rows = 256;
  /// Tiles start on multiples of this column, and so fill whole cache lines of a copy.
  static constexpr std::int32_t band = most_costs / most_rows;

  std::int32_t row;
  std::int32_t col;
  std::int32_t rows;
  std::int32_t cols;
};

/// Covers columns `first` to `last` of a problem with `rows` rows.
template <class Visitor>
KUHN_INLINE void for_each_tile(std::int32_t rows, std::int32_t first, std::int32_t last,
                               Visitor visit) {
  const std::int32_t width = greater(tile::most_rows / rows, 1) * tile::band;
  for (std::int32_t col = first; col < last; col += width) {
    for (std::int32_t row = 0; row < rows; row += tile::most_rows) {
      visit(tile{row, col, lesser(tile::most_rows, rows - row), lesser(width, last - col)});
    }
  }
}

}  // namespace kuhn::detail::cpu
