// The sanitizer calls that the stand-in makes. It is built uninstrumented, so it finds out through
// weak symbols which sanitizer, if any, the program has.
#pragma once

#include <cstddef>

extern "C" {
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
[[gnu::weak]] void __tsan_acquire(void* address);
[[gnu::weak]] void __tsan_release(void* address);
[[gnu::weak]] void __tsan_ignore_thread_begin();
[[gnu::weak]] void __tsan_ignore_thread_end();
[[gnu::weak]] void __asan_poison_memory_region(const volatile void* address, std::size_t bytes);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* address, std::size_t bytes);
[[gnu::weak]] int __asan_address_is_poisoned(const volatile void* address);
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom,
                                                  std::size_t bytes);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_bottom,
                                                   std::size_t* old_bytes);
}

namespace standin::detail {

inline bool has_thread_sanitizer() { return __tsan_create_fiber != nullptr; }
inline bool has_address_sanitizer() { return __asan_poison_memory_region != nullptr; }

inline void poison(const void* address, std::size_t bytes) {
  if (has_address_sanitizer()) __asan_poison_memory_region(address, bytes);
}
inline void unpoison(const void* address, std::size_t bytes) {
  if (has_address_sanitizer()) __asan_unpoison_memory_region(address, bytes);
}

// For ThreadSanitizer, what precedes a release happens before what follows a later acquire.
class ordering_point {
 public:
  void release() {
    if (has_thread_sanitizer()) __tsan_release(this);
  }
  void acquire() {
    if (has_thread_sanitizer()) __tsan_acquire(this);
  }
};

// Rounds alternate between two points. With one, a thread that is slow to wake would acquire what
// a fast one released for the next round, and their race would go unseen.
class repeated_ordering {
 public:
  ordering_point& this_round() { return points_[round_]; }
  ordering_point& last_round() { return points_[1 - round_]; }
  void advance() { round_ = 1 - round_; }

 private:
  ordering_point points_[2];
  int round_ = 0;
};

// ThreadSanitizer sees malloc and memcpy even in uninstrumented code, and would report the
// scheduler's own bookkeeping as races between CUDA threads.
class hidden_from_race_detector {
 public:
  hidden_from_race_detector() {
    if (has_thread_sanitizer()) __tsan_ignore_thread_begin();
  }
  hidden_from_race_detector(const hidden_from_race_detector&) = delete;
  hidden_from_race_detector& operator=(const hidden_from_race_detector&) = delete;
  ~hidden_from_race_detector() {
    if (has_thread_sanitizer()) __tsan_ignore_thread_end();
  }
};

}  // namespace standin::detail
