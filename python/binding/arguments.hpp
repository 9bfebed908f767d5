// Reads the arguments that every cost source shares. Each error names its argument.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <vector>

#include <kuhn/options.hpp>
#include "array.hpp"
#include "inputs.hpp"

namespace kuhn::python {

/// `format` is `PyUnicode_FromFormat`'s.
template <class... Values>
[[noreturn]] void fail(PyObject* type, const char* format, Values... values) {
  PyErr_Format(type, format, values...);
  throw nb::python_error();
}

bool read_flag(const char* name, nb::handle value);
double read_real(const char* name, nb::handle value);
double read_cost_limit(nb::handle value);
std::int64_t read_integer(const char* name, nb::handle value, std::int64_t low, std::int64_t high);

template <class T>
T* read_address(nb::handle value) {
  return reinterpret_cast<T*>(nb::cast<std::uintptr_t>(value));
}

/// The place of `value` among `choices`.
int read_choice(const char* name, nb::handle value, std::initializer_list<const char*> choices);

/// `read_input` for at least two dimensions, with errors that name the argument.
array read_matrices(const char* name, nb::handle value, double masked_as);

struct settings {
  options given;
  threads pool{};
  bool shows_progress = false;
  /// The row and column duals of a warm start, if there is one. `given` points to them.
  std::optional<std::array<array, 2>> hint;

  /// The cost that forbids a pair, which is what a masked cost reads as.
  double forbidden() const { return given.maximize ? -HUGE_VAL : HUGE_VAL; }

  /// Raises unless the hint has the shapes that this call's own duals will have.
  void require_hint_fits(const nb::tuple& batch, std::int64_t rows, std::int64_t cols) const;
};

/// From a tuple in the order of `Settings` in _settings.py.
settings read_settings(const nb::tuple& values);

/// One size for each problem, or none. Those in a `ForeignArray` lie beside the costs and are not
/// read before the solve, so that no output's shape depends on them.
class count_argument {
 public:
  count_argument() = default;
  /// Sizes for the trailing dimensions of `batch` are repeated along the others.
  count_argument(const char* name, nb::handle value, const nb::tuple& batch, std::int64_t problems,
                 std::int64_t largest);

  /// The number of sizes in `value`.
  static std::int64_t length_of(const char* name, nb::handle value);

  explicit operator bool() const { return is_given_; }
  counts get() const;

  /// The number of sizes in `get()` if they stand for a longer batch, and otherwise 0.
  std::uint32_t period() const { return period_; }

  /// The sum of the sizes, if they can be read.
  std::optional<std::int64_t> sum() const;

 private:
  bool is_given_ = false;
  const array* foreign_ = nullptr;
  std::uint32_t period_ = 0;
  std::vector<std::int64_t> values_;
};

/// Makes `view` cycle through counts that are shorter than its batch, such as one for each image
/// of `[layers, images]`. Writing them out on a device would take a launch.
template <class Costs>
basic_view<Costs, device_memory, true> with_periods(
    const basic_view<Costs, device_memory, true>& view, const count_argument& rows,
    const count_argument& cols) {
  detail::batch_shape shape = view.shape();
  shape.row_counts.period = rows.period();
  shape.col_counts.period = cols.period();
  return {view.costs(), shape};
}

}  // namespace kuhn::python
