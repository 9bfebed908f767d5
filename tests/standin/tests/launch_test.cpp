#include <cooperative_groups.h>

#include <array>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <iterator>
#include <thread>

#include "support.hpp"

using standin::fault;

namespace {

template <int Warps>
__global__ void __launch_bounds__(Warps * 32, 2) bounded() {}

__global__ void opts_in() { shared_ints()[0] = 1; }

bool is_refused(const launch_shape& shape, void (*kernel)() = do_nothing) {
  return causes(fault::bad_launch, [&] { CHECK(launch(shape, kernel) != cudaSuccess); });
}

}  // namespace

TEST_CASE("every thread of a three-dimensional grid runs once") {
  const standin::scoped_settings settings(standin::t4, GENERATE(0U, 1U, 2U, 3U));
  const device_ints visits(24 * 42);
  launch(
      {{2, 3, 4}, {7, 3, 2}},
      [](int* out) { ++out[cooperative_groups::this_grid().thread_rank()]; }, visits.data());
  CHECK(visits.to_host() == std::vector(24 * 42, 1));
}

TEST_CASE("impossible shapes are refused") {
  CHECK(is_refused({0, 32}));
  CHECK(is_refused({1, 0}));
  CHECK(is_refused({{1, 65536}, 32}));
  CHECK(is_refused({0x80000000U, 32}));
  CHECK(is_refused({1, 1025}));
  CHECK(is_refused({1, {64, 32}}));
}

TEST_CASE("launch bounds are enforced") {
  CHECK(is_refused({1, 65}, bounded<2>));
  CHECK(launch({1, 64}, bounded<2>) == cudaSuccess);
  cudaFuncAttributes attributes{};
  cudaFuncGetAttributes(&attributes, bounded<12>);
  CHECK(attributes.maxThreadsPerBlock == 384);
  cudaFuncGetAttributes(&attributes, opts_in);
  CHECK(attributes.maxThreadsPerBlock == 1024);
}

TEST_CASE("parameters are limited to 4 KB, padding included") {
  using almost_all = std::array<double, 511>;
  CHECK(launch({1, 1}, [](char, almost_all) {}, 'a', almost_all{}) == cudaSuccess);
  CHECK(causes(fault::bad_launch,
               [] { launch({1, 1}, [](char, almost_all, char) {}, 'a', almost_all{}, 'b'); }));
}

TEST_CASE("large shared memory needs an opt-in on each device") {
  const standin::profile card =
      GENERATE(from_range(std::begin(standin::profiles), std::end(standin::profiles)));
  const standin::scoped_settings forgets_earlier_opt_ins(card.major == 7 ? standin::h100
                                                                         : standin::t4);
  const standin::scoped_settings settings(card);
  int most = 0;
  cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  const launch_shape largest{1, 1, static_cast<std::size_t>(most)};

  CHECK(launch({1, 1, 48 << 10}, opts_in) == cudaSuccess);
  CHECK(is_refused({1, 1, (48 << 10) + 1}, opts_in));
  CHECK(cudaFuncSetAttribute(opts_in, cudaFuncAttributeMaxDynamicSharedMemorySize, most + 1) ==
        cudaErrorInvalidValue);
  CHECK(cudaFuncSetAttribute(opts_in, cudaFuncAttributeMaxDynamicSharedMemorySize, most) ==
        cudaSuccess);
  CHECK(launch(largest, opts_in) == cudaSuccess);

  // NVIDIA's calculator has its own table of the cards, which must agree with the profile's.
  int blocks = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, opts_in, 32, largest.shared_bytes);
  CHECK(blocks == 1);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, opts_in, 32, 0);
  CHECK(blocks == card.max_blocks_per_sm);

  const on_device other(1);
  CHECK(is_refused(largest, opts_in));
}

TEST_CASE("a cooperative grid must be resident all at once") {
  const standin::scoped_settings settings(standin::settings{standin::t4, 3, 0, 1000, ""});
  CHECK(launch({3, 1, 40 << 10, nullptr, true}, do_nothing) == cudaSuccess);
  CHECK(is_refused({4, 1, 40 << 10, nullptr, true}));
}

TEST_CASE("a context with a part of the SMs refuses a cooperative grid that the device holds") {
  standin::settings wanted{standin::t4, 3, 0, 1000, ""};
  wanted.*GENERATE(&standin::settings::green_context_sms, &standin::settings::unreported_sm_limit) =
      2;
  const standin::scoped_settings settings(wanted);
  CHECK(launch({2, 1, 40 << 10, nullptr, true}, do_nothing) == cudaSuccess);
  CHECK(launch({3, 1, 40 << 10, nullptr, true}, do_nothing) == cudaErrorCooperativeLaunchTooLarge);
  CHECK(cudaGetLastError() == cudaErrorCooperativeLaunchTooLarge);
}

TEST_CASE("a thread with no context gets one on device 0 from most calls") {
  const auto bindings_by = [](void (*call)()) {
    const std::uint64_t before = standin::context_bindings(0);
    std::thread(call).join();
    return standin::context_bindings(0) - before;
  };
  CHECK(bindings_by([] { cudaSetDevice(0); }) == 1);
  CHECK(bindings_by([] { cudaStreamSynchronize(nullptr); }) == 1);
  CHECK(bindings_by([] {
          cudaPointerAttributes found{};
          cudaPointerGetAttributes(&found, &found);
        }) == 1);
  CHECK(bindings_by([] {
          cudaSetDevice(1);
          cudaStreamSynchronize(nullptr);
        }) == 0);
}

TEST_CASE("a launch needs a stream of the current device") {
  const owned_stream stream;
  const on_device other(1);
#if CUDART_VERSION >= 12080
  int device = -1;
  cudaStreamGetDevice(stream, &device);
  CHECK(device == 0);
#endif
  CHECK(is_refused({1, 1, 0, stream}));
}

TEST_CASE("the last error is kept until it is read") {
  CHECK(cudaSetDevice(standin::device_count) == cudaErrorInvalidDevice);
  CHECK(cudaPeekAtLastError() == cudaErrorInvalidDevice);
  CHECK(std::string(cudaGetErrorName(cudaGetLastError())) == "cudaErrorInvalidDevice");
  CHECK(cudaGetLastError() == cudaSuccess);
}
