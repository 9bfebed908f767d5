// A model's arrays. Their element type is a run-time tag, since mixed precision gives each array a
// type of its own, and all of them should share one solver.
#pragma once

#include <cstdint>
#include <type_traits>

#include <kuhn/detail/sources/stored/costs.hpp>

namespace kuhn::detail {

enum class float_format : std::uint8_t { single, half, bfloat16 };

template <class T>
constexpr float_format format_of() {
  static_assert(std::is_same_v<T, float> || is_half<T> || is_bfloat16<T>,
                "kuhn: logits and boxes must be float, half or bfloat16");
  if (std::is_same_v<T, float>) return float_format::single;
  return is_half<T> ? float_format::half : float_format::bfloat16;
}

struct float_matrix {
  const void* data;
  std::int64_t row_stride;
  std::int64_t col_stride;
  float_format format;

  template <class T>
  KUHN_HOST_DEVICE KUHN_INLINE stored_matrix<T> as() const {
    return {static_cast<const T*>(data), row_stride, col_stride};
  }

  /// Calls `visitor` with this as the `stored_matrix` that it is.
  KUHN_EITHER_SIDE
  template <class Visitor>
  KUHN_HOST_DEVICE KUHN_INLINE void visit(const Visitor& visitor) const {
    if (format == float_format::single) {
      visitor(as<float>());
    } else if (format == float_format::half) {
      visitor(as<half>());
    } else {
      visitor(as<bfloat16>());
    }
  }

  /// Asks for all the values before it waits for the first.
  template <int Count>
  KUHN_HOST_DEVICE KUHN_INLINE void load(std::int32_t row, const std::int32_t (&cols)[Count],
                                         float (&values)[Count]) const {
    visit([&](const auto& typed) {
      for (int at = 0; at < Count; ++at) values[at] = widen(typed(row, cols[at]));
    });
  }

  KUHN_HOST_DEVICE KUHN_INLINE float operator()(std::int32_t row, std::int32_t col) const {
    float value[1];
    load(row, {col}, value);
    return value[0];
  }
};

/// How `[count, rows, cols]` lies in memory, wherever it starts.
struct float_layout {
  std::int64_t matrix_stride;
  std::int64_t row_stride;
  std::int64_t col_stride;
  float_format format;

  template <class T>
  static float_layout of(const stored_costs<T>& array) {
    require(array.separate == nullptr && !array.is_joined, "logits and boxes must be plain arrays");
    return {array.problem_stride, array.first.row_stride, array.first.col_stride, format_of<T>()};
  }

  bool operator==(const float_layout& other) const {
    return matrix_stride == other.matrix_stride && row_stride == other.row_stride &&
           col_stride == other.col_stride && format == other.format;
  }

  /// Matrix `index`, from `first_row` on.
  KUHN_HOST_DEVICE float_matrix matrix(const void* start, std::int64_t index,
                                       std::int64_t first_row) const {
    const std::int64_t bytes = format == float_format::single ? 4 : 2;
    const std::int64_t offset = index * matrix_stride + first_row * row_stride;
    return {static_cast<const char*>(start) + offset * bytes, row_stride, col_stride, format};
  }
};

}  // namespace kuhn::detail
