#include "detection_source.hpp"
#include "host_back_end.hpp"
#include "host_bindings.hpp"

namespace kuhn::python {

void bind_host_match_detections(nb::module_& module) {
  bind_match_detections<host_back_end>(module);
}

}  // namespace kuhn::python
