// The device calls. They only enqueue work, on the given stream and the data's device.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <kuhn/basic_view.hpp>
#include <kuhn/detail/gpu/dispatch/batch.cuh>
#include <kuhn/detail/gpu/dispatch/stream_buffer.cuh>
#include <kuhn/detail/sources/detection/device.cuh>
#include <kuhn/device_solution.cuh>
#include <kuhn/options.hpp>
#include <kuhn/outputs.hpp>

namespace kuhn {

/// The device memory that `assign` needs as scratch, often none. It depends on the view's type and
/// padded sizes, but not on the costs, the values of the counts or the card. Makes no CUDA call.
template <class Costs, bool IsBatch>
std::size_t workspace_bytes(const basic_view<Costs, device_memory, IsBatch>& view,
                            const options& given = {}) {
  return detail::gpu::batch_plan<Costs>(view.costs(), view.shape(), given).workspace_bytes();
}

/// Solves every problem of `view` into the caller's device buffers. It allocates nothing, and a
/// CUDA graph can capture it. Counts held on the host are read before it returns.
///
/// A problem that has no solution is reported in `out.status`. Misuse throws
/// `std::invalid_argument`, and a failed CUDA call throws `cuda_error`.
template <class Costs, bool IsBatch>
void assign(const basic_view<Costs, device_memory, IsBatch>& view, const outputs& out,
            workspace scratch, const options& given = {}, cudaStream_t stream = nullptr) {
  detail::gpu::batch_plan<Costs>(view.costs(), view.shape(), given).run(out, scratch, stream);
}

template <class Costs, bool IsBatch>
void assign(const basic_view<Costs, device_memory, IsBatch>& view, const outputs& out,
            workspace scratch, cudaStream_t stream) {
  assign(view, out, scratch, options{}, stream);
}

/// Solves every problem of `view` exactly. Returns a `device_solution`.
template <class Index = std::int32_t, class Costs, bool IsBatch>
auto assign(const basic_view<Costs, device_memory, IsBatch>& view, const options& given,
            cudaStream_t stream = nullptr) {
  using value_type = typename Costs::value_type;
  const detail::gpu::batch_plan<Costs> plan(view.costs(), view.shape(), given);
  const int device = plan.find_inputs().device(stream);
  const detail::gpu::device_scope scope(device);
  outputs out;
  device_solution<detail::total_t<value_type>, Index, IsBatch> result(view.shape(), device, stream,
                                                                      out);
  if (view.count() == 0) return result;
  detail::validate<value_type>(out, view.shape(), detail::make_rules(given));
  const std::size_t bytes = plan.workspace_bytes();
  const detail::gpu::stream_buffer scratch = detail::gpu::allocate(bytes, device, stream);
  plan.enqueue(out, {scratch.get(), bytes}, device, stream);
  return result;
}

template <class Index = std::int32_t, class Costs, bool IsBatch>
auto assign(const basic_view<Costs, device_memory, IsBatch>& view, cudaStream_t stream = nullptr) {
  return assign<Index>(view, options{}, stream);
}

/// Catches a host view that is given a stream, which mostly means a missing `on_device`.
template <class Index = std::int32_t, class Costs, bool IsBatch, class... Arguments,
          std::enable_if_t<(std::is_same_v<Arguments, cudaStream_t> || ...), int> = 0>
void assign(const basic_view<Costs, host_memory, IsBatch>& /*view*/, const Arguments&...) {
  static_assert(sizeof(Costs) == 0,
                "kuhn: a stream was given, but the view is of host memory. A raw pointer means the "
                "host: mark a device pointer with kuhn::on_device");
}

}  // namespace kuhn
