// What a test uses to steer the stand-in runtime and to ask what it saw.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "standin/profiles.hpp"

namespace standin {

inline constexpr int device_count = 2;

struct settings {
  profile card = h100;
  int sm_count = 2;
  std::uint64_t seed = 0;                     // 0 runs threads round-robin
  std::uint64_t step_budget = 1'000'000'000;  // thread switches in one launch
  std::string dropped_barrier;                // "file:line"; the file may be a path's tail

  int driver_version = CUDART_VERSION;    // 0 for no driver
  bool has_pageable_access = false;       // as on Grace Hopper, or with HMM
  bool fails_graph_memory_query = false;  // if not, a pointer query says "unregistered"
  int green_context_sms = 0;              // if not 0, every context has only this many SMs
  int unreported_sm_limit = 0;            // the same, but no query tells
};

// Starts as the defaults above, overridden by the KUHN_STANDIN_* environment variables.
settings current_settings();

// Runs all queued work first. A new card forgets the kernels' shared-memory opt-ins.
void configure(const settings& wanted);

class scoped_settings {
 public:
  explicit scoped_settings(const settings& wanted) { configure(wanted); }
  explicit scoped_settings(const profile& card, std::uint64_t seed = current_settings().seed) {
    settings wanted = previous_;
    wanted.card = card;
    wanted.seed = seed;
    configure(wanted);
  }
  scoped_settings(const scoped_settings&) = delete;
  scoped_settings& operator=(const scoped_settings&) = delete;
  ~scoped_settings() { configure(previous_); }

 private:
  settings previous_ = current_settings();
};

enum class fault {
  deadlock,
  divergent_collective,
  runaway_kernel,
  illegal_instruction,
  bad_launch,
  bad_copy,
  bad_handle,
  out_of_bounds,
  host_access,
  other_device_access,
  illegal_during_capture,
  // Reported only inside an enqueue_only_guard.
  synchronised,
  copied_to_host,
  wrong_stream,
  wrong_device,
  allocated,
};

struct failure {
  fault kind;
  std::string message;
};

// A failure prints its message and aborts the process, unless it happens inside this call. Runs
// `body` and all queued work, then clears the CUDA error state. An exception from `body` is
// dropped if there was a failure, being its likely consequence.
[[nodiscard]] std::vector<failure> catch_failures(const std::function<void()>& body);

enum class allocation { forbidden, stream_ordered };

// While it lives, its thread may only enqueue work, on `stream` of `device`.
class enqueue_only_guard {
 public:
  enqueue_only_guard(cudaStream_t stream, int device, allocation allowed = allocation::forbidden);
  enqueue_only_guard(const enqueue_only_guard&) = delete;
  enqueue_only_guard& operator=(const enqueue_only_guard&) = delete;
  ~enqueue_only_guard();
};

// Work that has run, not work that is queued. A barrier counts once, not once a thread.
struct counters {
  std::uint64_t launches = 0;
  std::uint64_t cooperative_blocks = 0;
  std::uint64_t block_barriers = 0;
  std::uint64_t grid_barriers = 0;
  std::uint64_t warp_collectives = 0;  // __syncwarp included
  // These two count calls on the host.
  std::uint64_t allocations = 0;
  std::uint64_t pointer_queries = 0;
};

counters read_counters();
void reset_counters();

// Each __syncthreads, __syncwarp and grid sync that has run, as "file:line", sorted.
std::vector<std::string> executed_barriers();

std::size_t live_allocations();

// How often a device's context has been made current. On a card, the first time creates it.
std::uint64_t context_bindings(int device);

}  // namespace standin
