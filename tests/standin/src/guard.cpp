#include "guard.hpp"

#include <optional>
#include <string>

#include "failures.hpp"
#include "host_state.hpp"

namespace standin {
namespace detail {
namespace {

struct guard_rules {
  const stream_state* stream;
  int device;
  allocation allowed;
  int device_on_entry;
};

thread_local std::optional<guard_rules> rules;

void report_breach(fault kind, const char* call, const std::string& breach) {
  report(kind, call + (" " + breach) + " inside an enqueue_only_guard");
}

}  // namespace

void guard_wait(const char* call) {
  if (rules) report_breach(fault::synchronised, call, "waits for the device");
}

void guard_copy_to_host(const char* call) {
  if (rules) report_breach(fault::copied_to_host, call, "copies device memory to the host");
}

void guard_stream(const char* call, const stream_state& stream) {
  if (!rules) return;
  if (stream.device != rules->device) {
    report_breach(fault::wrong_device, call, "uses device " + std::to_string(stream.device));
  } else if (&stream != rules->stream) {
    report_breach(fault::wrong_stream, call, "uses another stream");
  }
}

void guard_allocation(const char* call, bool stream_ordered, int device) {
  if (!rules) return;
  if (!stream_ordered || rules->allowed == allocation::forbidden) {
    report_breach(fault::allocated, call, "allocates");
  } else if (device != rules->device) {
    report_breach(fault::wrong_device, call, "allocates on device " + std::to_string(device));
  }
}

}  // namespace detail

enqueue_only_guard::enqueue_only_guard(cudaStream_t stream, int device, allocation allowed) {
  using namespace detail;
  const auto lock = lock_runtime();
  if (rules) abort_with("enqueue_only_guards do not nest");
  if (!is_device(device)) abort_with("an enqueue_only_guard needs a device that exists");
  rules = guard_rules{find_stream(stream, device).get(), device, allowed, current_device};
}

enqueue_only_guard::~enqueue_only_guard() {
  using namespace detail;
  const auto lock = lock_runtime();
  if (current_device != rules->device_on_entry) {
    report_breach(fault::wrong_device, "cudaSetDevice", "left the current device changed");
  }
  rules.reset();
}

}  // namespace standin
