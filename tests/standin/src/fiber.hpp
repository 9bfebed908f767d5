// A stack and a saved place on it, known to the sanitizers.
#pragma once

#include <cstddef>

#include "sanitizers.hpp"
#include "stack_switch.hpp"

namespace standin::detail {

class fiber {
 public:
  // Stands for the calling thread.
  fiber();
  // Runs `entry`, which must not return, when first switched to.
  explicit fiber(void (*entry)());
  fiber(const fiber&) = delete;
  fiber& operator=(const fiber&) = delete;
  ~fiber();

  // Orders no memory for ThreadSanitizer. `this` must be the running fiber.
  void switch_to(fiber& next);

  // Releases on behalf of a suspended fiber that will never run again.
  void release_while_suspended(ordering_point& point);

 private:
  static void run_entry();
  void finish_switch();

  saved_place place_{};
  void* race_detector_state_ = nullptr;
  void* fake_stack_ = nullptr;
  void (*entry_)() = nullptr;
  char* mapping_ = nullptr;
  const void* stack_bottom_ = nullptr;
  std::size_t stack_bytes_ = 0;
};

}  // namespace standin::detail
