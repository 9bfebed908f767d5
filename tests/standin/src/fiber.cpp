#include "fiber.hpp"

#include <sys/mman.h>

#include "failures.hpp"

namespace standin::detail {
namespace {

constexpr std::size_t guard_bytes = std::size_t{64} << 10;
constexpr std::size_t usable_bytes = std::size_t{256} << 10;
constexpr unsigned switch_without_ordering = 1;

fiber* leaving = nullptr;
fiber* entering = nullptr;

// Equally aligned stack tops would all compete for the same cache sets.
std::size_t next_stagger() {
  static std::size_t stacks = 0;
  return ++stacks * 448 % 32768;
}

}  // namespace

fiber::fiber() {
  if (has_thread_sanitizer()) race_detector_state_ = __tsan_get_current_fiber();
}

fiber::fiber(void (*entry)()) : entry_(entry) {
  void* mapping = mmap(nullptr, guard_bytes + usable_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED || mprotect(mapping, guard_bytes, PROT_NONE) != 0) {
    abort_with("cannot map a thread's stack");
  }
  mapping_ = static_cast<char*>(mapping);
  stack_bottom_ = mapping_ + guard_bytes;
  stack_bytes_ = usable_bytes - next_stagger();
  prepare_stack(place_, mapping_ + guard_bytes, stack_bytes_, run_entry);
  if (has_thread_sanitizer()) race_detector_state_ = __tsan_create_fiber(0);
}

fiber::~fiber() {
  if (mapping_ == nullptr) return;
  if (has_thread_sanitizer()) __tsan_destroy_fiber(race_detector_state_);
  unpoison(stack_bottom_, stack_bytes_);  // abandoned frames leave their red zones behind
  munmap(mapping_, guard_bytes + usable_bytes);
}

void fiber::switch_to(fiber& next) {
  leaving = this;
  entering = &next;
  if (has_address_sanitizer()) {
    __sanitizer_start_switch_fiber(&fake_stack_, next.stack_bottom_, next.stack_bytes_);
  }
  if (has_thread_sanitizer()) {
    __tsan_switch_to_fiber(next.race_detector_state_, switch_without_ordering);
  }
  standin_switch_stack(&place_, &next.place_);
  finish_switch();
}

void fiber::run_entry() {
  entering->finish_switch();
  entering->entry_();
}

void fiber::finish_switch() {
  if (!has_address_sanitizer()) return;
  // This is also how the host thread's stack bounds become known.
  __sanitizer_finish_switch_fiber(fake_stack_, &leaving->stack_bottom_, &leaving->stack_bytes_);
}

void fiber::release_while_suspended(ordering_point& point) {
  if (!has_thread_sanitizer()) return;
  void* running = __tsan_get_current_fiber();
  __tsan_switch_to_fiber(race_detector_state_, switch_without_ordering);
  point.release();
  __tsan_switch_to_fiber(running, switch_without_ordering);
}

}  // namespace standin::detail
