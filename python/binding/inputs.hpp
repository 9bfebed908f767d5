// The door that every array and every limit comes in by. Its rule: a value is read as it was meant,
// or the call is refused. Ordinary inputs are read here, and kuhn/_inputs.py settles the rest.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include "array.hpp"

namespace kuhn::python {

/// The array that `value` describes, if it is a `ForeignArray`: another framework's.
const array* as_foreign(nb::handle value);

inline bool is_sequence(nb::handle value) {
  return PyList_Check(value.ptr()) || PyTuple_Check(value.ptr());
}

/// An input's dimensions, found without converting it. Nested lists are judged by their first
/// entry.
struct outline {
  int rank = 0;
  std::int64_t rows = 1;
  std::int64_t cols = 1;

  explicit outline(nb::handle value);

 private:
  void add_axis(std::int64_t size);
};

/// Raises if the solvers take no problem of this size. Call it before any copy, which could
/// otherwise run out of memory first.
void require_size(std::int64_t rows, std::int64_t cols);

/// Whether a NumPy array of objects, text or long doubles is converted, as lap does, or refused.
enum class casting : std::uint8_t { safe, forced };

/// Reads a `ForeignArray`, or anything that NumPy converts, in place if it can. Masked entries read
/// as `masked_as`, and are refused if there is none.
array read_input(const char* name, nb::handle value, std::optional<double> masked_as,
                 casting rule = casting::safe);

/// `numpy::convert`, but it raises rather than round an integer.
array convert_exactly(const char* name, const array& source, dtype type);

/// Whether the doubles near `value` lie more than 1 apart.
inline bool skips_integers(double value) { return std::fabs(value) >= 0x1p53; }

/// Raises if `value` is an integer that a double would round.
void require_exact(const char* name, nb::handle value);

/// Raises if `value` holds NaN or an infinity outside its mask.
void require_finite(const char* name, nb::handle value);

/// Whether the door raised `error` itself, so that it already names the argument and the cause.
bool is_refusal(const nb::python_error& error);

}  // namespace kuhn::python
