// What kuhn._cuda has, and the runtime calls that the tests need to play a framework's part.
#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

#include <standin/control.hpp>
#include "cuda_bindings.cuh"

namespace {

namespace nb = nanobind;
using address = std::uintptr_t;
using kuhn::detail::gpu::check;
using kuhn::detail::gpu::device_scope;
using kuhn::detail::gpu::is_capturing;

template <class Pointer>
Pointer to(address value) {
  return reinterpret_cast<Pointer>(value);
}

address make_stream(int device) {
  const device_scope scope(device);
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
  return reinterpret_cast<address>(stream);
}

address allocate(std::size_t bytes, int device, address stream) {
  const device_scope scope(device);
  void* memory = nullptr;
  check(cudaMallocAsync(&memory, bytes, to<cudaStream_t>(stream)), "allocating");
  return reinterpret_cast<address>(memory);
}

void enqueue_copy(address target, address source, std::size_t bytes, address stream) {
  check(cudaMemcpyAsync(to<void*>(target), to<void*>(source), bytes, cudaMemcpyDefault,
                        to<cudaStream_t>(stream)),
        "copying");
}

/// Waits for `stream` alone, so that work on any other has not run.
void copy(address target, address source, std::size_t bytes, address stream) {
  enqueue_copy(target, source, bytes, stream);
  check(cudaStreamSynchronize(to<cudaStream_t>(stream)), "waiting");
}

nb::object enqueue_only(const nb::callable& body, int device, address stream) {
  nb::object result;
  const auto failures = standin::catch_failures([&] {
    const standin::enqueue_only_guard guard(to<cudaStream_t>(stream), device,
                                            standin::allocation::stream_ordered);
    result = body();
  });
  if (!failures.empty()) throw std::runtime_error(failures.front().message);
  return result;
}

nb::tuple capture(const nb::callable& body, address stream) {
  check(cudaStreamBeginCapture(to<cudaStream_t>(stream), cudaStreamCaptureModeGlobal), "capturing");
  const nb::object result = body();
  cudaGraph_t graph = nullptr;
  check(cudaStreamEndCapture(to<cudaStream_t>(stream), &graph), "ending a capture");
  cudaGraphExec_t runnable = nullptr;
  check(cudaGraphInstantiate(&runnable, graph, 0), "instantiating a graph");
  check(cudaGraphDestroy(graph), "destroying a graph");
  const auto replay = [owned = std::shared_ptr<CUgraphExec_st>(runnable, cudaGraphExecDestroy),
                       stream] {
    check(cudaGraphLaunch(owned.get(), to<cudaStream_t>(stream)), "replaying a graph");
  };
  return nb::make_tuple(result, nb::cpp_function(replay));
}

/// The allocations, launches and pointer queries so far, once `stream` has run.
nb::tuple read_counters(address stream) {
  check(cudaStreamSynchronize(to<cudaStream_t>(stream)), "waiting");
  const standin::counters seen = standin::read_counters();
  return nb::make_tuple(seen.allocations, seen.launches, seen.pointer_queries);
}

/// Runs `body` as if the driver supported only this version of CUDA, such as 11080 for 11.8.
nb::object with_driver(int version, const nb::callable& body) {
  standin::settings wanted = standin::current_settings();
  wanted.driver_version = version;
  const standin::scoped_settings scope(wanted);
  return body();
}

}  // namespace

NB_MODULE(_standin, module) {
  kuhn::python::bind_cuda(module);
  module.def("get_device", &kuhn::detail::gpu::current_device);
  module.def("set_device", [](int device) { check(cudaSetDevice(device), "selecting a device"); });
  module.def("make_stream", &make_stream);
  module.def("allocate", &allocate);
  module.def("free", [](address memory) { check(cudaFree(to<void*>(memory)), "freeing"); });
  module.def("enqueue_copy", &enqueue_copy);
  module.def("copy", &copy);
  module.def("enqueue_only", &enqueue_only);
  module.def("capture", &capture);
  module.def("is_capturing", [](address stream) { return is_capturing(to<cudaStream_t>(stream)); });
  module.def("read_counters", &read_counters);
  module.def("with_driver", &with_driver);
}
