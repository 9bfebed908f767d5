// The cost source of `kuhn.torch`: a detection model's outputs against the targets.
#pragma once

#include <kuhn/detection_view.hpp>
#include "arguments.hpp"
#include "array.hpp"

namespace kuhn::python {

/// Its arguments are those of `match_detections` in _host.pyi, and must outlive it.
class detection_source {
 public:
  detection_source(const nb::list& logits, const nb::list& boxes, const nb::tuple& wanted,
                   const nb::tuple& cost, const nb::tuple& results);

  const auto& view() const { return view_; }
  const outputs& out() const { return out_; }

 private:
  count_argument counts_;
  basic_view<detail::detection_costs, device_memory, true> view_;
  outputs out_;
};

template <class BackEnd>
void bind_match_detections(nb::module_& module) {
  module.def(
      "match_detections",
      [](const nb::list& logits, const nb::list& boxes, const nb::tuple& wanted,
         const nb::tuple& cost, const nb::tuple& results, const nb::tuple& settings,
         nb::handle context) {
        const detection_source source(logits, boxes, wanted, cost, results);
        BackEnd(settings, context).solve_into(source.view(), source.out());
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace kuhn::python
