// Enqueues any view's solve, in memory from the calling framework's allocator.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "arguments.hpp"
#include "cuda_solver.hpp"
#include "output_layout.hpp"

namespace kuhn::python {

class cuda_back_end {
 public:
  /// `context` is described at `back_end` in _device.py.
  cuda_back_end(const settings& wanted, nb::handle context)
      : wanted_(wanted),
        device_(nb::cast<int>(context[0])),
        stream_(read_address<CUstream_st>(context[1])),
        allocate_(context[2]),
        is_separate_(context[3].is_none()),
        most_packed_bytes_(is_separate_ ? 0 : nb::cast<std::size_t>(context[3])) {}

  template <class Costs>
  nb::object solve(const basic_view<Costs, device_memory, true>& view,
                   const nb::tuple& batch) const {
    wanted_.require_hint_fits(batch, view.rows(), view.cols());
    const output_layout layout(view, batch);
    if (is_separate_) {
      nb::list arrays;
      solve_into(view, layout.place([&](const output_field& field) {
        const allocation own = allocate(layout.shape_of(field), field.type);
        arrays.append(own.owner);
        return own.data;
      }));
      return nb::tuple(arrays);
    }
    const std::size_t packed_bytes = packed_workspace_bytes(view);
    const allocation all = allocate_words(layout.bytes() + packed_bytes);
    const auto address_of = [&](const output_field& field) { return all.data + field.offset; };
    solve_into(view, layout.place(address_of), {all.data + layout.bytes(), packed_bytes});
    return nb::make_tuple(all.owner, layout);
  }

  /// The room to leave for the workspace in the outputs' allocation: all that it needs, or none.
  template <class Costs>
  std::size_t packed_workspace_bytes(const basic_view<Costs, device_memory, true>& view) const {
    const std::size_t bytes = cuda_solver<Costs>::workspace_bytes(view, wanted_.given);
    return bytes <= most_packed_bytes_ ? bytes : 0;
  }

  /// Allocates a workspace if `scratch` is too small.
  template <class Costs>
  void solve_into(const basic_view<Costs, device_memory, true>& view, const outputs& out,
                  workspace scratch = {nullptr, 0}) const {
    // It may go back to the allocator at once: reuse is ordered by the stream.
    allocation own;
    const std::size_t bytes = cuda_solver<Costs>::workspace_bytes(view, wanted_.given);
    if (scratch.bytes < bytes) {
      own = allocate_words(bytes);
      scratch = {own.data, bytes};
    }
    // A launch can block, on a full queue or while a kernel is loaded.
    const nb::gil_scoped_release release;
    cuda_solver<Costs>::enqueue(view, out, scratch, wanted_.given, device_, stream_);
  }

 private:
  struct allocation {
    nb::object owner;
    std::byte* data = nullptr;
  };

  allocation allocate(const nb::tuple& shape, dtype type) const {
    const nb::object pair = allocate_(shape, static_cast<int>(type));
    return {pair[0], read_address<std::byte>(pair[1])};
  }

  allocation allocate_words(std::size_t bytes) const {
    return allocate(nb::make_tuple((bytes + 7) / 8), dtype::int64);
  }

  const settings& wanted_;
  int device_;
  cudaStream_t stream_;
  nb::object allocate_;
  bool is_separate_;
  std::size_t most_packed_bytes_;
};

}  // namespace kuhn::python
