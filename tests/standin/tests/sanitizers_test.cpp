// Correct kernels, which must pass in every build, and their broken variants for the sanitizers.
#include <cooperative_groups.h>

#include <catch2/generators/catch_generators.hpp>

#include "child_process.hpp"
#include "support.hpp"

namespace {

// Each thread writes a cell, then reads its neighbour's, twice over.
void exchange(unsigned threads, unsigned distance, void (*after_write)(), void (*after_read)()) {
  const device_ints sum(1);
  launch(
      {6, threads, threads * sizeof(int)},
      [](unsigned flip, void (*written)(), void (*read)(), int* out) {
        int seen = 0;
        for (int round = 0; round < 2; ++round) {
          shared_ints()[threadIdx.x] = 1;
          written();
          seen += shared_ints()[threadIdx.x ^ flip];
          read();
        }
        atomicAdd(out, seen);
      },
      distance, after_write, after_read, sum.data());
  CHECK(sum.to_host()[0] == static_cast<int>(12 * threads));
}

// Each block's second warp reads what its first has written.
void exchange_in_static(void (*after_write)(), unsigned output_stride) {
  const device_ints seen(6);
  launch(
      {6, 64},
      [](void (*written)(), unsigned stride, int* out) {
        __shared__ int cell;
        if (threadIdx.x == 0) cell = 1;
        written();
        if (threadIdx.x == 32) out[std::size_t{blockIdx.x} * stride] = cell;
      },
      after_write, output_stride, seen.data());
  CHECK(seen.to_host()[0] == 1);
}

void sync_block() { __syncthreads(); }
void sync_warp() { __syncwarp(); }
void sync_half_warp() { __syncwarp(0xffffU << (threadIdx.x & 16)); }
void shuffle() { __shfl_sync(all_lanes, 0, 0); }

void pass_between_blocks(void (*between)()) {
  const device_ints cells(2);
  launch(
      {2, 1, 0, nullptr, true},
      [](void (*wait)(), int* out) {
        if (blockIdx.x == 0) out[0] = 1;
        wait();
        if (blockIdx.x == 1) out[1] = out[0];
      },
      between, cells.data());
  CHECK(cells.to_host()[1] == 1);
}

constexpr std::size_t array_bytes = 16;
constexpr std::size_t gap_bytes = 32;

void write_after_carving_shared(std::size_t offset) {
  launch(
      {6, 1, 64},
      [](std::size_t at) {
        KUHN_DYNAMIC_SHARED()[array_bytes] = 0;  // the gap of the block before must be gone
        KUHN_CARVED_GAP(KUHN_DYNAMIC_SHARED() + array_bytes, gap_bytes);
        KUHN_DYNAMIC_SHARED()[at] = 0;
      },
      offset);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
}

void write_after_carving_static(std::size_t offset) {
  launch(
      {6, 1},
      [](std::size_t at) {
        __shared__ volatile unsigned char bytes[64];
        bytes[array_bytes] = 0;
        KUHN_CARVED_GAP(const_cast<unsigned char*>(bytes) + array_bytes, gap_bytes);
        bytes[at] = 0;
      },
      offset);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
}

void write_after_carving_workspace(std::size_t offset) {
  const device_ints memory(16);
  auto* workspace = reinterpret_cast<char*>(memory.data());
  const auto write = [](char* at) { *at = 0; };
  launch({1, 1}, write, workspace + array_bytes);
  KUHN_CARVED_GAP(workspace + array_bytes, gap_bytes);
  launch({1, 1}, write, workspace + offset);
  launch({1, 1}, write, workspace + array_bytes);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
}

[[maybe_unused]] void check_child_reports(const std::string& test_case,
                                          const std::string& finding) {
  const child_outcome child = run_in_child("child: " + test_case);
  CAPTURE(test_case, child.output);
  CHECK_FALSE(child.passed);
  CHECK(mentions(child.output, finding));
}

}  // namespace

TEST_CASE("barriers order memory") {
  const standin::scoped_settings settings(standin::h100, GENERATE(0U, 1U));
  exchange(64, 32, sync_block, sync_block);
  exchange(32, 16, sync_warp, sync_warp);
  exchange(32, 8, sync_half_warp, sync_half_warp);
  exchange_in_static(sync_block, 1);
  pass_between_blocks([] { cooperative_groups::this_grid().sync(); });
}

TEST_CASE("carved gaps spare the arrays, later work and host memory") {
  write_after_carving_shared(array_bytes - 1);
  write_after_carving_static(array_bytes - 1);
  write_after_carving_workspace(array_bytes + gap_bytes);
  std::vector<char> host(64, 'x');
  KUHN_CARVED_GAP(host.data() + array_bytes, gap_bytes);
  launch({1, 1}, [](char* memory) { memory[array_bytes] = 'y'; }, host.data());
  cudaDeviceSynchronize();
  CHECK(host[array_bytes] == 'y');
}

TEST_CASE("child: no barrier after the read", "[.]") { exchange(64, 32, sync_block, do_nothing); }
TEST_CASE("child: no warp barrier after the read", "[.]") {
  exchange(32, 1, sync_warp, do_nothing);
}
TEST_CASE("child: a shuffle as a barrier", "[.]") { exchange(32, 1, shuffle, sync_warp); }
TEST_CASE("child: a warp barrier across warps", "[.]") { exchange(64, 32, sync_warp, sync_warp); }
TEST_CASE("child: too narrow a mask", "[.]") { exchange(32, 16, sync_half_warp, sync_half_warp); }
TEST_CASE("child: a block barrier across blocks", "[.]") { pass_between_blocks(sync_block); }
TEST_CASE("child: blocks share a cell", "[.]") {
  const device_ints cell(1);
  launch({9, 1}, [](int* out) { ++*out; }, cell.data());
}
TEST_CASE("child: no barrier for a static", "[.]") { exchange_in_static(do_nothing, 1); }
TEST_CASE("child: blocks with statics share a cell", "[.]") { exchange_in_static(sync_block, 0); }
TEST_CASE("child: into a static gap", "[.]") { write_after_carving_static(array_bytes); }
TEST_CASE("child: into a shared gap", "[.]") { write_after_carving_shared(array_bytes); }
TEST_CASE("child: past shared memory", "[.]") { write_after_carving_shared(64); }
TEST_CASE("child: into a workspace gap", "[.]") { write_after_carving_workspace(array_bytes); }
TEST_CASE("child: past an allocation", "[.]") { write_after_carving_workspace(64); }
TEST_CASE("child: into freed memory", "[.]") {
  int* freed = device_ints(1).data();
  launch({1, 1}, increment, freed);
  cudaDeviceSynchronize();
}

#ifdef __SANITIZE_THREAD__
TEST_CASE("ThreadSanitizer sees races between CUDA threads") {
  for (const char* bug :
       {"no barrier after the read", "no warp barrier after the read", "a shuffle as a barrier",
        "a warp barrier across warps", "too narrow a mask", "a block barrier across blocks",
        "blocks share a cell", "no barrier for a static", "blocks with statics share a cell"}) {
    check_child_reports(bug, "ThreadSanitizer: data race");
  }
}
#endif

#ifdef __SANITIZE_ADDRESS__
TEST_CASE("AddressSanitizer sees a kernel's stray writes") {
  for (const char* bug : {"into a shared gap", "into a static gap", "past shared memory",
                          "into a workspace gap", "past an allocation", "into freed memory"}) {
    check_child_reports(bug, "AddressSanitizer: use-after-poison");
  }
}
#endif
