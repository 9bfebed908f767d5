// Solves one problem with a warp, inside your own kernel, as cub::WarpReduce sums one.
#pragma once

#include <kuhn/detail/gpu/toolkit.cuh>
#include <kuhn/detail/support/hide_user_settings.inl>
// The library.
#include <kuhn/detail/gpu/group/warp_group.cuh>
#include <kuhn/detail/gpu/group_assign.cuh>
// The end of the library.
#include <kuhn/detail/support/restore_user_settings.inl>

namespace kuhn {

/// For costs of type `T` and problems of up to `MostRows` by `MostCols`. Each aligned span of
/// `Lanes` lanes, a power of two, solves a problem of its own and needs its own storage.
///
///   using solver = kuhn::warp_assign<float, 16, 16>;
///   __shared__ solver::temp_storage storage[warps];
///   kuhn::status s = solver(storage[threadIdx.x / 32]).solve(cost, rows, cols, col_of_row);
template <class T, int MostRows, int MostCols, int Lanes = 32>
class warp_assign
    : public detail::gpu::group_assign<T, detail::gpu::warp_group<Lanes>, MostRows, MostCols> {
 public:
  using warp_assign::group_assign::group_assign;
};

}  // namespace kuhn
