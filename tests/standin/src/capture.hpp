// Stream capture. A graph is its operations in the order of the calls, which is one valid order.
#pragma once

#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "streams.hpp"

struct CUgraph_st {
  using operation_list = std::vector<standin::detail::operation>;
  // Shared with the graph's executables and their queued launches.
  std::shared_ptr<operation_list> operations = std::make_shared<operation_list>();
};

namespace standin::detail {

struct capture_state {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread = std::this_thread::get_id();
  std::unique_ptr<CUgraph_st> graph = std::make_unique<CUgraph_st>();
  bool invalidated = false;
};

cudaError_t record(stream_state& stream, operation work);

// Reports what was done during the capture, and spoils it as a card's runtime would.
cudaError_t invalidate(capture_state& capture, const std::string& what,
                       cudaError_t error = cudaErrorStreamCaptureUnsupported);

// For calls that are not captured and are unsafe beside an open capture, such as cudaMalloc.
cudaError_t refuse_during_capture(const char* call);

}  // namespace standin::detail
