// What a host solve owes the interpreter while it runs.
#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <optional>

namespace kuhn::python {

/// Releases the GIL while it lives. `poll` takes it back now and then, to handle signals and to
/// draw the bar.
class long_call {
 public:
  explicit long_call(bool shows_bar) : shows_bar_(shows_bar) {}

  /// For `options::progress`. It throws what a signal handler raises: unlike cancelling, that does
  /// not wait for the rest of a batch's outputs to be written.
  void poll(double share);

  /// Takes the GIL back for good.
  void finish();

 private:
  using clock = std::chrono::steady_clock;
  // Taking the GIL from a busy thread can take 5 ms.
  static constexpr std::chrono::milliseconds interval{100};

  bool shows_bar_;
  std::optional<clock::time_point> next_poll_;
  std::optional<nanobind::gil_scoped_release> release_{std::in_place};
};

}  // namespace kuhn::python
