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
  explicit long_call(bool shows_bar) : shows_bar_(shows_bar) { release_.emplace(); }

  /// For `options::progress`. False once a signal handler has raised.
  bool poll(double share);

  /// Takes the GIL back for good, and throws what a signal handler raised.
  void finish();

 private:
  using clock = std::chrono::steady_clock;
  // Taking the GIL from a busy thread can take 5 ms.
  static constexpr std::chrono::milliseconds interval{100};

  bool shows_bar_;
  bool is_interrupted_ = false;
  std::optional<clock::time_point> next_poll_;
  std::optional<nanobind::gil_scoped_release> release_;
};

}  // namespace kuhn::python
