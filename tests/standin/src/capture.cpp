#include "capture.hpp"

#include <memory>
#include <set>
#include <utility>

#include "failures.hpp"

using namespace standin;
using namespace standin::detail;

struct CUgraph_st {
  std::shared_ptr<const std::vector<operation>> operations;
};

struct CUgraphExec_st : CUgraph_st {};

namespace standin::detail {
namespace {

thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

struct open_captures : std::set<std::shared_ptr<capture_state>> {};

}  // namespace

cudaError_t record(stream_state& stream, operation work) {
  if (stream.capture->invalidated) return cudaErrorStreamCaptureInvalidated;
  stream.capture->operations.push_back(std::move(work));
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
    *graph =
        new CUgraph_st{std::make_shared<std::vector<operation>>(std::move(capture->operations))};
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
