#include "numpy.hpp"

#define NPY_NO_DEPRECATED_API NPY_1_22_API_VERSION
#include <numpy/arrayobject.h>

#include <algorithm>
#include <array>
#include <cstddef>

namespace kuhn::python::numpy {
namespace {

// In the order of `dtype`. NumPy has no bfloat16.
constexpr std::array<int, dtype_names.size()> type_numbers{
    NPY_BOOL,  NPY_INT8,   NPY_UINT8, NPY_INT16,  NPY_UINT16, NPY_INT32, NPY_UINT32,
    NPY_INT64, NPY_UINT64, NPY_HALF,  NPY_NOTYPE, NPY_FLOAT,  NPY_DOUBLE};

int number_of(dtype type) { return type_numbers.at(static_cast<std::size_t>(type)); }

std::optional<dtype> type_of(int number) {
  // `long` and `long long` are two types of one size.
  if (number == NPY_LONGLONG) number = NPY_INT64;
  if (number == NPY_ULONGLONG) number = NPY_UINT64;
  const auto* found = std::find(type_numbers.begin(), type_numbers.end(), number);
  if (found == type_numbers.end()) return std::nullopt;
  return static_cast<dtype>(found - type_numbers.begin());
}

PyArrayObject* as_array(nb::handle object) {
  return reinterpret_cast<PyArrayObject*>(object.ptr());
}

template <class Object>
nb::object checked(Object* fresh) {
  if (fresh == nullptr) throw nb::python_error();
  return nb::steal(reinterpret_cast<PyObject*>(fresh));
}

nb::object to_type(nb::handle source, int number, int requirements) {
  return checked(PyArray_FromAny(source.ptr(), PyArray_DescrFromType(number), 0, 0,
                                 requirements | NPY_ARRAY_ALIGNED, nullptr));
}

/// `object` is aligned, in native byte order, and of `type`.
array describe(nb::object object, dtype type) {
  array result;
  result.type = type;
  result.set_shape(PyArray_NDIM(as_array(object)),
                   [&](int axis) { return PyArray_DIM(as_array(object), axis); });
  if (result.rank > 3) {
    std::array<npy_intp, 3> sizes{result.count, result.rows, result.cols};
    PyArray_Dims merged{sizes.data(), 3};
    object = checked(PyArray_Newshape(as_array(object), &merged, NPY_CORDER));
  }
  PyArrayObject* const values = as_array(object);
  result.set_strides(PyArray_NDIM(values), [&](int axis) {
    return PyArray_STRIDE(values, axis) / PyArray_ITEMSIZE(values);
  });
  result.data = PyArray_DATA(values);
  result.owner = std::move(object);
  return result;
}

}  // namespace

void import_api() {
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
}

std::optional<array> read(nb::handle source) {
  nb::object object =
      PyArray_Check(source.ptr()) ? nb::borrow(source) : checked(PyArray_FROM_O(source.ptr()));
  const std::optional<dtype> type = type_of(PyArray_TYPE(as_array(object)));
  if (!type) return std::nullopt;
  if (!PyArray_ISBEHAVED_RO(as_array(object))) object = to_type(object, number_of(*type), 0);
  return describe(std::move(object), *type);
}

std::optional<int> rank_of(nb::handle source) {
  if (!PyArray_Check(source.ptr())) return std::nullopt;
  return PyArray_NDIM(as_array(source));
}

std::int64_t size_of(nb::handle source, int axis) { return PyArray_DIM(as_array(source), axis); }

bool is_plain(nb::handle source) {
  return PyArray_CheckExact(source.ptr()) || PyArray_IsScalar(source.ptr(), Generic);
}

bool is_floating(nb::handle source) {
  if (PyArray_CheckExact(source.ptr())) return PyArray_ISFLOAT(as_array(source));
  return PyArray_IsScalar(source.ptr(), Floating);
}

array convert(const array& source, dtype type) {
  array result = describe(
      to_type(source.owner, number_of(type), NPY_ARRAY_C_CONTIGUOUS | NPY_ARRAY_FORCECAST), type);
  result.rank = source.rank;
  result.batch = source.batch;
  return result;
}

dtype promote(dtype first, dtype second) {
  const nb::object one = checked(PyArray_DescrFromType(number_of(first)));
  const nb::object other = checked(PyArray_DescrFromType(number_of(second)));
  const auto descr = [](nb::handle type) { return reinterpret_cast<PyArray_Descr*>(type.ptr()); };
  const nb::object common = checked(PyArray_PromoteTypes(descr(one), descr(other)));
  return type_of(descr(common)->type_num).value_or(dtype::float64);
}

template <class T>
vector<T> make_vector(std::int64_t length) {
  const npy_intp size = length;
  nb::object object = checked(PyArray_SimpleNew(1, &size, sizeof(T) == 8 ? NPY_INT64 : NPY_INT32));
  auto* const data = static_cast<T*>(PyArray_DATA(as_array(object)));
  return {std::move(object), data};
}

template vector<std::int32_t> make_vector(std::int64_t);
template vector<std::int64_t> make_vector(std::int64_t);

nb::object view(nb::handle owner, void* data, dtype type, const nb::tuple& batch,
                std::optional<std::int64_t> last) {
  std::array<npy_intp, NPY_MAXDIMS> sizes;
  int rank = 0;
  for (const nb::handle size : batch) sizes.at(rank++) = nb::cast<npy_intp>(size);
  if (last) sizes.at(rank++) = *last;
  nb::object object = checked(PyArray_SimpleNewFromData(rank, sizes.data(), number_of(type), data));
  if (PyArray_SetBaseObject(as_array(object), owner.inc_ref().ptr()) < 0) throw nb::python_error();
  return object;
}

}  // namespace kuhn::python::numpy
