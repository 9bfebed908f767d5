#include "long_call.hpp"

#include <cstddef>
#include <string>

namespace kuhn::python {
namespace {

namespace nb = nanobind;

/// Through `sys.stderr`, so that notebooks show it.
void write_to_stderr(const std::string& text) {
  const nb::object stream = nb::module_::import_("sys").attr("stderr");
  if (stream.is_none()) return;
  stream.attr("write")(text.c_str());
  stream.attr("flush")();
}

std::string bar(double share) {
  constexpr std::size_t width = 40;
  const auto filled = static_cast<std::size_t>(share * width);
  return "\rkuhn [" + std::string(filled, '#') + std::string(width - filled, '.') + "] " +
         std::to_string(static_cast<int>(share * 100)) + "%";
}

}  // namespace

void long_call::poll(double share) {
  const clock::time_point now = clock::now();
  if (!next_poll_) next_poll_ = now + interval;
  if (now < *next_poll_) return;
  next_poll_ = now + interval;
  const nb::gil_scoped_acquire acquire;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  if (shows_bar_) write_to_stderr(bar(share));
}

void long_call::finish() {
  release_.reset();
  if (shows_bar_) write_to_stderr(bar(1) + "\n");
}

}  // namespace kuhn::python
