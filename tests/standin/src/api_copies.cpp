// The runtime's copies and fills.
#include <cstring>
#include <string>
#include <vector>

#include "allocations.hpp"
#include "failures.hpp"
#include "guard.hpp"
#include "protection.hpp"

using namespace standin;
using namespace standin::detail;

namespace {

cudaMemoryType type_of(const void* pointer) {
  const allocated_memory* memory = find_allocation(pointer);
  return memory != nullptr ? memory->type : cudaMemoryTypeUnregistered;
}

bool is_on_host(cudaMemoryType type) {
  return type == cudaMemoryTypeUnregistered || type == cudaMemoryTypeHost;
}

// Checked when the work is queued, and again when it runs: the memory may be gone by then.
bool check_bounds(const char* call, const void* pointer, std::size_t bytes) {
  const allocated_memory* memory = find_allocation(pointer);
  if (memory != nullptr ? memory->holds(pointer, bytes) : !is_device_address(pointer)) return true;
  report(fault::out_of_bounds,
         call + (" of " + std::to_string(bytes)) + " bytes is not inside a live allocation");
  return false;
}

bool direction_fits(cudaMemcpyKind kind, cudaMemoryType to, cudaMemoryType from) {
  const auto fits = [](cudaMemoryType type, bool said_device) {
    return type != (said_device ? cudaMemoryTypeUnregistered : cudaMemoryTypeDevice);
  };
  return kind == cudaMemcpyDefault ||
         (fits(to, kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice) &&
          fits(from, kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice));
}

void copy_now(const char* call, void* to, const void* from, std::size_t bytes) {
  if (!check_bounds(call, to, bytes) || !check_bounds(call, from, bytes)) return;
  const device_access access;
  std::memcpy(to, from, bytes);
}

cudaError_t enqueue_copy(const char* call, void* to, const void* from, std::size_t bytes,
                         cudaMemcpyKind kind, const shared_stream& stream) {
  if (bytes == 0) return cudaSuccess;
  if (to == nullptr || from == nullptr)
    return refuse(fault::bad_copy, call + std::string(" was given a null pointer"),
                  cudaErrorInvalidValue);
  if (!check_bounds(call, to, bytes) || !check_bounds(call, from, bytes))
    return cudaErrorInvalidValue;
  if (!direction_fits(kind, type_of(to), type_of(from))) {
    return refuse(fault::bad_copy, call + std::string("'s direction does not fit its pointers"),
                  cudaErrorInvalidValue);
  }
  if (is_on_host(type_of(to)) && !is_on_host(type_of(from))) guard_copy_to_host(call);

  // CUDA stages a pageable source before it returns. A graph keeps only the address.
  if (type_of(from) == cudaMemoryTypeUnregistered && stream->capture == nullptr) {
    const auto* source = static_cast<const unsigned char*>(from);
    return enqueue(call, stream, [=, staged = std::vector(source, source + bytes)] {
      copy_now(call, to, staged.data(), bytes);
    });
  }
  return enqueue(call, stream, [=] { copy_now(call, to, from, bytes); });
}

cudaError_t enqueue_fill(const char* call, void* to, int byte, std::size_t bytes,
                         const shared_stream& stream) {
  if (bytes == 0) return cudaSuccess;
  if (!check_bounds(call, to, bytes)) return cudaErrorInvalidValue;
  if (type_of(to) == cudaMemoryTypeUnregistered) {
    return refuse(fault::bad_copy, call + std::string(" was given host memory"),
                  cudaErrorInvalidValue);
  }
  return enqueue(call, stream, [=] {
    if (!check_bounds(call, to, bytes)) return;
    const device_access access;
    std::memset(to, byte, bytes);
  });
}

}  // namespace

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t handle) {
  return with_stream(handle, [&](const shared_stream& stream) {
    return enqueue_copy("cudaMemcpyAsync", to, from, bytes, kind, stream);
  });
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return with_stream(cudaStreamLegacy, [&](const shared_stream& stream) {
    const cudaError_t error = enqueue_copy("cudaMemcpy", to, from, bytes, kind, stream);
    return error != cudaSuccess ? error : wait_for_stream("cudaMemcpy", stream);
  });
}

cudaError_t cudaMemsetAsync(void* to, int byte, std::size_t bytes, cudaStream_t handle) {
  return with_stream(handle, [&](const shared_stream& stream) {
    return enqueue_fill("cudaMemsetAsync", to, byte, bytes, stream);
  });
}

// Despite its name's lack of "Async", it does not wait on a card either.
cudaError_t cudaMemset(void* to, int byte, std::size_t bytes) {
  return with_stream(cudaStreamLegacy, [&](const shared_stream& stream) {
    return enqueue_fill("cudaMemset", to, byte, bytes, stream);
  });
}
