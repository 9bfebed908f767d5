// Every cost source, on the CUDA back end. The tests also build this on the stand-in runtime.
#pragma once

#include "cuda_back_end.cuh"
#include "detection_source.hpp"
#include "numpy.hpp"
#include "point_source.hpp"
#include "stored_source.hpp"

namespace kuhn::python {

inline void bind_cuda(nb::module_& module) {
  nb::module_::import_("kuhn._host");  // It registers the types that this module takes and returns.
  numpy::import_api();
  bind_assign<cuda_back_end>(module);
  bind_match_points<cuda_back_end>(module);
  bind_match_detections<cuda_back_end>(module);
}

}  // namespace kuhn::python
