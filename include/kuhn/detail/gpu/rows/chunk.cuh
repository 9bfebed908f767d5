// Rows are read in chunks of four neighbouring columns, which one instruction loads from a tile.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/group/warp.cuh>

namespace kuhn::detail::gpu {

inline constexpr int chunk_shift = 2;
inline constexpr int chunk_length = 1 << chunk_shift;

template <class T>
struct alignas(16) chunk {
  T items[chunk_length];

  KUHN_DEVICE T& operator[](int step) { return items[step]; }
  KUHN_DEVICE T operator[](int step) const { return items[step]; }
  /// For a step that is not a constant: indexing by one would move the chunk out of registers.
  KUHN_DEVICE T pick(int step) const {
    const T early = (step & 1) != 0 ? items[1] : items[0];
    const T late = (step & 1) != 0 ? items[3] : items[2];
    return (step & 2) != 0 ? late : early;
  }
};

KUHN_HOST_DEVICE constexpr std::int32_t chunks_in(std::int32_t count) {
  return (count + chunk_length - 1) >> chunk_shift;
}

/// `count`, rounded up to whole chunks.
KUHN_HOST_DEVICE constexpr std::int32_t padded(std::int32_t count) {
  return chunks_in(count) * chunk_length;
}

/// Of an aligned and padded array.
template <class T>
KUHN_DEVICE const chunk<T>& chunk_at(const T* array, std::int32_t index) {
  return reinterpret_cast<const chunk<T>*>(array)[index];
}

/// Loads the costs of any columns, given as chunks.
template <class Lines, int Count, class Line>
KUHN_DEVICE void gather(const Lines& lines, std::int32_t row,
                        const chunk<std::int32_t> (&cols)[Count], chunk<Line> (&costs)[Count]) {
  std::int32_t flat_cols[Count * chunk_length];
  Line flat_costs[Count * chunk_length];
#pragma unroll
  for (int at = 0; at < Count * chunk_length; ++at) {
    flat_cols[at] = cols[at / chunk_length][at % chunk_length];
  }
  lines.load(row, flat_cols, flat_costs);
#pragma unroll
  for (int at = 0; at < Count * chunk_length; ++at) {
    costs[at / chunk_length][at % chunk_length] = flat_costs[at];
  }
}

/// Loads chunks of a row of `length` costs. The last cost stands in for the padding.
template <class Lines, int Count, class Line>
KUHN_DEVICE void load_chunks(const Lines& lines, std::int32_t row, std::int32_t length,
                             const std::int32_t (&indices)[Count], chunk<Line> (&costs)[Count]) {
  chunk<std::int32_t> cols[Count];
#pragma unroll
  for (int at = 0; at < Count * chunk_length; ++at) {
    const std::int32_t col = indices[at / chunk_length] * chunk_length + at % chunk_length;
    cols[at / chunk_length][at % chunk_length] =
        at % chunk_length == 0 ? col : lesser(col, length - 1);
  }
  gather(lines, row, cols, costs);
}

}  // namespace kuhn::detail::gpu
