// Ownership, errors, devices and graphs.
#include "gpu/on_card.cuh"

#include <limits>

#include <catch2/matchers/catch_matchers.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <kuhn/kuhn.cuh>

namespace kuhn::test {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("A device result can be read by later work, moved, checked and copied") {
  const on_card<float> costs({4, 1, 3, 2, 0, 5});
  auto first = assign(matrix_view(costs.pointer(), 2, 3), data_stream());
  const std::int32_t* const col_of_row = first.col_of_row.data();
  const auto solved = std::move(first);
  CHECK(first.col_of_row.size() == 0);  // NOLINT(bugprone-use-after-move): it is left empty
  CHECK(solved.col_of_row.data() == col_of_row);
  CHECK(solved.row_of_col.size() == 3);

  CHECK_NOTHROW(solved.check());
  const solution<> copied = solved.to_host();
  CHECK(copied.total == 3);
  std::vector<std::int32_t> in_place(2);
  backend::copy(in_place.data(), col_of_row, 2 * sizeof(std::int32_t));
  CHECK(in_place == copied.col_of_row);
}

TEST_CASE("A device result's check names the first problem that failed") {
  const on_card<float> costs({1, std::numeric_limits<float>::infinity(), 2});
  const auto solved = assign(batch_view(costs.pointer(), 3, 1, 1), data_stream());
  CHECK_THROWS_WITH(solved.check(), ContainsSubstring("problem 1: infeasible"));
}

TEST_CASE("The default stream is that of the data's device") {
  const on_card<float> costs({4, 1, 3, 2});
  const int before = detail::gpu::current_device();
  CHECK(assign(matrix_view(costs.pointer(), 2, 2)).to_host().total == 4);
  CHECK(detail::gpu::current_device() == before);
}

TEST_CASE("Stored costs need the same workspace with and without counts") {
  const on_card<float> cost({0});
  for (const int count : {10, 500, 1000}) {
    const auto padded = batch_view(cost.pointer(), count, 40, 40, {0, 0, 0});
    const std::vector<int> sizes(count, 1);
    CHECK(workspace_bytes(padded.with_row_counts(sizes).with_col_counts(sizes)) ==
          workspace_bytes(padded));
  }
}

TEST_CASE(
    "A graph replays on new costs and device counts, and keeps the host counts it was given") {
  constexpr int queries = 5;
  constexpr int most_targets = 3;
  // The longer batch also captures the launches that deliver counts and sum offsets.
  for (const int count : {6, 800}) {
    const int width = count * most_targets;
    dice random(count);
    std::vector<float> costs = whole_costs(random, queries * width);
    std::vector<int> targets(count);
    std::vector<int> rows(count);
    for (int& own : rows) own = random.between(1, queries);
    const on_card<float> device_costs(costs);
    const on_card<int> device_targets(targets);
    const on_card<double> totals{std::vector<double>(count)};

    std::vector<int> passing_rows = rows;
    const auto view = column_blocks(matrix_view(device_costs.pointer(), queries, width), count,
                                    device_targets.pointer(), most_targets)
                          .with_row_counts(passing_rows);
    const std::size_t size = workspace_bytes(view);
    const auto scratch = backend::allocate(size);
    outputs out;
    out.total = totals.pointer();
    const captured_graph graph(
        [&](cudaStream_t stream) { assign(view, out, {scratch.get(), size}, stream); });
    passing_rows.assign(count, 0);

    for (int step = 0; step < 2; ++step) {
      costs = whole_costs(random, queries * width);
      for (int& own : targets) own = random.between(0, most_targets);
      device_costs.write(costs);
      device_targets.write(targets);
      graph.replay();
      const matrix_view on_host(costs.data(), queries, width);
      CHECK(totals.read() ==
            assign(column_blocks(on_host, count, targets).with_row_counts(rows)).total);
    }
  }
}

TEST_CASE("Each replay of a graph starts from the duals that the one before wrote") {
  constexpr int count = 2;
  constexpr int side = 14;
  dice random(4);
  std::vector<float> costs = whole_costs(random, count * side * side);
  const on_card<float> device_costs(costs);
  const on_card<double> row_duals{std::vector<double>(count * side)};
  const on_card<double> col_duals{std::vector<double>(count * side)};
  const on_card<double> totals{std::vector<double>(count)};
  outputs out;
  out.row_duals = row_duals.pointer();
  out.col_duals = col_duals.pointer();
  out.total = totals.pointer();
  options given;
  given.warm_start = {row_duals.pointer(), col_duals.pointer()};
  const captured_graph graph([&](cudaStream_t stream) {
    assign(batch_view(device_costs.pointer(), count, side, side), out, {nullptr, 0}, given, stream);
  });
  for (int step = 0; step < 3; ++step) {
    for (float& cost : costs) cost += static_cast<float>(random.between(0, 9));
    device_costs.write(costs);
    graph.replay();
    CHECK(totals.read() == assign(batch_view(costs.data(), count, side, side)).total);
  }
}

TEST_CASE("A solution is a warm start only for a view of its own shape and memory") {
  const std::vector<float> values{4, 1, 3, 2, 0, 5};
  const on_card<float> costs(values);
  const matrix_view view(costs.pointer(), 2, 3);
  const auto earlier = assign(view, data_stream());
  options given;
  given.warm_start = earlier;
  CHECK(assign(view, given, data_stream()).to_host().total == 3);
  CHECK_THAT(refusal_of([&] { assign(matrix_view(costs.pointer(), 3, 2), given); }),
             ContainsSubstring("warm_start's number of rows is 2, but must be 3"));
  CHECK_THAT(refusal_of([&] { assign(batch_view(costs.pointer(), 2, 1, 3), given); }),
             ContainsSubstring("warm_start's number of problems is 1, but must be 2"));
  CHECK_THAT(refusal_of([&] { assign(matrix_view(values.data(), 2, 3), given); }),
             ContainsSubstring("different memory"));
  const solution<> on_host = earlier.to_host();
  given.warm_start = on_host;
  CHECK_THAT(refusal_of([&] { assign(view, given); }), ContainsSubstring("different memory"));
}

#if defined(KUHN_STANDIN)

TEST_CASE("Pageable host memory in a device call is refused by name") {
  std::vector<float> costs_on_host(4);
  std::vector<std::int32_t> numbers_on_host(1000, 1);
  const on_card<float> costs(costs_on_host);
  const auto batch = batch_view(costs.pointer(), 2, 1, 2);
  outputs out;
  out.col_of_row = numbers_on_host.data();

  CHECK_THAT(refusal_of([&] { assign(matrix_view(on_device(costs_on_host.data()), 2, 2)); }),
             ContainsSubstring("costs in pageable host memory"));
  CHECK_THAT(refusal_of([&] { assign(batch.with_col_counts(on_device(numbers_on_host.data()))); }),
             ContainsSubstring("counts in pageable host memory"));
  CHECK_THAT(refusal_of([&] { assign(batch, out, {nullptr, 0}); }),
             ContainsSubstring("an output in pageable host memory"));

  const auto long_line = matrix_view(costs.pointer(), 1, 5000, {0, 0});
  std::vector<std::byte> scratch(workspace_bytes(long_line));
  CHECK_THAT(refusal_of([&] { assign(long_line, outputs{}, {scratch.data(), scratch.size()}); }),
             ContainsSubstring("a workspace in pageable host memory"));
}

TEST_CASE("A device result frees its memory") {
  const on_card<float> costs({1});
  const std::size_t before = standin::live_allocations();
  {
    const auto solved = assign(matrix_view(costs.pointer(), 1, 5000, {0, 0}), data_stream());
    solved.check();
    CHECK(standin::live_allocations() == before + 1);
  }
  REQUIRE(cudaStreamSynchronize(data_stream()) == cudaSuccess);
  CHECK(standin::live_allocations() == before);
}

TEST_CASE("Buffers on two devices are refused") {
  const on_card<float> costs({1});
  double* total = nullptr;
  REQUIRE(cudaMalloc(&total, sizeof(double)) == cudaSuccess);
  outputs out;
  out.total = total;
  CHECK_THAT(refusal_of([&] { assign(matrix_view(costs.pointer(), 1, 1), out, {nullptr, 0}); }),
             ContainsSubstring("an output on device 0"));
  cudaFree(total);
}

#endif

TEST_CASE("A call that allocates does not spoil another stream's capture") {
  const on_card<float> costs({4, 1, 3, 2});
  const detail::gpu::device_scope scope(data_device());
  cudaStream_t captured = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&captured, cudaStreamNonBlocking) == cudaSuccess);
  REQUIRE(cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal) == cudaSuccess);
  CHECK_NOTHROW(assign(matrix_view(costs.pointer(), 2, 2), data_stream()));
  cudaGraph_t graph = nullptr;
  CHECK(cudaStreamEndCapture(captured, &graph) == cudaSuccess);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(captured);
}

TEST_CASE("A failed CUDA call throws, and leaves no error behind") {
  const on_card<float> cost({1});
  const auto terabytes = batch_view(cost.pointer(), 1000, 1, 1 << 30, {0, 0, 0});
  try {
    assign(terabytes, data_stream());
    FAIL("the outputs cannot have fitted");
  } catch (const cuda_error& error) {
    CHECK(error.code() == cudaErrorMemoryAllocation);
    CHECK_THAT(error.what(), ContainsSubstring("allocating device memory"));
  }
  CHECK(cudaGetLastError() == cudaSuccess);
}

}  // namespace
}  // namespace kuhn::test
