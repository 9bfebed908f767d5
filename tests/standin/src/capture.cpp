#include "capture.hpp"

#include <memory>
#include <set>
#include <utility>

#include "failures.hpp"

using namespace standin;
using namespace standin::detail;

struct CUgraphExec_st : CUgraph_st {};

struct CUuserObject_st {
  std::shared_ptr<void> resource;
};

namespace standin::detail {
namespace {

thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

struct open_captures : std::set<std::shared_ptr<capture_state>> {};

}  // namespace

cudaError_t record(stream_state& stream, operation work) {
  if (stream.capture->invalidated) return cudaErrorStreamCaptureInvalidated;
  stream.capture->graph->operations->push_back(std::move(work));
  return cudaSuccess;
}

cudaError_t invalidate(capture_state& capture, const std::string& what, cudaError_t error) {
  capture.invalidated = true;
  return refuse(fault::illegal_during_capture, what + " during stream capture", error);
}

cudaError_t refuse_during_capture(const char* call) {
  if (thread_mode == cudaStreamCaptureModeRelaxed) return cudaSuccess;
  for (const auto& capture : immortal<open_captures>()) {
    const bool ours = capture->thread == std::this_thread::get_id();
    const bool both_global =
        capture->mode == cudaStreamCaptureModeGlobal && thread_mode == cudaStreamCaptureModeGlobal;
    if (both_global || (ours && capture->mode != cudaStreamCaptureModeRelaxed)) {
      return invalidate(*capture, call + std::string(" was called"));
    }
  }
  return cudaSuccess;
}

}  // namespace standin::detail

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  bind_context();
  std::swap(*mode, thread_mode);
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode mode) {
  return with_stream(handle, [&](const shared_stream& stream) {
    if (stream == find_stream(cudaStreamLegacy)) {
      return refuse(fault::illegal_during_capture, "the default stream cannot be captured",
                    cudaErrorStreamCaptureUnsupported);
    }
    if (stream->capture != nullptr) return cudaErrorIllegalState;
    stream->capture = std::make_shared<capture_state>();
    stream->capture->mode = mode;
    immortal<open_captures>().insert(stream->capture);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  *graph = nullptr;
  return with_stream(handle, [&](const shared_stream& stream) {
    const std::shared_ptr<capture_state> capture = std::move(stream->capture);
    if (capture == nullptr) return cudaErrorIllegalState;
    immortal<open_captures>().erase(capture);
    if (capture->invalidated) return cudaErrorStreamCaptureInvalidated;
    *graph = capture->graph.release();
    return cudaSuccess;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t handle, cudaStreamCaptureStatus* status) {
  return with_stream(handle, [&](const shared_stream& stream) {
    *status = stream->capture == nullptr     ? cudaStreamCaptureStatusNone
              : stream->capture->invalidated ? cudaStreamCaptureStatusInvalidated
                                             : cudaStreamCaptureStatusActive;
    return cudaSuccess;
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t handle, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** nodes,
#if CUDART_VERSION >= 13000
                                     const cudaGraphEdgeData** /*edges*/,
#endif
                                     std::size_t* /*node_count*/) {
  if (id != nullptr || nodes != nullptr) abort_with("a capture's id and nodes are not imitated");
  return with_stream(handle, [&](const shared_stream& stream) {
    if (graph != nullptr && stream->capture != nullptr) *graph = stream->capture->graph.get();
    return cudaStreamIsCapturing(handle, status);
  });
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* resource, cudaHostFn_t destroy,
                                 unsigned references, unsigned flags) {
  if (flags != cudaUserObjectNoDestructorSync) return remember(cudaErrorInvalidValue);
  if (references != 1) abort_with("only user objects with one reference are imitated");
  *object = new CUuserObject_st{std::shared_ptr<void>(resource, destroy)};
  return cudaSuccess;
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                      unsigned references, unsigned flags) {
  if (references != 1 || flags != cudaGraphUserObjectMove) {
    abort_with("only moving a user object's one reference is imitated");
  }
  const auto lock = lock_runtime();
  graph->operations->emplace_back([owner = std::move(object->resource)] {});
  delete object;
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  if (graph == nullptr) return remember(cudaErrorInvalidValue);
  *executable = new CUgraphExec_st{*graph};
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t handle) {
  if (executable == nullptr) return remember(cudaErrorInvalidValue);
  return with_stream(handle, [&](const shared_stream& stream) {
    return enqueue("cudaGraphLaunch", stream, [operations = executable->operations] {
      for (const operation& work : *operations) work();
    });
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  const auto lock = lock_runtime();  // the graph may own memory
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  const auto lock = lock_runtime();
  delete executable;
  return cudaSuccess;
}
