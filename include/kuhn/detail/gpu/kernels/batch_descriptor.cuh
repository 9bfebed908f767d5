// How a group learns its problem's sizes, offsets and matrix.
//
// What the host holds travels in kernel arguments, which a graph captures: with the solving launch
// if it fits, and otherwise ahead of it, into the workspace.
#pragma once

#include <cstddef>
#include <cstdint>

#include <kuhn/detail/core/batch_shape.hpp>
#include <kuhn/detail/core/dual_hint.hpp>
#include <kuhn/detail/gpu/group/warp.cuh>
#include <kuhn/detail/sources/stored/tagged_costs.cuh>

namespace kuhn::detail::gpu {

/// What the problems before one add up to.
struct offsets {
  std::int64_t col = 0;
  std::int64_t slot = 0;

  KUHN_DEVICE void merge(const offsets& other) {
    col += other.col;
    slot += other.slot;
  }
};

struct inline_params {
  static constexpr std::size_t capacity = 3072;
  alignas(8) unsigned char bytes[capacity];
};

struct batch_descriptor {
  static constexpr std::int16_t elsewhere = -1;

  /// Counts that the host held point to their copy in the workspace, unless they are in the inline
  /// parameters.
  batch_shape shape;
  const stored_matrix<unsigned char>* matrices = nullptr;
  std::int16_t inline_rows = elsewhere;
  std::int16_t inline_cols = elsewhere;
  std::int16_t inline_matrices = elsewhere;
  /// Whether any output or matrix depends on the sizes of earlier problems.
  bool needs_sums = false;
  /// Whether the inline parameters begin with a `batch_hint`.
  bool has_hint = false;
  /// If null, each group sums for itself.
  offsets* sums = nullptr;
  inline_params inline_data;

  KUHN_DEVICE std::int64_t rows_of(std::int64_t index) const {
    return inline_rows == elsewhere ? shape.row_counts.at_or(index, shape.rows)
                                    : unpack<std::int32_t>(inline_rows, index);
  }
  KUHN_DEVICE std::int64_t cols_of(std::int64_t index) const {
    return inline_cols == elsewhere ? shape.col_counts.at_or(index, shape.cols)
                                    : unpack<std::int32_t>(inline_cols, index);
  }

  KUHN_DEVICE offsets advance_of(std::int64_t index) const {
    const std::int64_t cols = cols_of(index);
    return {shape.col_advance(cols), shape.extent_of(index, rows_of(index), cols, 0, 0).slots};
  }

  template <class Group>
  KUHN_DEVICE extent locate(Group& group, std::int64_t index) const {
    offsets before{index * shape.cols, index * lesser(shape.rows, shape.cols)};
    if (sums != nullptr) {
      before = sums[index];
    } else if (needs_sums) {
      offsets own;
      KUHN_ROLLED
      for (std::int64_t at = group.rank(); at < index; at += group.size())
        own.merge(advance_of(at));
      before = group.reduce(own, static_cast<std::int32_t>(index));
    }
    return shape.extent_of(index, rows_of(index), cols_of(index), before.col, before.slot);
  }

  /// Replaces `matrix` if the problems have separate ones.
  KUHN_DEVICE void find_matrix(std::int64_t index, stored_matrix<unsigned char>& matrix) const {
    if (matrices != nullptr) matrix = matrices[index];
    if (inline_matrices != elsewhere) {
      matrix = unpack<stored_matrix<unsigned char>>(inline_matrices, index);
    }
  }

  KUHN_DEVICE batch_hint hint() const { return has_hint ? unpack<batch_hint>(0, 0) : batch_hint{}; }

 private:
  template <class T>
  KUHN_DEVICE T unpack(std::int32_t start, std::int64_t index) const {
    return reinterpret_cast<const T*>(inline_data.bytes + start)[index];
  }
};

/// These kernels are templates only so that a header may define them.
template <class T>
__global__ void store_inline_params(const __grid_constant__ inline_params items, T* const target,
                                    const std::int32_t count) {
  for (std::int32_t at = thread_number(); at < count; at += static_cast<std::int32_t>(blockDim.x)) {
    target[at] = reinterpret_cast<const T*>(items.bytes)[at];
  }
}

/// One block fills `sums`. Each thread takes a run of problems, and the runs are then chained.
template <std::int32_t Threads>
__global__ void __launch_bounds__(Threads)
    sum_offsets(const __grid_constant__ batch_descriptor batch) {
  auto* const warp_totals = reinterpret_cast<offsets*>(KUHN_DYNAMIC_SHARED());
  const auto run = divide_up<std::int64_t>(batch.shape.count, Threads);
  const std::int64_t first = run * thread_number();
  const std::int64_t last = lesser(first + run, batch.shape.count);
  offsets total;
  for (std::int64_t at = first; at < last; ++at) total.merge(batch.advance_of(at));

  offsets before;
  for (std::int32_t flip = 1; flip < warp_lanes; flip *= 2) {
    const offsets other_half = own_warp().shuffle_xor(total, flip);
    if ((lane_number() & flip) != 0) before.merge(other_half);
    total.merge(other_half);
  }
  const std::int32_t warp = thread_number() / warp_lanes;
  if (lane_number() == 0) warp_totals[warp] = total;
  __syncthreads();
  for (std::int32_t earlier = 0; earlier < warp; ++earlier) before.merge(warp_totals[earlier]);
  for (std::int64_t at = first; at < last; ++at) {
    batch.sums[at] = before;
    before.merge(batch.advance_of(at));
  }
}

}  // namespace kuhn::detail::gpu
