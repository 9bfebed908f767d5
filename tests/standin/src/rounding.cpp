#include "standin/detail/rounding.hpp"

#include <cfenv>
#include <cmath>

namespace standin::detail {
namespace {

// Operands and result are volatile to pin the arithmetic between the two mode changes.
template <class T, class Compute>
T with_rounding(rounding mode, Compute compute) {
  if (mode == rounding::nearest) return compute();
  std::fesetround(mode == rounding::up     ? FE_UPWARD
                  : mode == rounding::down ? FE_DOWNWARD
                                           : FE_TOWARDZERO);
  const volatile T result = compute();
  std::fesetround(FE_TONEAREST);
  return result;
}

}  // namespace

template <class T>
T compute_rounded(rounding mode, arithmetic operation, T a, T b) {
  const volatile T left = a;
  return with_rounding<T>(mode, [&]() -> T {
    switch (operation) {
      case arithmetic::add:
        return left + b;
      case arithmetic::subtract:
        return left - b;
      case arithmetic::multiply:
        return left * b;
      case arithmetic::divide:
        return left / b;
    }
    __builtin_unreachable();
  });
}

template <class T>
T fma_rounded(rounding mode, T a, T b, T c) {
  const volatile T left = a;
  return with_rounding<T>(mode, [&] { return std::fma(left, b, c); });
}

template <class To, class From>
To convert_rounded(rounding mode, From value) {
  const volatile From source = value;
  return with_rounding<To>(mode, [&] { return static_cast<To>(source); });
}

template float compute_rounded(rounding, arithmetic, float, float);
template double compute_rounded(rounding, arithmetic, double, double);
template float fma_rounded(rounding, float, float, float);
template double fma_rounded(rounding, double, double, double);
template float convert_rounded(rounding, double);
template float convert_rounded(rounding, long long);
template float convert_rounded(rounding, unsigned long long);
template double convert_rounded(rounding, long long);
template double convert_rounded(rounding, unsigned long long);

}  // namespace standin::detail
