// The CUDA back end's entry points for one kind of costs.
//
// They are only declared here. Each file in kernels/ instantiates those that share a set of
// kernels, so the sets compile in parallel and none compiles twice.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include <kuhn/basic_view.hpp>
#include <kuhn/options.hpp>
#include <kuhn/outputs.hpp>

namespace kuhn::python {

template <class Costs>
struct cuda_solver {
  using view_type = basic_view<Costs, device_memory, true>;

  static std::size_t workspace_bytes(const view_type& view, const options& given);

  /// `kuhn::assign` without its queries for each pointer's device: the caller has checked that
  /// everything lies on `device`.
  static void enqueue(const view_type& view, const outputs& out, workspace scratch,
                      const options& given, int device, cudaStream_t stream);
};

}  // namespace kuhn::python
