// Lets a CUDA graph keep Python objects alive, through CUDA's user objects.
#pragma once

#include <cuda_runtime.h>

#include <mutex>
#include <vector>

#include <kuhn/detail/gpu/dispatch/runtime.cuh>
#include "array.hpp"

namespace kuhn::python {

class graph_references {
 public:
  /// Keeps `object` until the graph that `stream` is capturing has been destroyed, along with its
  /// executables, and their launches have finished.
  static void retain(cudaStream_t stream, nb::handle object) {
    using detail::gpu::check;
    const char* const action = "tying memory to a graph";
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    cudaGraph_t graph = nullptr;
    check(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph), action);
    if (status != cudaStreamCaptureStatusActive) return;
    cudaUserObject_t reference = nullptr;
    check(
        cudaUserObjectCreate(&reference, object.ptr(), &expire, 1, cudaUserObjectNoDestructorSync),
        action);
    object.inc_ref();
    check(cudaGraphRetainUserObject(graph, reference, 1, cudaGraphUserObjectMove), action);
  }

  /// Drops the references of the graphs that have gone. Needs the GIL.
  static void release_expired() {
    std::vector<PyObject*> objects;
    {
      const std::lock_guard lock(expired().guard);
      objects.swap(expired().objects);
    }
    for (PyObject* object : objects) Py_DECREF(object);
  }

 private:
  struct queue {
    std::mutex guard;
    std::vector<PyObject*> objects;
  };

  /// Never destroyed, since a graph may outlast the module's statics.
  static queue& expired() {
    static queue& instance = *new queue;
    return instance;
  }

  /// Runs on a thread of CUDA's, which may neither wait for the GIL nor free device memory.
  static void CUDART_CB expire(void* object) {
    const std::lock_guard lock(expired().guard);
    expired().objects.push_back(static_cast<PyObject*>(object));
  }
};

}  // namespace kuhn::python
