// Lazy streams: work runs only when something waits for it, so a missing wait reads stale memory.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>

#include "contexts.hpp"
#include "host_state.hpp"

namespace standin::detail {

using operation = std::function<void()>;

struct capture_state;

struct stream_state {
  int device = 0;
  bool blocking = true;  // ordered with its device's default stream
  std::deque<operation> queued;
  std::uint64_t started = 0;
  std::shared_ptr<capture_state> capture;
};

using shared_stream = std::shared_ptr<stream_state>;

// The point that a stream's queue had reached at some moment.
struct stream_mark {
  shared_stream stream;
  std::uint64_t position = 0;

  bool reached() const { return stream == nullptr || stream->started >= position; }
};

cudaStream_t create_stream(bool blocking);
void destroy_stream(cudaStream_t handle);

// Reports a handle that is not a live stream, and gives null. `device` owns the default streams.
shared_stream find_stream(cudaStream_t handle, int device = current_device);

// The body of a runtime call that takes a stream.
template <class Body>
cudaError_t with_stream(cudaStream_t handle, Body body) {
  const auto lock = lock_runtime();
  bind_context();
  const shared_stream stream = find_stream(handle);
  return remember(stream == nullptr ? cudaErrorInvalidResourceHandle : body(stream));
}

// Queues the work, or records it if the stream is capturing.
cudaError_t enqueue(const char* call, const shared_stream& stream, operation work);

stream_mark mark_end(const shared_stream& stream);
void run_until(const stream_mark& mark);
void run_device(int device);
void run_all_streams();

// The waits that the program itself asks for, checked against guard and capture.
cudaError_t wait_for_stream(const char* call, const shared_stream& stream);
cudaError_t wait_for_device(const char* call, int device);

}  // namespace standin::detail
