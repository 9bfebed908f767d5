#include <stdexcept>
#include <thread>

#include "support.hpp"

TEST_CASE("a stream runs only when something waits for it") {
  const owned_stream stream(cudaStreamNonBlocking);
  const device_ints count(1);
  launch({1, 1, 0, stream}, increment, count.data());
  CHECK(count.to_host()[0] == 0);

  SECTION("directly") { cudaStreamSynchronize(stream); }
  SECTION("by polling") {
    CHECK(cudaStreamQuery(stream) == cudaErrorNotReady);
    CHECK(cudaStreamQuery(stream) == cudaSuccess);
  }
  SECTION("through an event") {
    cudaEvent_t event = nullptr;
    cudaEventCreate(&event);
    cudaEventRecord(event, stream);
    launch({1, 1, 0, stream}, increment, count.data());
    cudaStreamWaitEvent(nullptr, event);
    cudaEventDestroy(event);
  }
  CHECK(count.to_host()[0] == 1);
}

TEST_CASE("the default stream waits for blocking streams") {
  const owned_stream stream;
  const device_ints count(1);
  launch({1, 1, 0, stream}, increment, count.data());
  CHECK(count.to_host()[0] == 1);
}

TEST_CASE("arguments and pageable sources are read at the call") {
  const device_ints cells(2);
  int value = 4;
  cudaMemcpyAsync(cells.data(), &value, sizeof value, cudaMemcpyHostToDevice);
  const cudaLaunchConfig_t config{1, 1, 0, nullptr, nullptr, 0};
  cudaLaunchKernelEx(&config, +[](int* out, int in) { out[1] = in; }, cells.data(), value);
  value = 5;
  CHECK(cells.to_host() == std::vector{4, 4});
}

TEST_CASE("a stream-ordered free waits for its stream") {
  const owned_stream stream;
  const std::size_t before = standin::live_allocations();
  void* memory = nullptr;
  cudaMallocAsync(&memory, 100, stream);
  cudaFreeAsync(memory, stream);
  CHECK(standin::live_allocations() == before + 1);
  cudaStreamSynchronize(stream);
  CHECK(standin::live_allocations() == before);
}

TEST_CASE("a destroyed stream is refused") {
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  cudaStreamDestroy(stream);
  CHECK(causes(standin::fault::bad_handle, [&] { launch({1, 1, 0, stream}, do_nothing); }));
}

TEST_CASE("several host threads can use the runtime") {
  int counts[2] = {};
  const auto work = [&](int device) {
    cudaSetDevice(device);
    const owned_stream stream;
    const device_ints count(1);
    for (int round = 0; round < 20; ++round) {
      launch({2, 32, 0, stream}, increment, count.data());
      counts[device] = count.to_host()[0];
    }
  };
  std::thread first(work, 0);
  std::thread second(work, 1);
  first.join();
  second.join();
  CHECK(counts[0] == 20 * 64);
  CHECK(counts[1] == 20 * 64);
}

TEST_CASE("catch_failures lets an unrelated exception through") {
  CHECK_THROWS_AS(standin::catch_failures([] { throw std::runtime_error("unrelated"); }),
                  std::runtime_error);
}
