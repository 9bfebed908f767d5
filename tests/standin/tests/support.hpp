// Shorthands for the stand-in's own tests.
#pragma once

#include <cuda_runtime.h>

#include <catch2/catch_test_macros.hpp>
#include <cstddef>
#include <functional>
#include <standin/control.hpp>
#include <string>
#include <vector>

inline constexpr unsigned all_lanes = 0xffffffffU;

struct launch_shape {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  bool cooperative = false;
};

template <class Kernel, class... Arguments>
cudaError_t launch(const launch_shape& shape, Kernel kernel, Arguments... arguments) {
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributeCooperative;
  attribute.val.cooperative = shape.cooperative ? 1 : 0;
  const cudaLaunchConfig_t config{shape.grid,   shape.block, shape.shared_bytes,
                                  shape.stream, &attribute,  1};
  return cudaLaunchKernelEx(&config, +kernel, arguments...);
}

inline int* shared_ints() { return reinterpret_cast<int*>(KUHN_DYNAMIC_SHARED()); }
inline int thread_rank() { return static_cast<int>(threadIdx.x); }
inline void do_nothing() {}
inline void increment(int* value) { atomicAdd(value, 1); }

// Zeroed, on the current device.
class device_ints {
 public:
  explicit device_ints(std::size_t count) : count_(count) {
    cudaMalloc(&data_, count * sizeof(int));
    cudaMemset(data_, 0, count * sizeof(int));
    cudaDeviceSynchronize();
  }
  device_ints(const device_ints&) = delete;
  device_ints& operator=(const device_ints&) = delete;
  ~device_ints() { cudaFree(data_); }

  int* data() const { return data_; }

  std::vector<int> to_host() const {
    std::vector<int> values(count_);
    cudaMemcpy(values.data(), data_, count_ * sizeof(int), cudaMemcpyDeviceToHost);
    return values;
  }

 private:
  std::size_t count_;
  int* data_ = nullptr;
};

class owned_stream {
 public:
  explicit owned_stream(unsigned flags = cudaStreamDefault) {
    cudaStreamCreateWithFlags(&handle_, flags);
  }
  owned_stream(const owned_stream&) = delete;
  owned_stream& operator=(const owned_stream&) = delete;
  ~owned_stream() { cudaStreamDestroy(handle_); }

  operator cudaStream_t() const { return handle_; }

 private:
  cudaStream_t handle_ = nullptr;
};

class on_device {
 public:
  explicit on_device(int device) {
    cudaGetDevice(&previous_);
    cudaSetDevice(device);
  }
  on_device(const on_device&) = delete;
  on_device& operator=(const on_device&) = delete;
  ~on_device() { cudaSetDevice(previous_); }

 private:
  int previous_ = 0;
};

// Whether `bug` fails, and in that one way only.
inline bool causes(standin::fault kind, const std::function<void()>& bug) {
  const std::vector<standin::failure> failures = standin::catch_failures(bug);
  bool as_expected = !failures.empty();
  for (const standin::failure& failure : failures) {
    UNSCOPED_INFO(failure.message);
    as_expected = as_expected && failure.kind == kind;
  }
  return as_expected;
}

inline bool mentions(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}
