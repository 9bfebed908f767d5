#include "support.hpp"

using standin::fault;

TEST_CASE("a guard allows enqueueing on a device that is not current") {
  const on_device data_device(1);
  const owned_stream stream;
  const device_ints count(1);
  {
    const on_device caller_device(0);
    const standin::enqueue_only_guard guard(stream, 1, standin::allocation::stream_ordered);
    const on_device library_device(1);
    void* scratch = nullptr;
    cudaMallocAsync(&scratch, 8, stream);
    launch({1, 2, 0, stream}, increment, count.data());
    cudaFreeAsync(scratch, stream);
  }
  CHECK(count.to_host()[0] == 2);
}

TEST_CASE("a guard reports anything but enqueueing") {
  const owned_stream stream;
  const device_ints memory(1);
  const auto breaches = [&](fault kind, const std::function<void()>& call,
                            standin::allocation allowed = standin::allocation::forbidden) {
    const on_device restores(0);
    return causes(kind, [&] {
      const standin::enqueue_only_guard guard(stream, 0, allowed);
      call();
    });
  };
  int host = 0;
  void* pointer = nullptr;
  CHECK(breaches(fault::synchronised, [&] { cudaStreamSynchronize(stream); }));
  CHECK(breaches(fault::synchronised, [&] { cudaStreamQuery(stream); }));
  CHECK(breaches(fault::synchronised, [&] { cudaDeviceSynchronize(); }));
  CHECK(breaches(fault::copied_to_host, [&] {
    cudaMemcpyAsync(&host, memory.data(), sizeof host, cudaMemcpyDefault, stream);
  }));
  CHECK(breaches(fault::wrong_stream, [&] { launch({1, 1}, do_nothing); }));
  CHECK(breaches(fault::wrong_device, [&] { cudaSetDevice(1); }));
  CHECK(breaches(fault::wrong_device, [&] {
    const on_device other(1);
    launch({1, 1}, do_nothing);
  }));
  CHECK(breaches(fault::allocated, [&] { cudaMallocAsync(&pointer, 1, stream); }));
  CHECK(breaches(fault::synchronised, [&] { cudaFree(pointer); }));
  CHECK(breaches(
      fault::allocated, [&] { cudaMalloc(&pointer, 1); }, standin::allocation::stream_ordered));
  cudaFree(pointer);
}
