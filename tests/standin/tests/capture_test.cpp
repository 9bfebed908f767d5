#include "support.hpp"

TEST_CASE("a graph replays captured work and owns captured memory") {
  const owned_stream stream;
  const device_ints count(1);
  const std::size_t allocations = standin::live_allocations();

  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  int* scratch = nullptr;
  cudaMallocAsync(&scratch, sizeof(int), stream);
  cudaMemsetAsync(scratch, 0, sizeof(int), stream);
  launch({1, 3, 0, stream}, increment, scratch);
  launch({1, 1, 0, stream}, [](const int* in, int* out) { *out += *in; }, scratch, count.data());
  cudaFreeAsync(scratch, stream);
  cudaGraph_t graph = nullptr;
  REQUIRE(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
  CHECK(count.to_host()[0] == 0);

  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph);
  cudaGraphDestroy(graph);
  cudaGraphLaunch(executable, stream);
  cudaGraphLaunch(executable, stream);
  cudaGraphExecDestroy(executable);
  CHECK(count.to_host()[0] == 6);
  CHECK(standin::live_allocations() == allocations);
}

TEST_CASE("a user object lasts until its graph's last launch has run") {
  const owned_stream stream;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  cudaGraph_t graph = nullptr;
  cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph);
  REQUIRE(status == cudaStreamCaptureStatusActive);
  bool is_destroyed = false;
  const auto destroy = [](void* flag) { *static_cast<bool*>(flag) = true; };
  cudaUserObject_t object = nullptr;
  cudaUserObjectCreate(&object, &is_destroyed, destroy, 1, cudaUserObjectNoDestructorSync);
  cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove);
  cudaStreamEndCapture(stream, &graph);

  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph);
  cudaGraphDestroy(graph);
  cudaGraphLaunch(executable, stream);
  cudaGraphExecDestroy(executable);
  CHECK(!is_destroyed);
  cudaStreamSynchronize(stream);
  CHECK(is_destroyed);
}

TEST_CASE("illegal calls spoil a capture") {
  const owned_stream stream;
  const owned_stream other;
  const device_ints memory(1);
  const auto spoils = [&](const std::function<void()>& call) {
    return causes(standin::fault::illegal_during_capture, [&] {
      cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
      call();
      cudaGraph_t graph = nullptr;
      CHECK(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureInvalidated);
    });
  };
  void* pointer = nullptr;
  CHECK(spoils([&] { cudaStreamSynchronize(stream); }));
  CHECK(spoils([&] { cudaStreamQuery(stream); }));
  CHECK(spoils([&] { cudaDeviceSynchronize(); }));
  CHECK(spoils([&] { cudaMalloc(&pointer, 1); }));
  CHECK(spoils([&] { cudaMallocAsync(&pointer, 1, other); }));
  CHECK(spoils([&] { memory.to_host(); }));
  CHECK(spoils([&] { launch({1, 1}, do_nothing); }));
  CHECK(causes(standin::fault::illegal_during_capture,
               [] { cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal); }));
}
