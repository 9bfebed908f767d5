// kuhn._cuda. It links the runtime statically and makes no CUDA call until a solve, so it imports
// on a machine with no driver.
#include "cuda_bindings.cuh"

NB_MODULE(_cuda, module) { kuhn::python::bind_cuda(module); }
