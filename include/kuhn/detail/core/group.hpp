// The stages that host and device share are written for a group of threads that run them together:
//
//   rank(), size()         this thread's place; loops go `for (i = rank(); i < n; i += size())`
//   sync()                 a barrier that orders memory
//   reduce(value, count)   `a.merge(b)` over the group's values, in a fixed order, given to all.
//                          Ranks from `count` on, if it is given, must pass an empty value
//   exclusive_sum(flag, n) n plus the set flags of lower ranks; then adds all set flags to n
//   lead(work)             calls `work(leaders)` in a part of the group that includes rank 0 and is
//                          itself a group. Work on few values is cheaper there
//   broadcast(value)       the leaders' value, given to all
//
// Every thread of the group makes each call but the first two.
#pragma once

#include <cstdint>

namespace kuhn::detail {

/// The host's group.
struct lone_thread {
  static constexpr std::int32_t rank() { return 0; }
  static constexpr std::int32_t size() { return 1; }
  static constexpr void sync() {}

  template <class T>
  static T reduce(const T& value, std::int32_t /*count*/ = 1) {
    return value;
  }

  template <class Work>
  void lead(Work work) {
    work(*this);
  }

  template <class T>
  static T broadcast(const T& value) {
    return value;
  }

  static std::int32_t exclusive_sum(bool flag, std::int32_t& running) {
    const std::int32_t before = running;
    running += flag ? 1 : 0;
    return before;
  }
};

}  // namespace kuhn::detail
