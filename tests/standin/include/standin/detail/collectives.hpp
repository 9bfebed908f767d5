// Barriers, shuffles, votes and reductions.
#pragma once

#include <cstdint>

#include "standin/detail/thread_calls.hpp"

namespace standin::detail {

template <class T>
std::int64_t to_lane_bits(T value) {
  std::int64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class T>
T from_lane_bits(std::int64_t bits) {
  T value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

}  // namespace standin::detail

inline void __syncthreads(standin::detail::call_site site = {}) {
  standin::detail::sync_block(site);
}
inline int __syncthreads_count(int predicate, standin::detail::call_site site = {}) {
  return standin::detail::sync_block_and_vote(predicate != 0, site).yes;
}
inline int __syncthreads_or(int predicate, standin::detail::call_site site = {}) {
  return __syncthreads_count(predicate, site) != 0;
}
inline int __syncthreads_and(int predicate, standin::detail::call_site site = {}) {
  const auto vote = standin::detail::sync_block_and_vote(predicate != 0, site);
  return vote.yes == vote.threads;
}
inline void __syncwarp(unsigned mask = 0xffffffffU, standin::detail::call_site site = {}) {
  standin::detail::sync_warp(mask, site);
}

inline unsigned __ballot_sync(unsigned mask, int predicate, standin::detail::call_site site = {}) {
  using namespace standin::detail;
  return static_cast<unsigned>(warp_collective(warp_operation::ballot, mask, predicate, site));
}
inline int __any_sync(unsigned mask, int predicate, standin::detail::call_site site = {}) {
  return __ballot_sync(mask, predicate, site) != 0;
}
inline int __all_sync(unsigned mask, int predicate, standin::detail::call_site site = {}) {
  return __ballot_sync(mask, predicate == 0, site) == 0;
}

// Overloads rather than templates, so that arguments convert as they do under nvcc.
#define STANDIN_SHUFFLE(name, mode, T, Operand)                                     \
  inline T name(unsigned mask, T value, Operand operand, int width = 32,            \
                standin::detail::call_site site = {}) {                             \
    using namespace standin::detail;                                                \
    return from_lane_bits<T>(shuffle(shuffle_mode::mode, mask, to_lane_bits(value), \
                                     static_cast<unsigned>(operand), width, site)); \
  }
#define STANDIN_EXCHANGES(T)                                                                       \
  STANDIN_SHUFFLE(__shfl_sync, index, T, int)                                                      \
  STANDIN_SHUFFLE(__shfl_up_sync, up, T, unsigned)                                                 \
  STANDIN_SHUFFLE(__shfl_down_sync, down, T, unsigned)                                             \
  STANDIN_SHUFFLE(__shfl_xor_sync, butterfly, T, int)                                              \
  inline unsigned __match_any_sync(unsigned mask, T value, standin::detail::call_site site = {}) { \
    using namespace standin::detail;                                                               \
    return static_cast<unsigned>(                                                                  \
        warp_collective(warp_operation::match_any, mask, to_lane_bits(value), site));              \
  }
#define STANDIN_REDUCTION(operation, T)                                                         \
  inline T __##operation##_sync(unsigned mask, T value, standin::detail::call_site site = {}) { \
    using namespace standin::detail;                                                            \
    return static_cast<T>(warp_collective(warp_operation::operation, mask, value, site));       \
  }

STANDIN_EXCHANGES(int)
STANDIN_EXCHANGES(unsigned)
STANDIN_EXCHANGES(long)
STANDIN_EXCHANGES(unsigned long)
STANDIN_EXCHANGES(long long)
STANDIN_EXCHANGES(unsigned long long)
STANDIN_EXCHANGES(float)
STANDIN_EXCHANGES(double)
STANDIN_REDUCTION(reduce_min, int)
STANDIN_REDUCTION(reduce_min, unsigned)
STANDIN_REDUCTION(reduce_max, int)
STANDIN_REDUCTION(reduce_max, unsigned)
STANDIN_REDUCTION(reduce_add, int)
STANDIN_REDUCTION(reduce_add, unsigned)
STANDIN_REDUCTION(reduce_or, unsigned)
STANDIN_REDUCTION(reduce_and, unsigned)
STANDIN_REDUCTION(reduce_xor, unsigned)

#undef STANDIN_SHUFFLE
#undef STANDIN_EXCHANGES
#undef STANDIN_REDUCTION
