// Arithmetic and conversions with a stated rounding: __fadd_rd, __double2float_ru and the like.
#pragma once

namespace standin::detail {

enum class rounding { nearest, zero, up, down };
enum class arithmetic { add, subtract, multiply, divide };

// Out of line, so that the compiler can neither fold them nor fuse them with their neighbours.
template <class T>
T compute_rounded(rounding mode, arithmetic operation, T a, T b);
template <class T>
T fma_rounded(rounding mode, T a, T b, T c);
template <class To, class From>
To convert_rounded(rounding mode, From value);

}  // namespace standin::detail

#define STANDIN_ARITHMETIC(name, T, operation, mode)                     \
  inline T name(T a, T b) {                                              \
    using namespace standin::detail;                                     \
    return compute_rounded(rounding::mode, arithmetic::operation, a, b); \
  }
#define STANDIN_FMA(name, T, mode)                                                 \
  inline T name(T a, T b, T c) {                                                   \
    return standin::detail::fma_rounded(standin::detail::rounding::mode, a, b, c); \
  }
#define STANDIN_CONVERSION(name, To, From, mode)                                         \
  inline To name(From value) {                                                           \
    return standin::detail::convert_rounded<To>(standin::detail::rounding::mode, value); \
  }
#define STANDIN_ROUNDED(suffix, mode)                                        \
  STANDIN_ARITHMETIC(__fadd_##suffix, float, add, mode)                      \
  STANDIN_ARITHMETIC(__fsub_##suffix, float, subtract, mode)                 \
  STANDIN_ARITHMETIC(__fmul_##suffix, float, multiply, mode)                 \
  STANDIN_ARITHMETIC(__fdiv_##suffix, float, divide, mode)                   \
  STANDIN_ARITHMETIC(__dadd_##suffix, double, add, mode)                     \
  STANDIN_ARITHMETIC(__dsub_##suffix, double, subtract, mode)                \
  STANDIN_ARITHMETIC(__dmul_##suffix, double, multiply, mode)                \
  STANDIN_ARITHMETIC(__ddiv_##suffix, double, divide, mode)                  \
  STANDIN_FMA(__fmaf_##suffix, float, mode)                                  \
  STANDIN_FMA(__fma_##suffix, double, mode)                                  \
  STANDIN_CONVERSION(__double2float_##suffix, float, double, mode)           \
  STANDIN_CONVERSION(__int2float_##suffix, float, long long, mode)           \
  STANDIN_CONVERSION(__uint2float_##suffix, float, unsigned long long, mode) \
  STANDIN_CONVERSION(__ll2float_##suffix, float, long long, mode)            \
  STANDIN_CONVERSION(__ull2float_##suffix, float, unsigned long long, mode)  \
  STANDIN_CONVERSION(__ll2double_##suffix, double, long long, mode)          \
  STANDIN_CONVERSION(__ull2double_##suffix, double, unsigned long long, mode)

STANDIN_ROUNDED(rn, nearest)
STANDIN_ROUNDED(rz, zero)
STANDIN_ROUNDED(ru, up)
STANDIN_ROUNDED(rd, down)

#undef STANDIN_ARITHMETIC
#undef STANDIN_FMA
#undef STANDIN_CONVERSION
#undef STANDIN_ROUNDED
