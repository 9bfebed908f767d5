// What differs between machines: kinds of memory, drivers, contexts and the SMs on offer.
#include "gpu/on_card.cuh"

#include <cstdint>
#include <string>
#include <thread>

#include <catch2/matchers/catch_matchers.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

namespace kuhn::test {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr int side = 12;
constexpr int cost_count = side * side;

/// Gives a problem of `side` rows as many blocks as the card offers.
tuning wide_groups() {
  tuning numbers = blocks_of(32);
  numbers.multi_block_rows = 0;
  numbers.multi_block_costs_per_block = 1;
  numbers.budgets.lone_block_bidders = 2;
  return numbers;
}

/// A square of random costs on the card, and room for its total.
struct square_on_card {
  dice random{3};
  std::vector<float> costs = whole_costs(random, cost_count);
  on_card<float> device_costs{costs};
  on_card<double> total{std::vector<double>(1)};
  matrix_view<float, device_memory> view{device_costs.pointer(), side, side};
  std::size_t scratch_bytes = workspace_bytes(view);
  std::shared_ptr<std::byte> scratch = backend::allocate(scratch_bytes);

  void enqueue(cudaStream_t stream) const {
    outputs out;
    out.total = total.pointer();
    assign(view, out, {scratch.get(), scratch_bytes}, stream);
  }
  void change() {
    costs = whole_costs(random, cost_count);
    device_costs.write(costs);
  }
  bool is_solved() const {
    return total.read()[0] == assign(matrix_view(costs.data(), side, side)).total;
  }
};

void check_replays_of_wide_groups() {
  const scoped_tuning tuned(wide_groups());
  square_on_card square;
  const captured_graph graph([&](cudaStream_t stream) { square.enqueue(stream); });
  for (int step = 0; step < 2; ++step) {
    square.change();
    graph.replay();
    CHECK(square.is_solved());
  }
}

/// All of the call's memory is the graph's, so only the stream can tell the device.
void check_solving_in_graph_memory() {
  const on_card<float> costs({4, 1, 3, 2});
  const on_card<double> total({0});
  const detail::gpu::device_scope scope(data_device());
  const auto solve_copy = [&](cudaStream_t stream) {
    constexpr cudaMemcpyKind kind = cudaMemcpyDeviceToDevice;
    float* copy = nullptr;
    double* result = nullptr;
    REQUIRE(cudaMallocAsync(&copy, 4 * sizeof(float), stream) == cudaSuccess);
    REQUIRE(cudaMallocAsync(&result, sizeof(double), stream) == cudaSuccess);
    cudaMemcpyAsync(copy, costs.pointer().value, 4 * sizeof(float), kind, stream);
    outputs out;
    out.total = result;
    {
      const detail::gpu::device_scope elsewhere(0);
      CHECK_NOTHROW(assign(matrix_view(on_device(copy), 2, 2), out, {nullptr, 0}, stream));
    }
    cudaMemcpyAsync(total.pointer().value, result, sizeof(double), kind, stream);
    cudaFreeAsync(copy, stream);
    cudaFreeAsync(result, stream);
  };
  const captured_graph graph(solve_copy, /*may_allocate=*/true);
  graph.replay();
  CHECK(total.read()[0] == 4);
  CHECK(cudaGetLastError() == cudaSuccess);
}

void check_pageable_memory() {
  const std::vector<float> costs{4, 1, 3, 2};
  std::vector<double> total(1);
  outputs out;
  out.total = total.data();
  const auto call = [&](cudaStream_t stream) {
    assign(matrix_view(on_device(costs.data()), 2, 2), out, {nullptr, 0}, stream);
  };
  if (detail::gpu::device_attribute(cudaDevAttrPageableMemoryAccess, data_device()) == 0) {
    CHECK_THROWS_WITH(call(data_stream()), ContainsSubstring("costs in pageable host memory"));
    return;
  }
  enqueue_only(false, call);
  REQUIRE(cudaStreamSynchronize(data_stream()) == cudaSuccess);
  CHECK(total[0] == 4);
}

TEST_CASE("A graph replays a cooperative launch") { check_replays_of_wide_groups(); }

TEST_CASE("Memory that a capture allocates is accepted") { check_solving_in_graph_memory(); }

TEST_CASE("Pageable host memory is refused only if the device cannot use it") {
  check_pageable_memory();
}

TEST_CASE("Finding a call's device gives no context to a thread that has none") {
  const on_card<float> costs({1});
  cudaStream_t stream = data_stream();
  const auto get_context = detail::gpu::require_in_driver<CUresult(CUcontext*)>("cuCtxGetCurrent");
  int by_stream = -1;
  int by_pointer = -1;
  CUcontext left_behind = nullptr;
  std::thread([&] {
    detail::gpu::device_finder finder;
    by_stream = finder.device(stream);
    finder.add(costs.pointer().value, "costs");
    by_pointer = finder.device(nullptr);
    get_context(&left_behind);
  }).join();
  CHECK(by_stream == data_device());
  CHECK(by_pointer == data_device());
  CHECK(left_behind == nullptr);
}

#if defined(KUHN_STANDIN)

/// The current settings, with one changed.
template <class Value>
standin::settings machine_with(Value standin::settings::* member, Value value,
                               standin::settings machine = standin::current_settings()) {
  machine.*member = value;
  return machine;
}

/// One SM of it holds 16 small blocks.
standin::settings large_t4() {
  return machine_with(&standin::settings::sm_count, 48,
                      machine_with(&standin::settings::card, standin::t4));
}

std::uint64_t cooperative_blocks_on(const standin::settings& machine) {
  const standin::scoped_settings settings(machine);
  const scoped_tuning tuned(wide_groups());
  const square_on_card square;
  standin::reset_counters();
  square.enqueue(data_stream());
  CHECK(square.is_solved());
  CHECK(cudaGetLastError() == cudaSuccess);
  return standin::read_counters().cooperative_blocks;
}

TEST_CASE("Pageable host memory is accepted on Grace Hopper and with HMM") {
  const standin::scoped_settings settings(
      machine_with(&standin::settings::has_pageable_access, true));
  check_pageable_memory();
}

TEST_CASE("Memory that a capture allocates is accepted though its query fails") {
  const standin::scoped_settings settings(
      machine_with(&standin::settings::fails_graph_memory_query, true));
  check_solving_in_graph_memory();
}

TEST_CASE("A thread that never chose a device gets no context on device 0") {
  const on_card<float> costs({4, 1, 3, 2});
  float* managed = nullptr;
  REQUIRE(cudaMallocManaged(&managed, sizeof(float)) == cudaSuccess);
  *managed = 7;
  const float pageable = 0;
  cudaStream_t stream = data_stream();
  const std::uint64_t before = standin::context_bindings(0);
  double total = 0;
  std::string refusal;
  int device_after = -1;
  std::thread([&] {
    total += assign(matrix_view(costs.pointer(), 2, 2), stream).to_host().total;
    total += assign(matrix_view(costs.pointer(), 2, 2)).to_host().total;
    total += assign(matrix_view(on_device(managed), 1, 1), stream).to_host().total;
    refusal = refusal_of([&] { assign(matrix_view(on_device(&pageable), 1, 1), stream); });
    device_after = detail::gpu::current_device();
  }).join();
  CHECK(standin::context_bindings(0) == before);
  CHECK(device_after == 0);
  CHECK(total == 15);
  CHECK_THAT(refusal, ContainsSubstring("pageable"));
  cudaFree(managed);
}

TEST_CASE("The driver of CUDA 12.4 is enough to find a stream's device") {
  const standin::scoped_settings settings(machine_with(&standin::settings::driver_version, 12040));
  CHECK(detail::gpu::device_finder().device(data_stream()) == data_device());
}

TEST_CASE("A driver that is too old is named beside the toolkit") {
  const float cost = 0;
  const auto names_both = ContainsSubstring(
      "built with CUDA " + std::to_string(CUDART_VERSION / 1000) + "." +
      std::to_string(CUDART_VERSION % 1000 / 10) + ", and the driver supports CUDA 11.8");
  const standin::scoped_settings settings(machine_with(&standin::settings::driver_version, 11080));
  CHECK_THROWS_WITH(detail::gpu::device_count(), names_both);
  CHECK_THROWS_WITH(assign(matrix_view(on_device(&cost), 1, 1)), names_both);
  CHECK_THROWS_WITH(assign(matrix_view(on_device(&cost), 0, 0)), names_both);
  // A driver of the same major version starts, and fails only when it must compile PTX.
  CHECK_THAT(cuda_error(cudaErrorUnsupportedPtxVersion, "launching a kernel").what(), names_both);
}

TEST_CASE("With no driver there are no devices, and a call says why") {
  const float cost = 0;
  const standin::scoped_settings settings(machine_with(&standin::settings::driver_version, 0));
  CHECK(detail::gpu::device_count() == 0);
  CHECK_THROWS_WITH(assign(matrix_view(on_device(&cost), 1, 1)),
                    ContainsSubstring("No NVIDIA driver is installed"));
}

TEST_CASE("A cooperative launch leaves a quarter of the SMs to other streams") {
  CHECK(cooperative_blocks_on(large_t4()) == 36);
}

TEST_CASE("A cooperative launch keeps within a green context, in a graph too") {
  const standin::settings machine =
      machine_with(&standin::settings::green_context_sms, 2, large_t4());
  CHECK(cooperative_blocks_on(machine) == 2);
  const standin::scoped_settings settings(machine);
  check_replays_of_wide_groups();
}

TEST_CASE("A cooperative launch that is refused takes fewer blocks") {
  const standin::settings machine =
      machine_with(&standin::settings::unreported_sm_limit, 1, large_t4());
  CHECK(cooperative_blocks_on(machine) == 9);

  // Nine groups of two blocks are still too many, so each problem ends with one block.
  const standin::scoped_settings settings(machine);
  const scoped_tuning tuned(wide_groups());
  const job call = job_of(family::ties, 9, 3, 4);
  CHECK(work_done_for(call).cooperative_blocks == 0);
  check_contract(call);
}

#endif

TEST_CASE("More blocks than a warp has lanes share a problem", "[slow]") {
#if defined(KUHN_STANDIN)
  const standin::scoped_settings settings(large_t4());
#endif
  const scoped_tuning tuned(wide_groups());
  // Its columns reach past the threads of the first 32 blocks.
  job call = job_of(family::rank_one, 1, 6, 1100);
  for (const method wanted : {method::shortest_paths, method::auction}) {
    call.options.method = wanted;
    check_contract(call);
  }
}

}  // namespace
}  // namespace kuhn::test
