#include "device/runtime.cuh"

#include <algorithm>

#include <kuhn/detail/gpu/dispatch/runtime.cuh>

#include "device/own_kernel.hpp"
#include "support/backend.hpp"
#include "support/random_costs.hpp"

namespace kuhn::test {

using detail::gpu::check;
using detail::gpu::device_scope;

namespace {

/// Sends small problems down the paths of large ones.
tuning random_tuning(const job& call) {
  dice random(call.tuning_seed);
  tuning numbers;
  numbers.small_group_costs = random.one_of({0, 0, 128, 512});
  numbers.block_threads = random.one_of({32, 32, 32, 64, 128});
  if (random.chance(0.4)) numbers.shared_bytes = random.one_of({0, 1024, 4096});
  if (random.chance(0.3)) numbers.computed_copy_bytes = 0;
  if (random.chance(0.2)) numbers.most_storage_slots = 1;
  numbers.budgets.least_placed = random.one_of<std::int16_t>({1, 2, 2, 1000});
  numbers.budgets.steps_per_search = random.one_of<std::int16_t>({0, 4, 32, 1000});
  numbers.budgets.eager_passes = random.one_of<std::int8_t>({0, 1, 24, 24});
  if (random.chance(0.5)) numbers.budgets.search_rounds = 0;
  if (random.chance(0.35)) {
    numbers.multi_block_rows = 0;
    numbers.budgets.lone_block_bidders = random.one_of<std::int16_t>({6, 256});
    // A few blocks on a problem of any size, since the sanitizers get only small ones.
    const std::size_t costs = call.problems.empty() ? 0 : call.problems[0].costs.values.size();
    numbers.multi_block_costs_per_block =
        std::max(static_cast<int>(costs) / random.one_of({1, 2, 3, 5}), 16);
  }
  return numbers;
}

}  // namespace

int data_device() { return detail::gpu::device_count() - 1; }

cudaStream_t data_stream() {
  static cudaStream_t stream = [] {
    const device_scope scope(data_device());
    cudaStream_t created = nullptr;
    check(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking), "creating a stream");
    return created;
  }();
  return stream;
}

backend::kind backend::linked() {
#if defined(KUHN_STANDIN)
  return kind::emulated;
#else
  return kind::gpu;
#endif
}

std::string backend::obstacle() { return detail::gpu::device_count() > 0 ? "" : "there is no GPU"; }

std::shared_ptr<std::byte> backend::allocate(std::size_t size) {
  const device_scope scope(data_device());
  std::byte* memory = nullptr;
  check(cudaMalloc(&memory, size), "allocating a test's buffer");
  return {memory, [](std::byte* allocated) { cudaFree(allocated); }};
}

void backend::copy(void* to, const void* from, std::size_t size) {
  const device_scope scope(data_device());
  check(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, data_stream()), "a test's copy");
  check(cudaStreamSynchronize(data_stream()), "waiting for a test's copy");
}

result solve(const job& call) {
  if (call.prefers_own_kernel && call.layout == layout::single) {
    for (const own_kernel& kernel : own_kernels) {
      if (kernel.type == call.type && kernel.fits(call.problems[0].costs))
        return solve_in(kernel, {call})[0];
    }
  }
  const scoped_tuning tuned(call.tuning_seed == 0 ? detail::gpu::active_tuning
                                                  : random_tuning(call));
  return solve_once(call, inputs(call));
}

}  // namespace kuhn::test
