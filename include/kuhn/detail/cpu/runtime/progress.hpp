// Progress reports and cancellation.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

#include <kuhn/detail/support/numbers.hpp>

namespace kuhn::detail::cpu {

/// Unwinds one problem's solve. It never leaves the library.
struct cancellation {};

/// What the threads of one call share.
class call_progress {
 public:
  call_progress(const std::function<bool(double)>& callback, std::int64_t problems)
      : callback_(callback), problems_(problems) {}

  bool is_cancelled() const { return is_cancelled_.load(std::memory_order_relaxed); }
  void count_finished(std::int64_t problems) {
    if (callback_) finished_.fetch_add(problems, std::memory_order_relaxed);
  }

  /// On the calling thread only. `descriptor` is how many problems it has done but not yet counted.
  void report(double descriptor) {
    if (!callback_ || is_cancelled()) return;
    const auto finished = static_cast<double>(finished_.load(std::memory_order_relaxed));
    share_ = greater(share_, lesser((finished + descriptor) / static_cast<double>(problems_), 1.0));
    try {
      if (!callback_(share_)) is_cancelled_.store(true, std::memory_order_relaxed);
    } catch (...) {
      is_cancelled_.store(true, std::memory_order_relaxed);
      throw;
    }
  }

 private:
  const std::function<bool(double)>& callback_;
  std::int64_t problems_;
  double share_ = 0;
  std::atomic<std::int64_t> finished_{0};
  std::atomic<bool> is_cancelled_{false};
};

/// One thread's count of the costs that it has read.
class work_meter {
 public:
  work_meter() = default;
  work_meter(call_progress& call, bool is_calling_thread)
      : call_(&call), is_calling_thread_(is_calling_thread) {}

  /// Throws `cancellation` if the call was cancelled.
  void spend(std::int64_t costs_read) {
    record(costs_read);
    keep_alive(costs_read);
  }
  /// For work shared among threads: `record` gets all of it, so that budgets do not depend on who
  /// did what, and `keep_alive` this thread's part as it goes.
  void record(std::int64_t costs_read) { spent_ += costs_read; }
  void keep_alive(std::int64_t costs_read) {
    until_poll_ -= costs_read;
    if (until_poll_ <= 0) poll();
  }
  std::int64_t spent() const { return spent_; }

  /// `costs` is the new problem's size, against which its progress is estimated.
  void begin_problem(std::int64_t costs) {
    problem_costs_ = costs;
    polls_ = 0;
  }
  bool is_cancelled() const { return call_->is_cancelled(); }

 private:
  // A fraction of a millisecond for stored costs, and of a second for the slowest functions.
  static constexpr std::int64_t poll_interval = 1 << 19;

  KUHN_COLD void poll() {
    until_poll_ = poll_interval;
    // How many passes a problem takes is not known beforehand. Most take fewer than ten.
    const auto read = static_cast<double>(++polls_ * poll_interval);
    if (is_calling_thread_)
      call_->report(read / (read + 2.0 * static_cast<double>(problem_costs_)));
    if (call_->is_cancelled()) throw cancellation{};
  }

  call_progress* call_ = nullptr;
  bool is_calling_thread_ = false;
  std::int64_t problem_costs_ = 0;
  std::int64_t polls_ = 0;
  std::int64_t spent_ = 0;
  std::int64_t until_poll_ = poll_interval;
};

}  // namespace kuhn::detail::cpu
