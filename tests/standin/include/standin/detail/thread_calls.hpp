// The calls by which a CUDA thread enters the scheduler.
#pragma once

#include <cstdint>

namespace standin::detail {

// As a defaulted parameter, it names the line that made the call.
struct call_site {
  constexpr call_site(const char* file_name = __builtin_FILE(), int line_number = __builtin_LINE())
      : file(file_name), line(line_number) {}
  const char* file;
  int line;
};

enum class warp_operation {
  sync,
  shuffle,
  ballot,
  match_any,
  reduce_min,
  reduce_max,
  reduce_add,
  reduce_or,
  reduce_and,
  reduce_xor,
};

enum class shuffle_mode { index, up, down, butterfly };

struct block_vote {
  int yes;
  int threads;
};

std::int64_t warp_collective(warp_operation operation, unsigned mask, std::int64_t value,
                             call_site site);
std::int64_t shuffle(shuffle_mode mode, unsigned mask, std::int64_t value, unsigned operand,
                     int width, call_site site);
void sync_warp(unsigned mask, call_site site);
void sync_block(call_site site);
block_vote sync_block_and_vote(bool predicate, call_site site);
void sync_grid(call_site site);
void claim_static_shared_memory(call_site site = {});
void yield_thread();
[[noreturn]] void trap(call_site site);

}  // namespace standin::detail
