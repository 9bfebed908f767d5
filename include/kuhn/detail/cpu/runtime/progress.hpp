// Progress reports and cancellation.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <thread>

#include <kuhn/detail/support/numbers.hpp>

namespace kuhn::detail::cpu {

/// Unwinds one problem's solve. It never leaves the library.
struct cancellation {};

/// The costs that a thread reads between two polls: a fraction of a millisecond for stored costs,
/// and of a second for the slowest functions.
inline constexpr std::int64_t poll_interval = 1 << 19;

/// What the threads of one call share.
class call_progress {
 public:
  call_progress(const std::function<bool(double)>& callback, std::int64_t problems)
      : callback_(callback), problems_(problems) {}

  bool is_cancelled() const { return is_cancelled_.load(std::memory_order_relaxed); }
  /// The callback threw, so nobody will read the outputs.
  bool is_abandoned() const { return is_abandoned_.load(std::memory_order_relaxed); }
  void count_finished(std::int64_t problems) {
    if (callback_) finished_.fetch_add(problems, std::memory_order_relaxed);
  }

  /// Only the calling thread reaches the callback. `partly_done` is its share of its own problem.
  void report(double partly_done) {
    if (!callback_ || is_cancelled() || std::this_thread::get_id() != caller_) return;
    const auto finished = static_cast<double>(finished_.load(std::memory_order_relaxed));
    share_ =
        greater(share_, lesser((finished + partly_done) / static_cast<double>(problems_), 1.0));
    try {
      if (!callback_(share_)) is_cancelled_.store(true, std::memory_order_relaxed);
    } catch (...) {
      is_abandoned_.store(true, std::memory_order_relaxed);
      is_cancelled_.store(true, std::memory_order_relaxed);
      throw;
    }
  }

  /// Reports, and throws `cancellation` if the call was cancelled. Any thread may call it.
  KUHN_COLD void poll(double partly_done = 0) {
    report(partly_done);
    if (is_cancelled()) throw cancellation{};
  }

  /// For work that no `work_meter` sees, such as the arithmetic behind a computed cost. `work` is
  /// the number of stored costs that could be read in that time. Any thread may call it.
  void keep_alive(std::int64_t work) {
    thread_local std::int64_t since_poll = 0;
    since_poll += work;
    if (since_poll < poll_interval) return;
    since_poll = 0;
    poll();
  }

  /// What the threads' meters came to.
  void count_work(std::int64_t work) { work_.fetch_add(work, std::memory_order_relaxed); }
  std::int64_t work() const { return work_.load(std::memory_order_relaxed); }

 private:
  const std::function<bool(double)>& callback_;
  std::int64_t problems_;
  std::thread::id caller_ = std::this_thread::get_id();
  double share_ = 0;
  std::atomic<std::int64_t> work_{0};
  std::atomic<std::int64_t> finished_{0};
  std::atomic<bool> is_cancelled_{false};
  std::atomic<bool> is_abandoned_{false};
};

/// One thread's count of the costs that it has read.
class work_meter {
 public:
  work_meter() = default;
  explicit work_meter(call_progress& call) : call_(&call) {}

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
  call_progress& call() const { return *call_; }

 private:
  KUHN_COLD void poll() {
    until_poll_ = poll_interval;
    // How many passes a problem takes is not known beforehand. Most take fewer than ten.
    const auto read = static_cast<double>(++polls_ * poll_interval);
    call_->poll(read / (read + 2.0 * static_cast<double>(problem_costs_)));
  }

  call_progress* call_ = nullptr;
  std::int64_t problem_costs_ = 0;
  std::int64_t polls_ = 0;
  std::int64_t spent_ = 0;
  std::int64_t until_poll_ = poll_interval;
};

}  // namespace kuhn::detail::cpu
