// The threads of one call. They start on first use and end with the call, so that a forked child
// never inherits a pool.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

#include <kuhn/detail/cpu/runtime/progress.hpp>
#include <kuhn/detail/support/config.hpp>

namespace kuhn::detail::cpu {

/// Jobs within one problem come microseconds apart, so a waiting thread spins, then yields, and
/// only then sleeps.
class backoff {
 public:
  /// True if it slept.
  bool wait() {
    if (++waits_ < spins) return false;
    const clock::time_point now = clock::now();
    if (waits_ == spins) sleeps_from_ = now + yielding;
    if (now < sleeps_from_) {
      std::this_thread::yield();
      return false;
    }
    std::this_thread::sleep_for(nap);
    return true;
  }

 private:
  using clock = std::chrono::steady_clock;
  static constexpr std::int64_t spins = 1 << 14;
  // A time and not a count, because on a busy machine one yield takes milliseconds.
  static constexpr std::chrono::milliseconds yielding{2};
  static constexpr std::chrono::microseconds nap{50};

  std::int64_t waits_ = 0;
  clock::time_point sleeps_from_;
};

class thread_pool {
 public:
  /// While it waits for other threads, the caller keeps reporting to `call`, so that Ctrl-C is
  /// seen.
  explicit thread_pool(int size, call_progress* call = nullptr) : size_(size), call_(call) {}
  thread_pool(const thread_pool&) = delete;
  thread_pool& operator=(const thread_pool&) = delete;

  ~thread_pool() {
    is_dismissed_.store(true, std::memory_order_relaxed);
    for (std::thread& helper : helpers_) helper.join();
  }

  int size() const { return size_; }

  /// Runs `task(index, member)` for each index, handed out in ascending order. The caller is member
  /// 0. An exception is rethrown: the caller's own if it has one, since the others may only have
  /// been cancelled because of it.
  template <class Task>
  void for_each(std::int64_t count, const Task& task) {
    run_all(count, erased_task(task));
  }

 private:
  /// Refers to a function object, so that the code around it is compiled only once.
  class erased_task {
   public:
    erased_task() = default;
    template <class Task>
    explicit erased_task(const Task& task)
        : task_(&task), run_([](const void* own, std::int64_t index, int member) {
            (*static_cast<const Task*>(own))(index, member);
          }) {}

    void operator()(std::int64_t index, int member) const { run_(task_, index, member); }

   private:
    const void* task_ = nullptr;
    void (*run_)(const void*, std::int64_t, int) = nullptr;
  };

  KUHN_NOINLINE void run_all(std::int64_t count, const erased_task& task) {
    if (size_ == 1 || count <= 1) {
      for (std::int64_t index = 0; index < count; ++index) task(index, 0);
      return;
    }
    post(count, task);
    while (run_one(0)) {
    }
    for (backoff pause; unfinished_.load(std::memory_order_acquire) > 0;) {
      if (pause.wait() && call_ != nullptr) guarded(0, [&] { call_->report(0); });
    }
    if (!has_failed_.exchange(false)) return;
    std::rethrow_exception(callers_failure_ ? std::exchange(callers_failure_, nullptr) : failure_);
  }

  KUHN_COLD void post(std::int64_t count, erased_task task) {
    while (static_cast<int>(helpers_.size()) + 1 < size_) {
      helpers_.emplace_back([this, member = static_cast<int>(helpers_.size()) + 1] {
        for (backoff pause; !is_dismissed_.load(std::memory_order_relaxed); pause.wait()) {
          while (run_one(member)) pause = {};
        }
      });
    }
    task_ = task;
    count_ = count;
    unfinished_.store(count, std::memory_order_relaxed);
    unclaimed_.store(count, std::memory_order_release);
  }

  // A job waits only for claimed tasks, so a member that is asleep delays nothing.
  KUHN_NOINLINE bool run_one(int member) {
    std::int64_t left = unclaimed_.load(std::memory_order_relaxed);
    do {
      if (left == 0) return false;
    } while (!unclaimed_.compare_exchange_weak(left, left - 1, std::memory_order_acquire));
    guarded(member, [&] { task_(count_ - left, member); });
    unfinished_.fetch_sub(1, std::memory_order_release);
    return true;
  }

  template <class Action>
  void guarded(int member, const Action& action) {
    if (has_failed_.load(std::memory_order_relaxed)) return;
    try {
      action();
    } catch (...) {
      if (member == 0) callers_failure_ = std::current_exception();
      if (!has_failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  int size_;
  call_progress* call_;
  std::vector<std::thread> helpers_;
  std::exception_ptr failure_;
  std::exception_ptr callers_failure_;
  std::atomic<bool> has_failed_{false};
  std::atomic<bool> is_dismissed_{false};
  erased_task task_;
  std::int64_t count_ = 0;
  std::atomic<std::int64_t> unclaimed_{0};
  std::atomic<std::int64_t> unfinished_{0};
};

}  // namespace kuhn::detail::cpu
