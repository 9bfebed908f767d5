#include "arguments.hpp"

#include <cmath>
#include <numeric>

#include "numpy.hpp"

namespace kuhn::python {
namespace {

/// Replaces the pending error, unless it is an interrupt or the like.
[[noreturn]] void refuse_type(const char* name, const char* wanted, nb::handle value) {
  nb::python_error cause;
  if (!cause.matches(PyExc_TypeError) && !cause.matches(PyExc_ValueError)) throw std::move(cause);
  nb::raise_from(cause, PyExc_TypeError, "%s must be %s, not %s", name, wanted,
                 nb::inst_name(value).c_str());
}

array read_array(const char* name, nb::handle value, std::optional<double> masked_as = {}) {
  try {
    return read_input(name, value, masked_as);
  } catch (nb::python_error& cause) {
    if (!cause.matches(PyExc_TypeError) && !cause.matches(PyExc_ValueError)) throw;
    if (is_refusal(cause)) throw;
    if (nb::hasattr(value, "toarray")) {
      fail(PyExc_TypeError, "%s must be a dense array, not %s", name, nb::inst_name(value).c_str());
    }
    nb::raise_from(cause, cause.matches(PyExc_TypeError) ? PyExc_TypeError : PyExc_ValueError,
                   "%s is not an array of real numbers: %S", name, cause.value().ptr());
  }
}

bool is_small_integer(nb::handle value) {
  std::int64_t integer = 0;
  return nb::try_cast(value, integer) && !skips_integers(static_cast<double>(integer));
}

nb::tuple shape_of(const array& values) {
  nb::list sizes(values.batch);
  if (values.rank >= 2) sizes.append(values.rows);
  if (values.rank >= 1) sizes.append(values.cols);
  return nb::tuple(sizes);
}

bool ends_with(const nb::tuple& whole, const nb::tuple& end) {
  return end.size() <= whole.size() &&
         end.equal(nb::handle(whole)[nb::slice(whole.size() - end.size(), whole.size())]);
}

/// Contiguous float64, as a `ForeignArray` must already be.
array read_duals(nb::handle value) {
  array duals = read_array("warm_start", value);
  if (as_foreign(value) != nullptr) return duals;
  array converted = numpy::convert(duals, dtype::float64);
  duals.data = converted.data;
  duals.owner = std::move(converted.owner);
  return duals;
}

}  // namespace

bool read_flag(const char* name, nb::handle value) {
  const int truth = PyObject_IsTrue(value.ptr());
  if (truth < 0) refuse_type(name, "a bool", value);
  return truth != 0;
}

double read_real(const char* name, nb::handle value) {
  const double number = PyFloat_AsDouble(value.ptr());
  if (number == -1 && PyErr_Occurred() != nullptr) refuse_type(name, "a real number", value);
  if (std::isnan(number)) fail(PyExc_ValueError, "%s is NaN", name);
  return number;
}

double read_cost_limit(nb::handle value) {
  // First, since an integer can be too large for any double.
  if (PyIndex_Check(value.ptr()) && !is_small_integer(value)) require_exact("cost_limit", value);
  return read_real("cost_limit", value);
}

std::int64_t read_integer(const char* name, nb::handle value, std::int64_t low, std::int64_t high) {
  const Py_ssize_t number = PyNumber_AsSsize_t(value.ptr(), nullptr);
  if (number == -1 && PyErr_Occurred() != nullptr) refuse_type(name, "an integer", value);
  if (number < low || number > high) {
    fail(PyExc_ValueError, "%s is %S, but must be from %zd to %zd", name, value.ptr(), low, high);
  }
  return number;
}

int read_choice(const char* name, nb::handle value, std::initializer_list<const char*> choices) {
  if (PyUnicode_Check(value.ptr())) {
    for (const auto& choice : choices) {
      if (PyUnicode_CompareWithASCIIString(value.ptr(), choice) == 0) {
        return static_cast<int>(&choice - choices.begin());
      }
    }
  }
  nb::list listed;
  for (const char* choice : choices) listed.append(choice);
  fail(PyExc_ValueError, "%s is %R, but must be one of %R", name, value.ptr(), listed.ptr());
}

array read_matrices(const char* name, nb::handle value, double masked_as) {
  array result = read_array(name, value, masked_as);
  if (result.rank < 2) {
    fail(PyExc_ValueError, "%s must have at least 2 dimensions, but has %d", name, result.rank);
  }
  return result;
}

settings read_settings(const nb::tuple& values) {
  // The places of the fields of `Settings`.
  enum : std::size_t {
    maximize,
    cost_limit,
    partial,
    nan_is_forbidden,
    offset_pair_cols,
    method_name,
    thread_count,
    progress,
    row_duals,
    col_duals
  };
  const auto at = [&](std::size_t place) -> nb::handle { return values[place]; };
  settings result;
  options& given = result.given;
  given.maximize = read_flag("maximize", at(maximize));
  if (!at(cost_limit).is_none()) given.cost_limit = read_cost_limit(at(cost_limit));
  given.partial = read_flag("partial", at(partial));
  given.nan_is_forbidden = read_flag("nan_is_forbidden", at(nan_is_forbidden));
  given.offset_pair_cols = read_flag("offset_pair_cols", at(offset_pair_cols));
  given.method = static_cast<method>(
      read_choice("method", at(method_name), {"automatic", "shortest_paths", "auction"}));
  result.pool = threads(static_cast<int>(read_integer("threads", at(thread_count), 1, 4096)));
  result.shows_progress = read_flag("progress", at(progress));
  if (values.size() > row_duals && !at(row_duals).is_none()) {
    const auto& [rows, cols] =
        result.hint.emplace(std::array{read_duals(at(row_duals)), read_duals(at(col_duals))});
    if (!rows.is_empty() && !cols.is_empty()) {
      given.warm_start = {static_cast<const double*>(rows.data),
                          static_cast<const double*>(cols.data)};
    }
  }
  return result;
}

void settings::require_hint_fits(const nb::tuple& batch, std::int64_t rows,
                                 std::int64_t cols) const {
  if (!hint) return;
  const auto require_shape = [&](const char* side, const array& duals, std::int64_t size) {
    const nb::object wanted = batch + nb::make_tuple(size);
    if (shape_of(duals).equal(wanted)) return;
    fail(PyExc_ValueError, "warm_start's %s duals have the shape %R, but this call needs %R", side,
         shape_of(duals).ptr(), wanted.ptr());
  };
  require_shape("row", (*hint)[0], rows);
  require_shape("column", (*hint)[1], cols);
}

count_argument::count_argument(const char* name, nb::handle value, const nb::tuple& batch,
                               std::int64_t problems, std::int64_t largest)
    : is_given_(!value.is_none()) {
  if (!is_given_) return;
  const array sizes = read_array(name, value);
  foreign_ = as_foreign(value);
  if (!is_integer(sizes.type) && !sizes.is_empty()) {
    fail(PyExc_TypeError, "%s must hold integers", name);
  }
  const std::int64_t length = sizes.size();
  const bool is_flat = sizes.rank == 1 && length == problems;
  if (!is_flat && !ends_with(batch, shape_of(sizes))) {
    fail(PyExc_ValueError, "%s has the shape %R, but the batch has the shape %R", name,
         shape_of(sizes).ptr(), batch.ptr());
  }
  if (foreign_ != nullptr) {
    if (length < problems) period_ = static_cast<std::uint32_t>(length);
    return;
  }

  const array wide = numpy::convert(sizes, dtype::int64);
  const auto* const given = static_cast<const std::int64_t*>(wide.data);
  values_.reserve(problems);
  for (std::int64_t index = 0; index < problems; ++index) {
    const std::int64_t size = given[index % length];
    if (size < 0 || size > largest) {
      fail(PyExc_ValueError, "%s[%zd] is %zd, but must be from 0 to %zd", name, index, size,
           largest);
    }
    values_.push_back(size);
  }
}

std::int64_t count_argument::length_of(const char* name, nb::handle value) {
  return read_array(name, value).size();
}

counts count_argument::get() const {
  if (foreign_ == nullptr) return values_;
  if (foreign_->type == dtype::int32) {
    return on_device(static_cast<const std::int32_t*>(foreign_->data));
  }
  return on_device(static_cast<const std::int64_t*>(foreign_->data));
}

std::optional<std::int64_t> count_argument::sum() const {
  if (foreign_ != nullptr) return std::nullopt;
  return std::accumulate(values_.begin(), values_.end(), std::int64_t{0});
}

}  // namespace kuhn::python
