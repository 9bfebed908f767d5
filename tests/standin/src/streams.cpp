#include "streams.hpp"

#include <string>
#include <utility>
#include <vector>

#include "capture.hpp"
#include "carved_gaps.hpp"
#include "failures.hpp"
#include "guard.hpp"

namespace standin::detail {
namespace {

shared_stream make_stream(int device, bool blocking) {
  auto stream = std::make_shared<stream_state>();
  stream->device = device;
  stream->blocking = blocking;
  return stream;
}

struct stream_table {
  stream_table() {
    for (int device = 0; device < device_count; ++device) {
      all.push_back(legacy[device] = make_stream(device, true));
      all.push_back(per_thread[device] = make_stream(device, true));
    }
  }

  shared_stream legacy[device_count];
  shared_stream per_thread[device_count];
  std::vector<shared_stream> all;
};

cudaStream_t handle_of(const shared_stream& stream) {
  return reinterpret_cast<cudaStream_t>(stream.get());
}

bool is_legacy(const shared_stream& stream) {
  return stream == immortal<stream_table>().legacy[stream->device];
}

// The default stream and the blocking streams of a device wait for each other.
cudaError_t order_with_default_stream(const char* call, const shared_stream& stream) {
  if (!stream->blocking) return cudaSuccess;
  for (const shared_stream& other : immortal<stream_table>().all) {
    if (other->device != stream->device || !other->blocking ||
        is_legacy(other) == is_legacy(stream))
      continue;
    if (other->capture != nullptr) {
      return invalidate(*other->capture, call + std::string(" uses the default stream"),
                        cudaErrorStreamCaptureImplicit);
    }
    if (!other->queued.empty())
      stream->queued.emplace_back([mark = mark_end(other)] { run_until(mark); });
  }
  return cudaSuccess;
}

}  // namespace

cudaStream_t create_stream(bool blocking) {
  bind_context();
  return handle_of(
      immortal<stream_table>().all.emplace_back(make_stream(current_device, blocking)));
}

void destroy_stream(cudaStream_t handle) {
  auto& all = immortal<stream_table>().all;
  for (auto stream = all.begin(); stream != all.end(); ++stream) {
    if (handle_of(*stream) != handle) continue;
    run_until(mark_end(*stream));
    all.erase(stream);
    return;
  }
}

shared_stream find_stream(cudaStream_t handle, int device) {
  const stream_table& table = immortal<stream_table>();
  if (handle == nullptr || handle == cudaStreamLegacy) return table.legacy[device];
  if (handle == cudaStreamPerThread) return table.per_thread[device];
  for (const shared_stream& stream : table.all) {
    if (handle_of(stream) == handle) return stream;
  }
  report(fault::bad_handle, "a stream was never created or is already destroyed");
  return nullptr;
}

cudaError_t enqueue(const char* call, const shared_stream& stream, operation work) {
  guard_stream(call, *stream);
  if (stream->capture != nullptr) return record(*stream, std::move(work));
  if (const cudaError_t error = order_with_default_stream(call, stream)) return error;
  stream->queued.push_back(std::move(work));
  return sticky_error;
}

stream_mark mark_end(const shared_stream& stream) {
  return {stream, stream->started + stream->queued.size()};
}

void run_until(const stream_mark& mark) {
  while (!mark.reached()) {
    const operation work = std::move(mark.stream->queued.front());
    mark.stream->queued.pop_front();
    ++mark.stream->started;
    work();
  }
}

void run_device(int device) {
  // Newest first: work that lacks a dependency on an older stream then runs too early.
  const auto& all = immortal<stream_table>().all;
  for (auto stream = all.rbegin(); stream != all.rend(); ++stream) {
    if ((*stream)->device == device) run_until(mark_end(*stream));
  }
}

void run_all_streams() {
  for (int device = 0; device < device_count; ++device) run_device(device);
}

cudaError_t wait_for_stream(const char* call, const shared_stream& stream) {
  guard_wait(call);
  if (stream->capture != nullptr) return invalidate(*stream->capture, call + std::string(" waits"));
  if (const cudaError_t error = order_with_default_stream(call, stream)) return error;
  forget_host_carved_gaps();
  run_until(mark_end(stream));
  return sticky_error;
}

cudaError_t wait_for_device(const char* call, int device) {
  bind_context();
  guard_wait(call);
  if (const cudaError_t error = refuse_during_capture(call)) return error;
  forget_host_carved_gaps();
  run_device(device);
  return sticky_error;
}

}  // namespace standin::detail
