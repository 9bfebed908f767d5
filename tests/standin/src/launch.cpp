// Checks a launch as a card's runtime would, and queues it.
#include <algorithm>
#include <string>
#include <utility>

#include "capture.hpp"
#include "carved_gaps.hpp"
#include "failures.hpp"
#include "kernel_limits.hpp"
#include "protection.hpp"
#include "scheduler.hpp"
#include "standin/detail/typed_api.hpp"
#include "streams.hpp"

namespace standin::detail {
namespace {

constexpr std::size_t max_parameter_bytes = 4096;

// Enough to show races between blocks. More would only cost fibers.
constexpr std::uint64_t max_resident_blocks = 4;

bool is_cooperative(const cudaLaunchConfig_t& config) {
  bool cooperative = false;
  for (unsigned i = 0; i < config.numAttrs; ++i) {
    if (config.attrs[i].id != cudaLaunchAttributeCooperative)
      abort_with("this launch attribute is not imitated");
    cooperative = config.attrs[i].val.cooperative != 0;
  }
  return cooperative;
}

bool fits(dim3 size, const int (&limits)[3]) {
  const auto within = [](unsigned extent, int limit) {
    return extent >= 1 && extent <= static_cast<unsigned>(limit);
  };
  return within(size.x, limits[0]) && within(size.y, limits[1]) && within(size.z, limits[2]);
}

std::string to_string(dim3 size) {
  return std::to_string(size.x) + "x" + std::to_string(size.y) + "x" + std::to_string(size.z);
}

cudaError_t refuse_excess(const char* what, std::uint64_t asked, std::uint64_t limit,
                          cudaError_t error) {
  return refuse(fault::bad_launch,
                "a launch has " + std::to_string(asked) + " " + what + "; the limit is " +
                    std::to_string(limit),
                error);
}

cudaError_t check_resources(const cudaLaunchConfig_t& config, const bound_kernel& kernel) {
  const profile& card = active_settings().card;
  if (!fits(config.gridDim, card.max_grid_size) || !fits(config.blockDim, card.max_block_size)) {
    return refuse(fault::bad_launch,
                  "no card can launch a grid of " + to_string(config.gridDim) + " blocks of " +
                      to_string(config.blockDim),
                  cudaErrorInvalidConfiguration);
  }
  const auto max_threads = static_cast<std::uint64_t>(thread_limit(kernel.function));
  if (volume(config.blockDim) > max_threads) {
    return refuse_excess("threads a block", volume(config.blockDim), max_threads,
                         cudaErrorInvalidConfiguration);
  }
  const std::size_t max_shared_bytes = shared_memory_limit(kernel.function);
  if (config.dynamicSmemBytes > max_shared_bytes) {
    return refuse_excess("bytes of shared memory", config.dynamicSmemBytes, max_shared_bytes,
                         cudaErrorInvalidValue);
  }
  if (kernel.parameter_bytes > max_parameter_bytes) {
    return refuse_excess("bytes of parameters", kernel.parameter_bytes, max_parameter_bytes,
                         cudaErrorInvalidValue);
  }
  return cudaSuccess;
}

}  // namespace

cudaError_t launch(const cudaLaunchConfig_t& config, const bound_kernel& kernel) {
  kernel_launch work{config.gridDim,
                     config.blockDim,
                     config.dynamicSmemBytes,
                     is_cooperative(config),
                     0,
                     {kernel.closure, kernel.destroy},
                     kernel.run,
                     take_host_carved_gaps()};
  return with_stream(config.stream, [&](const shared_stream& stream) {
    if (stream->device != current_device) {
      return refuse(fault::bad_launch,
                    "a launch uses a stream of another device than the current one",
                    cudaErrorInvalidResourceHandle);
    }
    if (const cudaError_t error = check_resources(config, kernel)) return error;

    const int per_sm = resident_blocks_per_sm(kernel.function, static_cast<int>(volume(work.block)),
                                              work.shared_bytes);
    const auto on_device = static_cast<std::uint64_t>(per_sm) * active_settings().sm_count;
    const auto capacity = static_cast<std::uint64_t>(per_sm) * usable_sm_count();
    const std::uint64_t blocks = volume(work.grid);
    if (work.cooperative && blocks > on_device) {
      return refuse_excess("cooperative blocks", blocks, on_device,
                           cudaErrorCooperativeLaunchTooLarge);
    }
    // No bug in itself, since the program may not know the limit. It may try a smaller grid.
    if (work.cooperative && blocks > capacity) {
      return stream->capture == nullptr
                 ? cudaErrorCooperativeLaunchTooLarge
                 : invalidate(*stream->capture, "a cooperative launch was refused",
                              cudaErrorCooperativeLaunchTooLarge);
    }
    work.resident_blocks =
        work.cooperative ? blocks : std::min({blocks, capacity, max_resident_blocks});

    return enqueue("cudaLaunchKernelEx", stream, [work = std::move(work), device = stream->device] {
      if (sticky_error != cudaSuccess) return;
      const device_access access(device);
      run_kernel(work);
    });
  });
}

}  // namespace standin::detail
