// The runtime's stream and event calls.
#include <chrono>
#include <memory>
#include <string>

#include "capture.hpp"
#include "failures.hpp"
#include "guard.hpp"
#include "streams.hpp"

using namespace standin;
using namespace standin::detail;

struct CUevent_st {
  using time_point = std::chrono::steady_clock::time_point;
  int device;
  bool timed;
  stream_mark mark;
  std::shared_ptr<time_point> time;  // shared with the queued record, which may outlive the event
  bool captured;
};

namespace {

cudaError_t wait_for_event(const char* call, cudaEvent_t event) {
  const auto lock = lock_runtime();
  guard_wait(call);
  if (event->captured) {
    return refuse(fault::illegal_during_capture, call + std::string(" waits for a captured event"),
                  cudaErrorCapturedEvent);
  }
  run_until(event->mark);
  return remember(sticky_error);
}

}  // namespace

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* handle, unsigned flags) {
  const auto lock = lock_runtime();
  *handle = create_stream((flags & cudaStreamNonBlocking) == 0);
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t* handle) {
  return cudaStreamCreateWithFlags(handle, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return with_stream(handle, [&](const shared_stream& stream) {
    if (stream->capture != nullptr)
      return invalidate(*stream->capture, "cudaStreamDestroy was called");
    destroy_stream(handle);
    return cudaSuccess;
  });
}

#if CUDART_VERSION >= 12080
cudaError_t cudaStreamGetDevice(cudaStream_t handle, int* device) {
  return with_stream(handle, [&](const shared_stream& stream) {
    if (active_settings().driver_version < 12080) return cudaErrorCallRequiresNewerDriver;
    if (stream->capture != nullptr) {
      return invalidate(*stream->capture, "cudaStreamGetDevice was called");
    }
    *device = stream->device;
    return cudaSuccess;
  });
}
#endif

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
  return with_stream(handle, [](const shared_stream& stream) {
    return wait_for_stream("cudaStreamSynchronize", stream);
  });
}

// A query answers for the moment of the call and then runs the work, so that polling ends.
cudaError_t cudaStreamQuery(cudaStream_t handle) {
  bool was_idle = true;
  const cudaError_t error = with_stream(handle, [&](const shared_stream& stream) {
    was_idle = stream->queued.empty();
    return wait_for_stream("cudaStreamQuery", stream);
  });
  return error != cudaSuccess || was_idle ? error : cudaErrorNotReady;
}

cudaError_t cudaDeviceSynchronize() {
  const auto lock = lock_runtime();
  return remember(wait_for_device("cudaDeviceSynchronize", current_device));
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  *event = new CUevent_st{current_device, (flags & cudaEventDisableTiming) == 0, {}, {}, false};
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  const auto lock = lock_runtime();
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t handle) {
  return with_stream(handle, [&](const shared_stream& stream) {
    if (stream->device != event->device) {
      return refuse(fault::bad_handle, "an event was recorded on another device's stream",
                    cudaErrorInvalidResourceHandle);
    }
    event->time = std::make_shared<CUevent_st::time_point>();
    const cudaError_t error = enqueue("cudaEventRecord", stream, [time = event->time] {
      *time = std::chrono::steady_clock::now();
    });
    event->mark = mark_end(stream);
    event->captured = stream->capture != nullptr;
    return error;
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event, unsigned /*flags*/) {
  return with_stream(handle, [&](const shared_stream& stream) {
    if (event->captured && event->mark.stream != stream)
      abort_with("a capture cannot span two streams here");
    if (stream->capture != nullptr && !event->captured && event->time != nullptr) {
      return invalidate(*stream->capture, "cudaStreamWaitEvent waits for uncaptured work",
                        cudaErrorStreamCaptureIsolation);
    }
    return enqueue("cudaStreamWaitEvent", stream, [mark = event->mark] { run_until(mark); });
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return wait_for_event("cudaEventSynchronize", event);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  const auto lock = lock_runtime();
  const bool was_reached = event->mark.reached();
  const cudaError_t error = wait_for_event("cudaEventQuery", event);
  return error != cudaSuccess || was_reached ? error : cudaErrorNotReady;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const auto lock = lock_runtime();
  for (const CUevent_st* event : {start, end}) {
    if (!event->timed || event->time == nullptr) return remember(cudaErrorInvalidResourceHandle);
    if (!event->mark.reached()) return cudaErrorNotReady;
  }
  *milliseconds = std::chrono::duration<float, std::milli>(*end->time - *start->time).count();
  return cudaSuccess;
}
