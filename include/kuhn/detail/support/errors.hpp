// Errors in the call itself, as opposed to a problem that has no solution.
#pragma once

#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string>

#include <kuhn/detail/support/config.hpp>

namespace kuhn::detail {

[[noreturn]] KUHN_COLD inline void refuse(const char* cause) {
  throw std::invalid_argument(std::string("kuhn: ") + cause);
}

[[noreturn]] KUHN_COLD inline void refuse_range(const char* name, long long value, long long low,
                                                long long high) {
  char cause[256];
  if (low == high) {
    std::snprintf(cause, sizeof cause, "%s is %lld, but must be %lld", name, value, low);
  } else {
    std::snprintf(cause, sizeof cause, "%s is %lld, but must be from %lld to %lld", name, value,
                  low, high);
  }
  refuse(cause);
}

inline void require(bool condition, const char* cause) {
  if (!condition) refuse(cause);
}

inline void require_range(const char* name, std::int64_t value, std::int64_t low,
                          std::int64_t high) {
  if (value < low || value > high) refuse_range(name, value, low, high);
}

}  // namespace kuhn::detail
