// Float operations that keep subnormals and round to nearest under any nvcc flags.
//
// A header cannot detect --use_fast_math or -ftz, but neither touches doubles or inline PTX.
#pragma once

#include <cmath>
#include <type_traits>

#include <kuhn/detail/support/config.hpp>

// Returns the result of the PTX `instruction` if `T` is float and this is device code.
#ifdef __CUDA_ARCH__
#define KUHN_RETURN_PTX(T, instruction, ...)       \
  if constexpr (std::is_same_v<T, float>) {        \
    float result;                                  \
    asm(instruction : "=f"(result) : __VA_ARGS__); \
    return result;                                 \
  } else
#else
#define KUHN_RETURN_PTX(T, instruction, ...)
#endif

namespace kuhn::detail::ieee {

template <class T>
KUHN_HOST_DEVICE KUHN_INLINE double to_double(T value) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) {
    double result;
    asm("cvt.f64.f32 %0, %1;" : "=d"(result) : "f"(value));
    return result;
  }
#endif
  return value;
}

template <class T>
KUHN_HOST_DEVICE KUHN_INLINE T from_double(double value) {
  KUHN_RETURN_PTX(T, "cvt.rn.f32.f64 %0, %1;", "d"(value))
  return static_cast<T>(value);
}

template <class T>
KUHN_HOST_DEVICE KUHN_INLINE T add(T a, T b) {
  KUHN_RETURN_PTX(T, "add.rn.f32 %0, %1, %2;", "f"(a), "f"(b))
  return a + b;
}

template <class T>
KUHN_HOST_DEVICE KUHN_INLINE T subtract(T a, T b) {
  KUHN_RETURN_PTX(T, "sub.rn.f32 %0, %1, %2;", "f"(a), "f"(b))
  return a - b;
}

template <class T>
KUHN_HOST_DEVICE KUHN_INLINE T multiply(T a, T b) {
  KUHN_RETURN_PTX(T, "mul.rn.f32 %0, %1, %2;", "f"(a), "f"(b))
  return a * b;
}

template <class T>
KUHN_HOST_DEVICE KUHN_INLINE T divide(T a, T b) {
  KUHN_RETURN_PTX(T, "div.rn.f32 %0, %1, %2;", "f"(a), "f"(b))
  return a / b;
}

template <class T>
KUHN_HOST_DEVICE KUHN_INLINE T fma(T a, T b, T c) {
  KUHN_RETURN_PTX(T, "fma.rn.f32 %0, %1, %2, %3;", "f"(a), "f"(b), "f"(c))
  return std::fma(a, b, c);
}

template <class T>
KUHN_HOST_DEVICE KUHN_INLINE T magnitude(T value) {
  KUHN_RETURN_PTX(T, "abs.f32 %0, %1;", "f"(value))
  return std::fabs(value);
}

template <class T>
KUHN_HOST_DEVICE KUHN_INLINE T sqrt(T value) {
  KUHN_RETURN_PTX(T, "sqrt.rn.f32 %0, %1;", "f"(value))
  return std::sqrt(value);
}

template <class T>
KUHN_HOST_DEVICE KUHN_INLINE bool is_less(T a, T b) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) {
    unsigned result;
    asm("{.reg .pred p; setp.lt.f32 p, %1, %2; selp.u32 %0, 1, 0, p;}"
        : "=r"(result)
        : "f"(a), "f"(b));
    return result != 0;
  }
#endif
  return a < b;
}

template <class T>
KUHN_HOST_DEVICE KUHN_INLINE bool is_equal(T a, T b) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) {
    unsigned result;
    asm("{.reg .pred p; setp.eq.f32 p, %1, %2; selp.u32 %0, 1, 0, p;}"
        : "=r"(result)
        : "f"(a), "f"(b));
    return result != 0;
  }
#endif
  return a == b;
}

/// `b` if `a` is NaN. `b` must not be.
template <class T>
KUHN_HOST_DEVICE KUHN_INLINE T min(T a, T b) {
  KUHN_RETURN_PTX(T, "min.f32 %0, %1, %2;", "f"(a), "f"(b))
  return a < b ? a : b;
}

template <class T>
KUHN_HOST_DEVICE KUHN_INLINE T max(T a, T b) {
  KUHN_RETURN_PTX(T, "max.f32 %0, %1, %2;", "f"(a), "f"(b))
  return a > b ? a : b;
}

}  // namespace kuhn::detail::ieee

#undef KUHN_RETURN_PTX
