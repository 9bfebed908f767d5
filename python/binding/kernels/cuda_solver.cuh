// Defines `cuda_solver`. Only this folder includes it, because using it compiles the kernels.
#pragma once

#include <cstddef>

#include <kuhn/kuhn.cuh>
#include "../cuda_solver.hpp"

namespace kuhn::python {

template <class Costs>
std::size_t cuda_solver<Costs>::workspace_bytes(const view_type& view, const options& given) {
  return kuhn::workspace_bytes(view, given);
}

template <class Costs>
void cuda_solver<Costs>::enqueue(const view_type& view, const outputs& out, workspace scratch,
                                 const options& given, int device, cudaStream_t stream) {
  const detail::gpu::batch_plan<Costs> plan(view.costs(), view.shape(), given);
  if (view.count() == 0) return;
  const detail::gpu::device_scope scope(device);
  plan.enqueue(out, scratch, device, stream);
}

}  // namespace kuhn::python
