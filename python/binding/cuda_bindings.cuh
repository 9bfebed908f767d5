// Every cost source, on the CUDA back end. The tests also build this on the stand-in runtime.
#pragma once

#include <optional>

#include <kuhn/detail/gpu/dispatch/runtime.cuh>
#include "cuda_back_end.cuh"
#include "detection_source.hpp"
#include "graph_references.cuh"
#include "numpy.hpp"
#include "point_source.hpp"
#include "stored_source.hpp"

namespace kuhn::python {

/// `device_scope` as a context manager.
struct device_context {
  int device;
  std::optional<detail::gpu::device_scope> scope;

  explicit device_context(int wanted) : device(wanted) {}
};

inline void bind_cuda(nb::module_& module) {
  nb::module_::import_("kuhn._host");  // It registers the types that this module takes and returns.
  numpy::import_api();
  bind_assign<cuda_back_end>(module);
  bind_match_points<cuda_back_end>(module);
  bind_match_detections<cuda_back_end>(module);

  nb::class_<device_context>(module, "DeviceScope")
      .def(nb::init<int>())
      .def("__enter__", [](device_context& self) { self.scope.emplace(self.device); })
      .def("__exit__", [](device_context& self, const nb::args& /*error*/) { self.scope.reset(); });
  module.def("retain_in_graph", [](nb::handle stream, nb::handle object) {
    graph_references::retain(read_address<CUstream_st>(stream), object);
  });
  module.def("release_expired", &graph_references::release_expired);
}

}  // namespace kuhn::python
