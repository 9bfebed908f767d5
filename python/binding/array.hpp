// An array of any framework, reduced to what a view needs.
#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include <kuhn/half.hpp>
#include <kuhn/views.hpp>

namespace kuhn::python {

namespace nb = nanobind;

enum class dtype : std::uint8_t {
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
};

/// In the order of `dtype`. Python refers to a type by its place here.
inline constexpr std::array dtype_names{"bool",     "int8",    "uint8",  "int16",  "uint16",
                                        "int32",    "uint32",  "int64",  "uint64", "float16",
                                        "bfloat16", "float32", "float64"};

constexpr bool is_integer(dtype type) { return type < dtype::float16; }

/// `[batch..., rows, cols]`, with the batch dimensions merged into one. A vector is one row.
struct array {
  nb::object owner;  ///< Keeps the memory alive.
  const void* data = nullptr;
  dtype type = dtype::float64;
  int rank = 0;
  nb::tuple batch;
  std::int64_t count = 1;
  std::int64_t rows = 1;
  std::int64_t cols = 1;
  strides steps{0, 0, 0};
  bool had_mask = false;  ///< Some entries were masked, and have been filled in.

  std::int64_t size() const { return count * rows * cols; }
  bool is_empty() const { return count == 0 || rows == 0 || cols == 0; }

  /// Sets every size from `size_of(axis)`.
  template <class SizeOf>
  void set_shape(int axes, const SizeOf& size_of) {
    rank = axes;
    if (rank >= 1) cols = size_of(rank - 1);
    if (rank >= 2) rows = size_of(rank - 2);
    if (rank <= 2) return;
    nb::list sizes;
    for (int axis = 0; axis < rank - 2; ++axis) {
      sizes.append(size_of(axis));
      count *= size_of(axis);
    }
    batch = nb::tuple(sizes);
  }

  /// Sets the strides from `stride_of(axis)`, for the at most three axes left after merging.
  template <class StrideOf>
  void set_strides(int axes, const StrideOf& stride_of) {
    if (axes >= 1) steps.col = stride_of(axes - 1);
    if (axes >= 2) steps.row = stride_of(axes - 2);
    if (axes >= 3) steps.problem = stride_of(axes - 3);
  }

  /// Views are built as the device's, which allows every kind of counts. The back end that is
  /// handed one decides where its memory is.
  template <class T>
  batch_view<T, device_memory> as_batch() const {
    return {on_device(static_cast<const T*>(data)), count, rows, cols, steps};
  }

  template <class T>
  matrix_view<T, device_memory> as_matrix() const {
    return {on_device(static_cast<const T*>(data)), rows, cols, steps};
  }
};

/// Calls `visitor` with a value of the C++ type that `type` names.
template <class Visitor>
auto visit(dtype type, const Visitor& visitor) {
  switch (type) {
    case dtype::boolean:
    case dtype::uint8:
      return visitor(std::uint8_t{});
    case dtype::int8:
      return visitor(std::int8_t{});
    case dtype::int16:
      return visitor(std::int16_t{});
    case dtype::uint16:
      return visitor(std::uint16_t{});
    case dtype::int32:
      return visitor(std::int32_t{});
    case dtype::uint32:
      return visitor(std::uint32_t{});
    case dtype::int64:
      return visitor(std::int64_t{});
    case dtype::uint64:
      return visitor(std::uint64_t{});
    case dtype::float16:
      return visitor(half{});
    case dtype::bfloat16:
      return visitor(bfloat16{});
    case dtype::float32:
      return visitor(float{});
    case dtype::float64:
      break;
  }
  return visitor(double{});
}

inline std::size_t width_of(dtype type) {
  return visit(type, [](auto value) { return sizeof value; });
}

}  // namespace kuhn::python
