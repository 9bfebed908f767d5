#include "kernel_limits.hpp"

#include <cuda_occupancy.h>

#include <cstdint>
#include <map>
#include <utility>

#include "contexts.hpp"
#include "failures.hpp"
#include "host_state.hpp"

using namespace standin;
using namespace standin::detail;

namespace standin::detail {
namespace {

// Only nvcc knows the real number. This is the most with which a block of 1,024 threads still runs.
constexpr int assumed_registers_per_thread = 64;

// What __launch_bounds__ leaves before a kernel's entry.
#ifdef __aarch64__
using instruction = std::uint32_t;
constexpr instruction no_op = 0xd503201f;
#else
using instruction = std::uint8_t;
constexpr instruction no_op = 0x90;
#endif

struct opt_ins_by_device_and_kernel : std::map<std::pair<int, const void*>, int> {};

}  // namespace

int thread_limit(const void* kernel) {
  const int card_limit = active_settings().card.max_threads_per_block;
  const auto* entry = static_cast<const instruction*>(kernel);
  int no_ops = 0;
  while (no_ops < card_limit && entry[-1 - no_ops] == no_op) ++no_ops;
  const int bound = no_ops / 32 * 32;  // alignment padding may add a few
  return bound != 0 ? bound : card_limit;
}

std::size_t shared_memory_limit(const void* kernel) {
  const auto& opt_ins = immortal<opt_ins_by_device_and_kernel>();
  const auto opt_in = opt_ins.find({current_device, kernel});
  return static_cast<std::size_t>(
      opt_in != opt_ins.end() ? opt_in->second : active_settings().card.shared_bytes_per_block);
}

int resident_blocks_per_sm(const void* kernel, int threads, std::size_t shared_bytes) {
  if (threads > thread_limit(kernel) || shared_bytes > shared_memory_limit(kernel)) return 0;
  cudaDeviceProp properties{};
  cudaFuncAttributes attributes{};
  cudaGetDeviceProperties(&properties, current_device);
  cudaFuncGetAttributes(&attributes, kernel);
  const cudaOccDeviceProp device(properties);
  const cudaOccFuncAttributes function(attributes);
  const cudaOccDeviceState state;
  cudaOccResult result{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &function, &state, threads,
                                              shared_bytes) != CUDA_OCC_SUCCESS) {
    abort_with("NVIDIA's occupancy calculator refuses the profile");
  }
  return result.activeBlocksPerMultiprocessor;
}

void forget_opt_ins() { immortal<opt_ins_by_device_and_kernel>().clear(); }

}  // namespace standin::detail

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  const auto lock = lock_runtime();
  bind_context();
  if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    return remember(value >= -1 && value <= 100 ? cudaSuccess : cudaErrorInvalidValue);  // a hint
  }
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize)
    abort_with("this function attribute is not imitated");
  if (value < 0 || value > active_settings().card.shared_bytes_per_block_opt_in)
    return remember(cudaErrorInvalidValue);
  immortal<opt_ins_by_device_and_kernel>()[{current_device, kernel}] = value;
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  const auto lock = lock_runtime();
  bind_context();
  const profile& card = active_settings().card;
  *attributes = {};
  attributes->maxThreadsPerBlock = thread_limit(kernel);
  attributes->maxDynamicSharedSizeBytes = static_cast<int>(shared_memory_limit(kernel));
  attributes->numRegs = assumed_registers_per_thread;
  attributes->binaryVersion = attributes->ptxVersion = 10 * card.major + card.minor;
  attributes->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, std::size_t shared_bytes) {
  if (threads < 1) return remember(cudaErrorInvalidValue);
  const auto lock = lock_runtime();
  *blocks = resident_blocks_per_sm(kernel, threads, shared_bytes);
  return cudaSuccess;
}
