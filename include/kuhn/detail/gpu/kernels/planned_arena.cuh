// The host carves a group's shared memory once and notes where each array starts. The kernel finds
// those places among its parameters, which costs it no arithmetic and no registers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>

#include <kuhn/detail/gpu/dual_state.cuh>

namespace kuhn::detail::gpu {

/// For under 64 KB.
struct arena_plan {
  static constexpr int most_arrays = 12;
  /// Where each array's room ends. The last of those fills the unused entries.
  std::uint16_t ends[most_arrays];

  KUHN_HOST_DEVICE std::int32_t start(int array) const { return array == 0 ? 0 : ends[array - 1]; }
  KUHN_HOST_DEVICE std::int32_t bytes() const { return ends[most_arrays - 1]; }
};

class planning_arena {
 public:
  explicit planning_arena(arena_plan& plan) : plan_(plan) {}

  template <class T>
  T* take(std::size_t count) {
    require(arrays_ < arena_plan::most_arrays, "a group's storage has too many arrays to plan");
    sizer_.take<T>(count);
    std::fill(plan_.ends + arrays_++, std::end(plan_.ends),
              static_cast<std::uint16_t>(sizer_.used()));
    return nullptr;
  }

  std::int64_t used() const { return static_cast<std::int64_t>(sizer_.used()); }

 private:
  arena_plan& plan_;
  device_arena sizer_;
  int arrays_ = 0;
};

/// Must be asked for the arrays in the order in which they were planned.
class planned_arena {
 public:
  KUHN_DEVICE planned_arena(unsigned char* block, const arena_plan& plan)
      : block_(block), plan_(plan) {}

  template <class T>
  KUHN_DEVICE T* take(std::size_t count) {
    return device_arena(block_ + plan_.start(arrays_++)).template take<T>(count);
  }

 private:
  unsigned char* block_;
  const arena_plan& plan_;
  int arrays_ = 0;
};

}  // namespace kuhn::detail::gpu
