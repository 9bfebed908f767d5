#include <algorithm>
#include <catch2/generators/catch_generators.hpp>

#include "support.hpp"

namespace {

constexpr int blocks = 9;
constexpr int mark = 12345;

template <int Threads>
__device__ int block_sum(int value) {
  __shared__ int values[Threads];
  values[threadIdx.x] = value;
  __syncthreads();
  int sum = 0;
  for (const int each : values) sum += each;
  return sum;
}

__global__ void sum_block_numbers(int* out) {
  const int sum = block_sum<64>(static_cast<int>(blockIdx.x));
  if (threadIdx.x == 63) out[blockIdx.x] = sum;
}

__global__ void read_then_mark(int* out) {
  __shared__ __align__(16) int cell;
  out[blockIdx.x] = cell;
  cell = mark;
}

}  // namespace

// With external linkage, which g++ places differently.
template <class T>
__global__ void read_then_mark_in_template(T* out) {
  __shared__ T first, second;  // NOLINT(readability-isolate-declaration): both must be shared
  out[blockIdx.x] = blockIdx.x % 2 == 0 ? first : second;
  first = second = mark;
}

TEST_CASE("each block has its own static shared memory") {
  const standin::scoped_settings settings(standin::h100, GENERATE(0U, 1U, 2U, 3U));
  const device_ints sums(blocks);
  launch({blocks, 64}, sum_block_numbers, sums.data());
  CHECK(sums.to_host() == std::vector{0, 64, 128, 192, 256, 320, 384, 448, 512});
}

TEST_CASE("static shared memory starts as garbage in every block") {
  const device_ints cells(blocks);
  launch({blocks, 1}, GENERATE(&read_then_mark, &read_then_mark_in_template<int>), cells.data());
  const std::vector<int> seen = cells.to_host();
  CHECK(std::count(seen.begin(), seen.end(), 0) == 0);
  CHECK(std::count(seen.begin(), seen.end(), mark) == 0);
}

TEST_CASE("a block that fails gives up the static shared memory") {
  CHECK(causes(standin::fault::illegal_instruction, [] {
    launch({blocks, 64}, [] {
      if (block_sum<64>(1) == 64) __trap();
    });
  }));
  const device_ints sums(2);
  launch({2, 64}, sum_block_numbers, sums.data());
  CHECK(sums.to_host() == std::vector{0, 64});
}
