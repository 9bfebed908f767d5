// Errors in the call itself, as opposed to a problem that has no solution.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include <kuhn/detail/config.hpp>

namespace kuhn::detail {

[[noreturn]] KUHN_COLD inline void refuse(const char* cause) {
  throw std::invalid_argument(std::string("kuhn: ") + cause);
}

[[noreturn]] KUHN_COLD inline void refuse_range(const char* name, std::int64_t value,
                                                std::int64_t low, std::int64_t high) {
  throw std::invalid_argument(std::string("kuhn: ") + name + " is " + std::to_string(value) +
                              ", but must be from " + std::to_string(low) + " to " +
                              std::to_string(high));
}

inline void require(bool condition, const char* cause) {
  if (!condition) refuse(cause);
}

inline void require_range(const char* name, std::int64_t value, std::int64_t low,
                          std::int64_t high) {
  if (value < low || value > high) refuse_range(name, value, low, high);
}

}  // namespace kuhn::detail
