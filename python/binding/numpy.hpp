// Every use of NumPy's C API, which is several times quicker than the buffer protocol.
#pragma once

#include <cstdint>
#include <optional>

#include "array.hpp"

namespace kuhn::python::numpy {

void import_api();

/// Reads anything that NumPy can turn into an array, in place if it can. Gives nothing if the type
/// is not a cost's. It ignores masks and may round integers, so arguments go through `read_input`.
std::optional<array> read(nb::handle source);

/// An array's number of dimensions, or nothing if `source` is not an array.
std::optional<int> rank_of(nb::handle source);

/// The length of an axis of `source`, which is an array.
std::int64_t size_of(nb::handle source, int axis);

/// Whether `source` is a NumPy scalar, or an array that is of no subclass.
bool is_plain(nb::handle source);

/// Whether `source`, which is plain, holds floats.
bool is_floating(nb::handle source);

/// A contiguous array of `type`, which is `source`'s own memory if that already is one.
array convert(const array& source, dtype type);

/// The smallest type that holds both.
dtype promote(dtype first, dtype second);

template <class T>
struct vector {
  nb::object object;
  T* data;
};

/// For int32 and int64. The values are not set.
template <class T>
vector<T> make_vector(std::int64_t length);

/// A writable array of the shape `batch`, followed by `last` if there is one, in `owner`'s memory.
nb::object view(nb::handle owner, void* data, dtype type, const nb::tuple& batch,
                std::optional<std::int64_t> last);

}  // namespace kuhn::python::numpy
