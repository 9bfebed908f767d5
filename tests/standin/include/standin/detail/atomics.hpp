// Atomics and fences. All are relaxed, as CUDA's are, so ThreadSanitizer draws no order from them.
// Each lets other threads run first, which varies who wins and keeps spin loops alive.
#pragma once

#include "standin/detail/thread_calls.hpp"

namespace standin::detail {

template <class T, class Update>
T update_atomically(T* address, Update update) {
  yield_thread();
  T old;
  __atomic_load(address, &old, __ATOMIC_RELAXED);
  T updated = update(old);  // no thread switch can come between the load and the store
  __atomic_store(address, &updated, __ATOMIC_RELAXED);
  return old;
}

template <class T>
T wrapping_sum(T a, T b) {
  T sum;
  __builtin_add_overflow(a, b, &sum);
  return sum;
}

}  // namespace standin::detail

// Exactly CUDA's overloads, so that a type which nvcc refuses is refused here too.
#define STANDIN_ATOMIC(name, T, updated)                               \
  inline T name(T* address, T value) {                                 \
    return standin::detail::update_atomically(                         \
        address, [value]([[maybe_unused]] T old) { return updated; }); \
  }
#define STANDIN_ORDER_ATOMICS(T)                            \
  STANDIN_ATOMIC(atomicMin, T, (value < old ? value : old)) \
  STANDIN_ATOMIC(atomicMax, T, (old < value ? value : old))
#define STANDIN_INTEGER_ATOMICS(T)                                        \
  STANDIN_ORDER_ATOMICS(T)                                                \
  STANDIN_ATOMIC(atomicAdd, T, standin::detail::wrapping_sum(old, value)) \
  STANDIN_ATOMIC(atomicOr, T, (old | value))                              \
  STANDIN_ATOMIC(atomicAnd, T, (old & value))                             \
  STANDIN_ATOMIC(atomicXor, T, (old ^ value))                             \
  STANDIN_ATOMIC(atomicExch, T, value)                                    \
  inline T atomicCAS(T* address, T expected, T value) {                   \
    return standin::detail::update_atomically(                            \
        address, [=](T old) { return old == expected ? value : old; });   \
  }

STANDIN_INTEGER_ATOMICS(int)
STANDIN_INTEGER_ATOMICS(unsigned)
STANDIN_INTEGER_ATOMICS(unsigned long long)
STANDIN_ORDER_ATOMICS(long long)
STANDIN_ATOMIC(atomicSub, int, old - value)
STANDIN_ATOMIC(atomicSub, unsigned, old - value)
STANDIN_ATOMIC(atomicInc, unsigned, (old >= value ? 0U : old + 1))
STANDIN_ATOMIC(atomicAdd, float, old + value)
STANDIN_ATOMIC(atomicAdd, double, old + value)
STANDIN_ATOMIC(atomicExch, float, value)

#undef STANDIN_ATOMIC
#undef STANDIN_ORDER_ATOMICS
#undef STANDIN_INTEGER_ATOMICS

inline void __threadfence() { standin::detail::yield_thread(); }
inline void __threadfence_block() { standin::detail::yield_thread(); }
inline void __threadfence_system() { standin::detail::yield_thread(); }
inline void __nanosleep(unsigned /*nanoseconds*/) { standin::detail::yield_thread(); }
