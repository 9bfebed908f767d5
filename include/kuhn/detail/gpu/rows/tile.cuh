// A copy of a problem's costs as they were read, so that each is converted or computed only once.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/rows/chunk.cuh>
#include <kuhn/detail/gpu/rows/lines.cuh>

namespace kuhn::detail::gpu {

/// Row by row, in under 2 GB. An odd number of chunks in each spreads the rows over the banks of
/// shared memory.
template <class Line>
struct tile {
  using line_type = Line;
  static constexpr int batch = loaded_bytes / sizeof(float);

  Line* data;
  std::int32_t stride;

  KUHN_HOST_DEVICE static constexpr std::int32_t stride_for(std::int32_t cols) {
    return (chunks_in(cols) | 1) * chunk_length;
  }
  KUHN_HOST_DEVICE static constexpr std::int64_t bytes_for(std::int32_t rows, std::int32_t cols) {
    return std::int64_t{sizeof(Line)} * rows * stride_for(cols);
  }

  KUHN_DEVICE static std::int32_t coalescing_shift() { return 0; }
  KUHN_DEVICE Line* line(std::int32_t row) const { return data + row * stride; }
  KUHN_DEVICE Line at(std::int32_t row, std::int32_t col) const { return line(row)[col]; }
  KUHN_DEVICE void store(std::int32_t row, std::int32_t index, const chunk<Line>& costs) const {
    reinterpret_cast<chunk<Line>*>(line(row))[index] = costs;
  }

  template <int Count>
  KUHN_DEVICE void load(std::int32_t row, const std::int32_t (&cols)[Count],
                        Line (&costs)[Count]) const {
#pragma unroll
    for (int step = 0; step < Count; ++step) costs[step] = at(row, cols[step]);
  }

  template <class Visitor>
  KUHN_DEVICE void with_lines(Visitor visit) const {
    visit(*this);
  }
};

template <class Line, int Count>
KUHN_DEVICE void load_chunks(const tile<Line>& lines, std::int32_t row, std::int32_t /*length*/,
                             const std::int32_t (&indices)[Count], chunk<Line> (&costs)[Count]) {
#pragma unroll
  for (int step = 0; step < Count; ++step) costs[step] = chunk_at(lines.line(row), indices[step]);
}

/// The quick way to compute all of a problem's costs, if it `applies`. A source specialises this if
/// `prepare(row)` can do some of a row's work only once.
template <class Problem>
struct copying_lines {
  static constexpr int copy_batch = chunk_length;

  const Problem& costs;
  const cost_transform& read;

  KUHN_DEVICE static bool applies() { return true; }
  KUHN_DEVICE static bool has_contiguous_rows() { return false; }
  KUHN_DEVICE general_lines<Problem> prepare(std::int32_t /*row*/) const { return {costs, read}; }
};

/// Copies the costs to the tile. Each thread keeps to one row at a time, and
/// neighbouring threads read neighbouring memory. Has no barrier of its own.
template <class Group, class Lines, class Line>
KUHN_DEVICE void copy_lines(const Group& group, const Lines& lines, std::int32_t rows,
                            std::int32_t cols, const tile<Line>& copy) {
  constexpr int batch = Lines::copy_batch / chunk_length;
  const std::int32_t chunks = chunks_in(cols);
  const auto rank = static_cast<std::uint32_t>(group.rank());
  const auto size = static_cast<std::uint32_t>(group.size());
  // Threads go along a row first if that is contiguous, and otherwise across the rows.
  const bool is_along = lines.has_contiguous_rows();
  const auto span = lesser<std::uint32_t>(is_along ? divide_up(chunks, batch) : rows, size);
  const std::uint32_t spans = size / span;
  const std::uint32_t own_span = rank / span;
  const std::uint32_t place = rank - own_span * span;
  const auto threads = static_cast<std::int32_t>(is_along ? span : spans);
  const auto slice = static_cast<std::int32_t>(is_along ? place : own_span);
  if (own_span >= spans) return;
  KUHN_ROLLED
  for (auto row = static_cast<std::int32_t>(is_along ? own_span : place); row < rows;
       row += static_cast<std::int32_t>(is_along ? spans : span)) {
    const auto& line = lines.prepare(row);
    KUHN_ROLLED
    for (std::int32_t first = slice; first < chunks; first += batch * threads) {
      std::int32_t indices[batch];
      chunk<Line> costs[batch];
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        indices[step] = step == 0 ? first : lesser(first + step * threads, chunks - 1);
      }
      load_chunks(line, row, cols, indices, costs);
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        if (step == 0 || first + step * threads < chunks)
          copy.store(row, indices[step], costs[step]);
      }
    }
  }
}

/// Copies one attempt's costs from where `lines` has them.
template <class Group, class Problem, class Line>
KUHN_DEVICE void copy_costs(const Group& group, const Problem& costs, const cost_transform& read,
                            const line_source<Problem>& lines, const tile<Line>& copy) {
  KUHN_COUNT(costs_read, group.rank() == 0 ? std::int64_t{costs.rows} * costs.cols : 0);
  if constexpr (!is_tagged<decltype(Problem::matrix)>) {
    const copying_lines<Problem> quick{costs, read};
    if (quick.applies()) return copy_lines(group, quick, costs.rows, costs.cols, copy);
  }
  lines.with_lines([&](const auto& own) { copy_lines(group, own, costs.rows, costs.cols, copy); });
}

/// From a tile in shared memory if there is one.
template <class Problem>
struct tiled_source {
  using line_type = typename Problem::line_type;

  bool has_tile;
  tile<line_type> copy;
  line_source<Problem> other;

  KUHN_DEVICE line_type at(std::int32_t row, std::int32_t col) const {
    return has_tile ? copy.at(row, col) : other.at(row, col);
  }

  template <class Visitor>
  KUHN_DEVICE void with_lines(Visitor visit) const {
    if (has_tile) {
      visit(copy);
    } else {
      other.with_lines(visit);
    }
  }
};

}  // namespace kuhn::detail::gpu
