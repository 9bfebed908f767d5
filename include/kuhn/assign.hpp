// The host calls. <kuhn/kuhn.cuh> adds the same for device views.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <kuhn/basic_view.hpp>
#include <kuhn/detail/cpu/runtime/batch.hpp>
#include <kuhn/detail/cpu/runtime/owned_workspace.hpp>
#include <kuhn/options.hpp>
#include <kuhn/outputs.hpp>
#include <kuhn/solution.hpp>

namespace kuhn {

/// The scratch memory that `assign` needs. It depends on the view's type, padded sizes and strides,
/// on the options and on the thread count, but not on the costs or the per-problem counts.
template <class Costs, bool IsBatch>
std::size_t workspace_bytes(const basic_view<Costs, host_memory, IsBatch>& view,
                            const options& given = {}, threads pool = threads{}) {
  return detail::cpu::batch_plan<Costs>(view.costs(), view.shape(), given, pool).workspace_bytes();
}

/// Solves every problem of `view` into the caller's buffers. With one thread it allocates nothing.
///
/// A problem that has no solution is reported in `out.status`. Misuse throws
/// `std::invalid_argument`.
template <class Costs, bool IsBatch>
void assign(const basic_view<Costs, host_memory, IsBatch>& view, const outputs& out,
            workspace scratch, const options& given = {}, threads pool = threads{}) {
  detail::cpu::batch_plan<Costs>(view.costs(), view.shape(), given, pool).run(out, scratch);
}

template <class Costs, bool IsBatch>
void assign(const basic_view<Costs, host_memory, IsBatch>& view, const outputs& out,
            workspace scratch, threads pool) {
  assign(view, out, scratch, options{}, pool);
}

/// Solves every problem of `view` exactly. Returns a `solution`, or a `batch_solution` for a batch.
template <class Index = std::int32_t, class Costs, bool IsBatch>
auto assign(const basic_view<Costs, host_memory, IsBatch>& view, const options& given = {},
            threads pool = threads{}) {
  using total = detail::total_t<typename Costs::value_type>;
  const detail::cpu::batch_plan<Costs> plan(view.costs(), view.shape(), given, pool);
  detail::cpu::owned_workspace scratch(plan.workspace_bytes());
  const detail::cpu::allocate_output allocate{};
  outputs out;
  if constexpr (IsBatch) {
    batch_solution<total, Index> result;
    result.rows = view.rows();
    result.cols = view.cols();
    detail::for_each_output(view.shape(), view.slots(), allocate, result, out);
    plan.run(out, scratch.get());
    return result;
  } else {
    solution<total, Index> result;
    allocate(view.rows(), result.col_of_row, out.col_of_row);
    allocate(view.cols(), result.row_of_col, out.row_of_col);
    allocate(view.slots(), result.pair_row, out.pair_row);
    allocate(view.slots(), result.pair_col, out.pair_col);
    allocate(view.rows(), result.row_duals, out.row_duals);
    allocate(view.cols(), result.col_duals, out.col_duals);
    out.pair_count = &result.pair_count;
    out.total = &result.total;
    out.status = &result.status;
    plan.run(out, scratch.get());
    result.pair_row.erase(result.pair_row.begin() + result.pair_count, result.pair_row.end());
    result.pair_col.erase(result.pair_col.begin() + result.pair_count, result.pair_col.end());
    return result;
  }
}

template <class Index = std::int32_t, class Costs, bool IsBatch>
auto assign(const basic_view<Costs, host_memory, IsBatch>& view, threads pool) {
  return assign<Index>(view, options{}, pool);
}

/// Chosen only where no device call fits, to say why.
template <class Index = void, class Costs, class Memory, bool IsBatch,
          class = std::enable_if_t<std::is_same_v<Memory, device_memory>>>
void assign(const basic_view<Costs, Memory, IsBatch>& /*view*/, ...) {
  static_assert(sizeof(Costs) == 0,
                "kuhn: a view of device memory needs <kuhn/kuhn.cuh>, and takes a stream, not "
                "threads");
}

}  // namespace kuhn
