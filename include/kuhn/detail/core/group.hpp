// The stages that host and device share are written for a group of threads that run them together:
//
//   rank(), size()         this thread's place; loops go `for (i = rank(); i < n; i += size())`
//   sync()                 a barrier that orders memory
//   reduce(value)          `a.merge(b)` over the group's values, in a fixed order, given to all
//   exclusive_sum(flag, n) n plus the set flags of lower ranks; then adds all set flags to n
//
// Every thread of the group makes each of the last three calls.
#pragma once

#include <cstdint>

namespace kuhn::detail {

/// The host's group.
struct lone_thread {
  static constexpr std::int32_t rank() { return 0; }
  static constexpr std::int32_t size() { return 1; }
  static constexpr void sync() {}

  template <class T>
  static T reduce(const T& value) {
    return value;
  }

  static std::int32_t exclusive_sum(bool flag, std::int32_t& running) {
    const std::int32_t before = running;
    running += flag ? 1 : 0;
    return before;
  }
};

}  // namespace kuhn::detail
