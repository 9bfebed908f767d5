// Every use of NumPy's C API, which is several times quicker than the buffer protocol.
#pragma once

#include <cstdint>
#include <optional>

#include "array.hpp"

namespace kuhn::python::numpy {

void import_api();

/// What to do with a type that is not a cost: object, complex, long double, text.
enum class casting : std::uint8_t { safe, forced };

/// Reads anything that NumPy can turn into an array, in place if it can. A type that is not a cost
/// is converted to float64.
array read(nb::handle source, casting rule = casting::safe);

/// An array's number of dimensions, or nothing if `source` is not an array.
std::optional<int> rank_of(nb::handle source);

/// Whether `source` is a masked array that hides some entry. `read` ignores the mask.
bool hides_entries(nb::handle source);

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
