#include "inputs.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numpy.hpp"

namespace kuhn::python {
namespace {

/// NumPy allows no more dimensions. The bound also ends the descent into a list that holds itself.
constexpr int most_axes = 64;

nb::object from_python(const char* name) { return nb::module_::import_("kuhn._inputs").attr(name); }

/// What an input holds that NumPy's own conversion could misread.
struct hazards {
  bool may_hide_mask = false;
  bool may_hold_integers = false;

  /// `is_whole` says that `value` is the input itself, and no part of a list.
  void search(nb::handle value, int depth, bool is_whole) {
    PyObject* const object = value.ptr();
    if (PyFloat_CheckExact(object)) return;
    if (PyLong_Check(object)) {
      may_hold_integers = true;
    } else if (is_sequence(value)) {
      // Anything deeper is ragged, and NumPy refuses it.
      for (Py_ssize_t at = 0; depth > 0 && at < PySequence_Fast_GET_SIZE(object); ++at) {
        search(PySequence_Fast_GET_ITEM(object, at), depth - 1, false);
      }
    } else if (numpy::is_plain(value)) {
      may_hold_integers |= !numpy::is_floating(value);
    } else {
      // Of the objects that convert themselves, only a data frame joins columns of several types.
      may_hold_integers |= !is_whole || nb::hasattr(value, "columns");
      // A masked array is a subclass, and a container such as a deque could have masked rows.
      may_hide_mask |= numpy::rank_of(value).has_value() || !nb::hasattr(value, "ndim");
    }
  }
};

/// Whether `values` reach the doubles that skip some integers.
bool may_be_rounded(const array& values) {
  if (values.type != dtype::float64 || values.is_empty()) return false;
  // Follows the order in memory, which for a data frame is by columns.
  struct axis {
    std::int64_t size, step;
  };
  axis outer{values.rows, values.steps.row}, inner{values.cols, values.steps.col};
  if (outer.step < inner.step) std::swap(outer, inner);
  for (std::int64_t problem = 0; problem < values.count; ++problem) {
    const double* const matrix =
        static_cast<const double*>(values.data) + problem * values.steps.problem;
    for (std::int64_t line = 0; line < outer.size; ++line) {
      for (std::int64_t at = 0; at < inner.size; ++at) {
        const double value = matrix[line * outer.step + at * inner.step];
        if (skips_integers(value) && std::isfinite(value)) return true;
      }
    }
  }
  return false;
}

}  // namespace

const array* as_foreign(nb::handle value) {
  return nb::inst_check(value) && nb::isinstance<array>(value) ? nb::inst_ptr<array>(value)
                                                               : nullptr;
}

outline::outline(nb::handle value) {
  for (; is_sequence(value); value = PySequence_Fast_GET_ITEM(value.ptr(), 0)) {
    add_axis(PySequence_Fast_GET_SIZE(value.ptr()));
    if (cols == 0 || rank > most_axes) return;
  }
  if (const std::optional<int> axes = numpy::rank_of(value)) {
    for (int axis = 0; axis < *axes; ++axis) add_axis(numpy::size_of(value, axis));
  } else if (const array* foreign = as_foreign(value)) {
    rank += foreign->rank;
    rows = foreign->rows;
    cols = foreign->cols;
  } else if (!PyFloat_Check(value.ptr()) && !PyLong_Check(value.ptr())) {
    // Such as a data frame. Its sizes are checked once NumPy has read it.
    const int axes = nb::cast<int>(nb::getattr(value, "ndim", nb::int_(0)));
    for (int axis = 0; axis < axes; ++axis) add_axis(1);
  }
}

void outline::add_axis(std::int64_t size) {
  ++rank;
  rows = cols;
  cols = size;
}

void require_size(std::int64_t rows, std::int64_t cols) {
  if (std::max(rows, cols) <= detail::max_short_side) return;
  detail::validate(detail::make_shape(1, rows, cols));
}

array read_input(const char* name, nb::handle value, std::optional<double> masked_as,
                 casting rule) {
  const outline sizes(value);
  require_size(sizes.rows, sizes.cols);
  if (const array* foreign = as_foreign(value)) return *foreign;

  hazards found;
  found.search(value, std::min(sizes.rank, most_axes), true);
  if (!found.may_hide_mask) {
    std::optional<array> plain = numpy::read(value);
    if (plain) require_size(plain->rows, plain->cols);
    if (plain && !(found.may_hold_integers && may_be_rounded(*plain))) {
      return std::move(*plain);
    }
  }
  const nb::object fill = masked_as ? nb::object(nb::float_(*masked_as)) : nb::none();
  const nb::object settled = from_python("to_array")(name, value, fill, rule == casting::forced);
  array result = numpy::read(settled[0]).value();
  result.had_mask = nb::cast<bool>(settled[1]);
  return result;
}

array convert_exactly(const char* name, const array& source, dtype type) {
  array result = numpy::convert(source, type);
  if (is_integer(source.type) && may_be_rounded(result)) {
    from_python("require_all_exact")(name, source.owner);
  }
  return result;
}

void require_exact(const char* name, nb::handle value) {
  from_python("require_exact")(name, value);
}

void require_finite(const char* name, nb::handle value) {
  from_python("require_finite")(name, value);
}

bool is_refusal(const nb::python_error& error) { return error.matches(from_python("InputError")); }

}  // namespace kuhn::python
