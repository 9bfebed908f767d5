// Stored costs whose element type is a run-time tag, so that many types share one kernel.
#pragma once

#include <cstdint>
#include <type_traits>

#include <kuhn/detail/gpu/group/warp.cuh>
#include <kuhn/detail/sources/stored/costs.hpp>

namespace kuhn::detail::gpu {

/// A tag is a position in the list. The first type is the one that lines are held in.
template <class First, class... Rest>
struct element_types {
  template <class T>
  static constexpr std::int32_t tag_of() {
    if constexpr (std::is_same_v<T, First>) {
      return 0;
    } else {
      return 1 + element_types<Rest...>::template tag_of<T>();
    }
  }

  /// Calls `visit` with `data` as a pointer to the type that `tag` names.
  template <class Visitor>
  KUHN_DEVICE static void with_pointer(std::int32_t tag, const void* data, Visitor visit) {
    if constexpr (sizeof...(Rest) > 0) {
      if (tag != 0) return element_types<Rest...>::with_pointer(tag - 1, data, visit);
    }
    visit(static_cast<const First*>(data));
  }
};

/// The elements that a kernel for `Value` can read.
template <class Value>
struct elements_of : element_types<double> {};
template <>
struct elements_of<float> : element_types<float, half, bfloat16> {};
template <>
struct elements_of<std::uint64_t> : element_types<double, std::uint64_t> {};
template <>
struct elements_of<std::int64_t>
    : element_types<double, std::int32_t, std::int64_t, std::uint32_t, std::int16_t, std::uint16_t,
                    std::int8_t, std::uint8_t> {};

/// The one spelling of `T` that the lists above use.
template <class T>
constexpr auto listed_element() {
  if constexpr (is_half<T>) {
    return half{};
  } else if constexpr (is_bfloat16<T>) {
    return bfloat16{};
  } else if constexpr (std::is_integral_v<T>) {
    using with_sign =
        std::conditional_t<sizeof(T) <= 2,
                           std::conditional_t<sizeof(T) == 1, std::int8_t, std::int16_t>,
                           std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>>;
    return std::conditional_t<std::is_signed_v<T>, with_sign, std::make_unsigned_t<with_sign>>{};
  } else {
    return T{};
  }
}

/// float, double, int64 or uint64: whichever holds every `T`.
template <class T>
using kernel_value_t = std::conditional_t<
    std::is_integral_v<T>,
    std::conditional_t<is_wide_integer<T> && std::is_unsigned_v<T>, std::uint64_t, std::int64_t>,
    line_t<T>>;

template <class Value>
struct tagged_matrix {
  using value_type = Value;
  stored_matrix<unsigned char> bytes;
  std::int32_t tag;

  KUHN_DEVICE Value operator()(std::int32_t row, std::int32_t col) const {
    Value cost{};
    const void* const address = bytes.data + (row * bytes.row_stride + col * bytes.col_stride);
    elements_of<Value>::with_pointer(tag, address, [&](const auto* typed) {
      const auto element = *typed;
      if constexpr (std::is_integral_v<Value>) {
        cost = static_cast<Value>(element);  // NOLINT(bugprone-signed-char-misuse): a number
      } else {
        cost = widen(element);
      }
    });
    return cost;
  }
};

template <class Value>
struct tagged_costs {
  using value_type = Value;
  stored_costs<unsigned char> bytes;
  std::int32_t tag;

  KUHN_DEVICE tagged_matrix<Value> matrix(const extent& place) const {
    return {bytes.matrix(place), tag};
  }
};

template <class Source>
inline constexpr bool is_tagged = false;
template <class Value>
inline constexpr bool is_tagged<tagged_matrix<Value>> = true;
template <class Value>
inline constexpr bool is_tagged<tagged_costs<Value>> = true;

/// Wraps around rather than overflows: the stride of a side of one may be anything.
template <class T>
constexpr std::int64_t stride_in_bytes(std::int64_t stride) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(stride) * sizeof(T));
}

template <class T>
stored_matrix<unsigned char> in_bytes(const stored_matrix<T>& matrix) {
  return {reinterpret_cast<const unsigned char*>(matrix.data),
          stride_in_bytes<T>(matrix.row_stride), stride_in_bytes<T>(matrix.col_stride)};
}

/// What a kernel is given for a view's costs. Separate matrices travel in the batch descriptor.
template <class Costs>
Costs for_kernel(const Costs& costs) {
  return costs;
}

template <class T>
tagged_costs<kernel_value_t<T>> for_kernel(const stored_costs<T>& costs) {
  return {{in_bytes(costs.first), stride_in_bytes<T>(costs.problem_stride), costs.is_joined},
          elements_of<kernel_value_t<T>>::template tag_of<decltype(listed_element<T>())>()};
}

}  // namespace kuhn::detail::gpu
