// What every runtime call shares: the lock, the settings, the current device and the last error.
#pragma once

#include <mutex>

#include "standin/control.hpp"

namespace standin::detail {

// Held for the whole of a runtime call, kernels included: one CUDA thread runs at a time.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock_runtime();

const settings& active_settings();

inline thread_local int current_device = 0;
inline thread_local cudaError_t last_error = cudaSuccess;
inline counters executed;

inline bool is_device(int device) { return device >= 0 && device < device_count; }

// Never destroyed, since a static object's destructor may still call the runtime.
template <class T>
T& immortal() {
  static T* const instance = new T();
  return *instance;
}

inline cudaError_t remember(cudaError_t error) {
  if (error != cudaSuccess) last_error = error;
  return error;
}

// The stand-in plays every supported toolkit, so it takes any driver that CUDA 12 does. Only the
// calls that a program makes first check this.
cudaError_t check_driver();

}  // namespace standin::detail
