#include <set>

#include "support.hpp"

using standin::fault;

TEST_CASE("device and shared memory start as garbage") {
  int* fresh = nullptr;
  cudaMalloc(&fresh, 8 * sizeof(int));
  const device_ints seen(16);
  launch(
      {8, 1, sizeof(int)},
      [](const int* in, int* out) {
        out[blockIdx.x] = in[blockIdx.x];
        out[8 + blockIdx.x] = shared_ints()[0];
        shared_ints()[0] = 0;
      },
      fresh, seen.data());
  const std::vector<int> values = seen.to_host();
  CHECK(std::set(values.begin(), values.end()).size() == 16);
  cudaFree(fresh);
}

TEST_CASE("device memory is closed to the host and to other devices") {
  const device_ints memory(1);
  volatile int* cell = memory.data();
  CHECK(causes(fault::host_access, [&] { *cell = 1; }));
  CHECK(causes(fault::host_access, [&] { [[maybe_unused]] const int value = *cell; }));
  CHECK(causes(fault::other_device_access, [&] {
    const on_device other(1);
    launch({1, 2}, increment, memory.data());
  }));
}

TEST_CASE("pinned and managed memory are open to both sides") {
  int* pinned = nullptr;
  int* managed = nullptr;
  cudaMallocHost(&pinned, sizeof(int));
  cudaMallocManaged(&managed, sizeof(int));
  for (int* cell : {pinned, managed}) {
    *cell = 1;
    launch({1, 2}, increment, cell);
    cudaDeviceSynchronize();
    CHECK(*cell == 3);
  }
  cudaFreeHost(pinned);
  cudaFree(managed);
}

TEST_CASE("pointers tell their kind and device") {
  const on_device other(1);
  const device_ints memory(4);
  cudaPointerAttributes attributes{};
  cudaPointerGetAttributes(&attributes, memory.data() + 3);
  CHECK(attributes.type == cudaMemoryTypeDevice);
  CHECK(attributes.device == 1);
  cudaPointerGetAttributes(&attributes, &attributes);
  CHECK(attributes.type == cudaMemoryTypeUnregistered);
}

TEST_CASE("bad copies and frees are reported") {
  const device_ints memory(1);
  int host[2] = {};
  CHECK(causes(fault::out_of_bounds,
               [&] { cudaMemcpy(host, memory.data(), 8, cudaMemcpyDeviceToHost); }));
  CHECK(causes(fault::out_of_bounds, [&] { cudaMemset(memory.data(), 0, 5); }));
  CHECK(
      causes(fault::bad_copy, [&] { cudaMemcpy(host, memory.data(), 4, cudaMemcpyHostToDevice); }));
  CHECK(causes(fault::bad_copy, [&] { cudaMemset(host, 0, 4); }));
  CHECK(causes(fault::bad_handle, [&] { cudaFree(host); }));
  CHECK(causes(fault::bad_handle, [] {
    void* twice = nullptr;
    cudaMalloc(&twice, 1);
    cudaFreeAsync(twice, nullptr);
    cudaFreeAsync(twice, nullptr);
  }));
}

#ifndef __SANITIZE_ADDRESS__  // which would stop the process at the write itself
TEST_CASE("a write just past the end is reported") {
  CHECK(causes(fault::out_of_bounds,
               [] { launch({1, 1, sizeof(int)}, [] { shared_ints()[1] = 0; }); }));
  CHECK(causes(fault::out_of_bounds, [] {
    const device_ints memory(3);
    launch({1, 1}, increment, memory.data() + 3);
  }));
}
#endif

TEST_CASE("an allocation can reach past 2^31 elements, but not past the device's memory") {
  constexpr std::size_t far = (std::size_t{1} << 31) + 5;
  char* memory = nullptr;
  REQUIRE(cudaMalloc(&memory, far + 1) == cudaSuccess);
  launch({1, 1}, [](char* out) { out[far] = 'x'; }, memory);
  char seen = 0;
  cudaMemcpy(&seen, memory + far, 1, cudaMemcpyDefault);
  CHECK(seen == 'x');
  cudaFree(memory);
  CHECK(cudaMalloc(&memory, std::size_t{1} << 40) == cudaErrorMemoryAllocation);
  CHECK(cudaGetLastError() == cudaErrorMemoryAllocation);
}
