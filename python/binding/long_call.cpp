#include "long_call.hpp"

#include <string>

namespace kuhn::python {
namespace {

namespace nb = nanobind;

/// Through `sys.stderr`, so that notebooks show it. False if that raised.
bool write_to_stderr(const std::string& text) {
  PyObject* const stream = PySys_GetObject("stderr");
  if (stream == nullptr || stream == Py_None) return true;
  return PyFile_WriteString(text.c_str(), stream) == 0 &&
         nb::steal(PyObject_CallMethod(stream, "flush", nullptr)).is_valid();
}

std::string bar(double share) {
  constexpr std::size_t width = 40;
  const auto filled = static_cast<std::size_t>(share * width);
  return "\rkuhn [" + std::string(filled, '#') + std::string(width - filled, '.') + "] " +
         std::to_string(static_cast<int>(share * 100)) + "%";
}

}  // namespace

bool long_call::poll(double share) {
  const clock::time_point now = clock::now();
  if (!next_poll_) next_poll_ = now + interval;
  if (now < *next_poll_) return true;
  next_poll_ = now + interval;
  release_.reset();
  is_interrupted_ = PyErr_CheckSignals() != 0 || (shows_bar_ && !write_to_stderr(bar(share)));
  release_.emplace();
  return !is_interrupted_;
}

void long_call::finish() {
  release_.reset();
  if (is_interrupted_) {
    nb::python_error interruption;
    if (shows_bar_) PySys_WriteStderr("\n");
    throw std::move(interruption);
  }
  if (shows_bar_ && !write_to_stderr(bar(1) + "\n")) throw nb::python_error();
}

}  // namespace kuhn::python
