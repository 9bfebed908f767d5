// The cost source of `kuhn.torch`: a detection model's outputs against the targets.
#pragma once

#include <cstddef>

#include <kuhn/detection_view.hpp>
#include "arguments.hpp"
#include "array.hpp"

namespace kuhn::python {

/// Its arguments are those of `match_detections` in _host.pyi, and must outlive it.
class detection_source {
 public:
  detection_source(const nb::list& logits, const nb::list& boxes, const nb::tuple& wanted,
                   const nb::tuple& cost);

  template <class BackEnd>
  nb::object solve(const BackEnd& back_end, const nb::callable& allocate) {
    const std::size_t packed_bytes = back_end.packed_workspace_bytes(view_);
    const nb::object results = allocate(view_.slots(), packed_bytes);
    const outputs out = place_outputs(results[1]);
    back_end.solve_into(view_, out, {read_address<std::byte>(results[2]), packed_bytes});
    return results[0];
  }

 private:
  /// Gives the view the outputs that only detections have, and returns the others.
  outputs place_outputs(nb::handle addresses);

  count_argument counts_;
  basic_view<detail::detection_costs, device_memory, true> view_;
};

template <class BackEnd>
void bind_match_detections(nb::module_& module) {
  module.def(
      "match_detections",
      [](const nb::list& logits, const nb::list& boxes, const nb::tuple& wanted,
         const nb::tuple& cost, const nb::callable& allocate, const nb::tuple& values,
         nb::handle context) {
        return detection_source(logits, boxes, wanted, cost)
            .solve(BackEnd(read_settings(values), context), allocate);
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace kuhn::python
