// Enqueues any view's solve, in memory from the calling framework's allocator.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include <kuhn/assign.cuh>
#include "arguments.hpp"
#include "output_layout.hpp"

namespace kuhn::python {

class cuda_back_end {
 public:
  /// `context` is described at `back_end` in _device.py.
  cuda_back_end(const nb::tuple& values, nb::handle context)
      : wanted_(read_settings(values)),
        stream_(to_pointer<cudaStream_t>(context[0])),
        allocate_(context[1]),
        is_separate_(nb::cast<bool>(context[2])) {}

  template <class Costs>
  nb::object solve(const basic_view<Costs, device_memory, true>& view,
                   const nb::tuple& batch) const {
    outputs out;
    nb::object result = allocate_outputs(output_layout(view, batch), out);
    solve_into(view, out);
    return result;
  }

  template <class Costs>
  void solve_into(const basic_view<Costs, device_memory, true>& view, const outputs& out) const {
    // It may go back to the allocator at once: reuse is ordered by the stream.
    const std::size_t bytes = workspace_bytes(view, wanted_.given);
    const allocation scratch = bytes > 0 ? allocate_words(bytes) : allocation{};
    // A launch can block, on a full queue or while a kernel is loaded.
    const nb::gil_scoped_release release;
    assign(view, out, workspace(scratch.data, bytes), wanted_.given, stream_);
  }

 private:
  struct allocation {
    nb::object owner;
    std::byte* data = nullptr;
  };

  template <class Pointer>
  static Pointer to_pointer(nb::handle address) {
    return reinterpret_cast<Pointer>(nb::cast<std::uintptr_t>(address));
  }

  allocation allocate(const nb::tuple& shape, dtype type) const {
    const nb::object pair = allocate_(shape, static_cast<int>(type));
    return {pair[0], to_pointer<std::byte*>(pair[1])};
  }

  allocation allocate_words(std::size_t bytes) const {
    return allocate(nb::make_tuple((bytes + 7) / 8), dtype::int64);
  }

  nb::object allocate_outputs(const output_layout& layout, outputs& out) const {
    if (!is_separate_) {
      const allocation all = allocate_words(layout.bytes());
      out = layout.place([&](const output_field& field) { return all.data + field.offset; });
      return nb::make_tuple(all.owner, layout);
    }
    nb::list arrays;
    out = layout.place([&](const output_field& field) {
      const allocation own = allocate(layout.shape_of(field), field.type);
      arrays.append(own.owner);
      return own.data;
    });
    return nb::tuple(arrays);
  }

  settings wanted_;
  cudaStream_t stream_;
  nb::object allocate_;
  bool is_separate_;
};

}  // namespace kuhn::python
