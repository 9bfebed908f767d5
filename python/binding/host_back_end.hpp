// Solves any view on the host, into memory that NumPy arrays then share.
#pragma once

#include <cstddef>
#include <memory>

#include <kuhn/assign.hpp>
#include "arguments.hpp"
#include "long_call.hpp"
#include "output_layout.hpp"

namespace kuhn::python {

/// One allocation. An output becomes an array only when it is asked for.
struct host_outputs {
  output_layout layout;
  std::unique_ptr<std::byte[]> memory;

  explicit host_outputs(output_layout places)
      : layout(std::move(places)), memory(new std::byte[layout.bytes()]) {}

  void* address_of(const output_field& field) const { return memory.get() + field.offset; }
};

/// Counts in a CPU tensor are marked as a device's, for the same output shapes as there. Here they
/// can be read, so a bad one is an error.
inline void require_valid_counts(detail::batch_shape shape) {
  if (!shape.has_device_counts()) return;
  shape.row_counts.is_on_device = false;
  shape.col_counts.is_on_device = false;
  detail::validate(shape);
}

template <class Costs>
void solve_on_host(const basic_view<Costs, device_memory, true>& source, const outputs& out,
                   const settings& wanted) {
  require_valid_counts(source.shape());
  const basic_view<Costs, host_memory, true> view(source.costs(), source.shape());
  detail::cpu::owned_workspace scratch(workspace_bytes(view, wanted.given, wanted.pool));

  // A solve of a microsecond or two is not worth queueing for the GIL again.
  constexpr double brief_entries = 256;
  const double entries = static_cast<double>(view.count()) * view.rows() * view.cols();
  if (entries <= brief_entries && view.count() <= 1 && !wanted.shows_progress) {
    assign(view, out, scratch.get(), wanted.given, wanted.pool);
    return;
  }
  long_call call(wanted.shows_progress);
  options watched = wanted.given;
  watched.progress = [&call](double share) {
    call.poll(share);
    return true;
  };
  assign(view, out, scratch.get(), watched, wanted.pool);
  call.finish();
}

class host_back_end {
 public:
  host_back_end(const settings& wanted, nb::handle /*context*/) : wanted_(wanted) {}

  template <class Costs>
  nb::object solve(const basic_view<Costs, device_memory, true>& view,
                   const nb::tuple& batch) const {
    wanted_.require_hint_fits(batch, view.rows(), view.cols());
    host_outputs result(output_layout(view, batch));
    const auto address_of = [&](const output_field& field) { return result.address_of(field); };
    solve_into(view, result.layout.place(address_of));
    return nb::cast(std::move(result));
  }

  /// On the host, a workspace always has an allocation of its own.
  template <class View>
  std::size_t packed_workspace_bytes(const View& /*view*/) const {
    return 0;
  }

  template <class Costs>
  void solve_into(const basic_view<Costs, device_memory, true>& view, const outputs& out,
                  workspace /*scratch*/ = {nullptr, 0}) const {
    solve_on_host(view, out, wanted_);
  }

 private:
  const settings& wanted_;
};

}  // namespace kuhn::python
