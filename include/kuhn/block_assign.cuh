// Solves one problem with a whole block, inside your own kernel, as cub::BlockReduce sums one.
#pragma once

#include <kuhn/detail/gpu/toolkit.cuh>
#include <kuhn/detail/support/hide_user_settings.inl>
// The library.
#include <kuhn/detail/gpu/group/block_group.cuh>
#include <kuhn/detail/gpu/group_assign.cuh>
// The end of the library.
#include <kuhn/detail/support/restore_user_settings.inl>

namespace kuhn {

/// For costs of type `T`, a block of exactly `Threads` threads, a multiple of 32 in any shape, and
/// problems of up to `MostRows` by `MostCols`.
///
///   using solver = kuhn::block_assign<float, 128, 300, 32>;
///   __shared__ solver::temp_storage storage;
///   kuhn::status s = solver(storage).solve(cost, rows, cols, col_of_row);
template <class T, int Threads, int MostRows, int MostCols>
class block_assign
    : public detail::gpu::group_assign<T, detail::gpu::block_group<Threads>, MostRows, MostCols> {
  static_assert(Threads > 0, "kuhn: a block has a multiple of 32 threads, and 1024 at most");

 public:
  using block_assign::group_assign::group_assign;
};

}  // namespace kuhn
