// The threads, warps and blocks of the running kernel.
#pragma once

#include <vector_types.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "fiber.hpp"
#include "standin/detail/thread_calls.hpp"

namespace standin::detail {

inline constexpr unsigned warp_size = 32;

inline unsigned lowest_lane(unsigned lanes) { return static_cast<unsigned>(__builtin_ctz(lanes)); }

template <class Visit>
void for_each_lane(unsigned lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(lowest_lane(lanes));
}

struct memory_range {
  const unsigned char* begin;
  std::size_t bytes;
};

struct warp_state;
struct block_state;

struct thread_state {
  fiber* context = nullptr;
  warp_state* warp = nullptr;
  uint3 index{};
  unsigned lane = 0;

  // The collective that it last entered.
  call_site site;
  warp_operation operation{};
  unsigned mask = 0;
  unsigned source_lane = 0;
  std::int64_t value = 0;
  std::int64_t result = 0;
};

struct warp_state {
  block_state* block = nullptr;
  unsigned live = 0;                    // lanes that have not returned
  unsigned ready = 0;                   // lanes that await their turn
  unsigned in_collective = 0;           // lanes that wait for others of this warp
  unsigned awaiting_static_shared = 0;  // lanes that wait for another block to end
  std::map<unsigned, repeated_ordering> sync_by_mask;
  thread_state lanes[warp_size];
};

struct barrier_state {
  std::size_t arrived = 0;
  call_site site;
  repeated_ordering ordering;
};

// A place for one resident block. The grid's blocks pass through a few of these.
struct block_state {
  uint3 index{};
  std::vector<warp_state> warps;
  std::size_t live_threads = 0;
  barrier_state barrier;
  int yes_votes = 0;
  block_vote last_vote{};
  repeated_ordering handover;  // of the shared memory, from one block to the next
  std::vector<unsigned char> shared_storage;
  unsigned char* shared = nullptr;
  std::vector<memory_range> carved_gaps;
};

}  // namespace standin::detail
