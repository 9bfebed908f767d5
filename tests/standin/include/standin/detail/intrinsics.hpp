// Intrinsics that involve one thread only: loads, bit counts, bit casts, min and max.
#pragma once

#include <math.h>  // device code calls fminf, isnan and the rest unqualified

#include <type_traits>

#include "standin/detail/thread_calls.hpp"

template <class T>
T __ldg(const T* address) {
  return *address;
}
template <class T>
T __ldcg(const T* address) {
  return *address;
}
template <class T>
T __ldcs(const T* address) {
  return *address;
}
template <class T>
void __stcg(T* address, std::common_type_t<T> value) {
  *address = value;
}
template <class T>
void __stcs(T* address, std::common_type_t<T> value) {
  *address = value;
}

[[noreturn]] inline void __trap(standin::detail::call_site site = {}) {
  standin::detail::trap(site);
}

inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(static_cast<unsigned>(x)); }
inline int __clzll(long long x) {
  return x == 0 ? 64 : __builtin_clzll(static_cast<unsigned long long>(x));
}

inline unsigned __brev(unsigned x) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed |= (x >> bit & 1U) << (31 - bit);
  return reversed;
}

// The position of the offset-th set bit from `base`, upwards or (negative offset) downwards.
inline unsigned __fns(unsigned mask, unsigned base, int offset) {
  constexpr unsigned not_found = 0xffffffffU;
  if (offset == 0) return (mask >> base & 1U) != 0 ? base : not_found;
  int remaining = offset < 0 ? -offset : offset;
  for (unsigned bit = base; bit < 32; offset < 0 ? --bit : ++bit) {
    if ((mask >> bit & 1U) != 0 && --remaining == 0) return bit;
  }
  return not_found;
}

inline unsigned __umulhi(unsigned a, unsigned b) {
  return static_cast<unsigned>(1ULL * a * b >> 32);
}

inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
inline int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) {
  return __builtin_bit_cast(
      double, static_cast<unsigned long long>(high) << 32 | static_cast<unsigned>(low));
}

#define STANDIN_MIN_MAX(T)                         \
  inline T min(T a, T b) { return b < a ? b : a; } \
  inline T max(T a, T b) { return a < b ? b : a; }
STANDIN_MIN_MAX(int)
STANDIN_MIN_MAX(unsigned)
STANDIN_MIN_MAX(long)
STANDIN_MIN_MAX(unsigned long)
STANDIN_MIN_MAX(long long)
STANDIN_MIN_MAX(unsigned long long)
#undef STANDIN_MIN_MAX
inline float min(float a, float b) { return fminf(a, b); }
inline float max(float a, float b) { return fmaxf(a, b); }
inline double min(double a, double b) { return fmin(a, b); }
inline double max(double a, double b) { return fmax(a, b); }
