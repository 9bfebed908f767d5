// Output buffers that the caller owns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <kuhn/detail/support/config.hpp>
#include <kuhn/memory.hpp>
#include <kuhn/status.hpp>

namespace kuhn {

/// A raw, Thrust or `on_device` pointer to `Narrow` or to `Wide`; null if the output is not wanted.
template <class Narrow, class Wide = Narrow>
struct output_pointer {
  void* data = nullptr;
  bool is_wide = false;

  output_pointer() = default;
  KUHN_HOST_DEVICE output_pointer(std::nullptr_t) {}

  template <class Pointer, class T = detail::element_t<Pointer>>
  output_pointer(Pointer pointer) : output_pointer(detail::address_of(pointer)) {}

  template <class T>
  KUHN_HOST_DEVICE output_pointer(T* address) : is_wide(!is_like<std::remove_cv_t<T>, Narrow>) {
    static_assert(
        is_like<std::remove_cv_t<T>, Narrow> || is_like<std::remove_cv_t<T>, Wide>,
        "kuhn: wrong type for this output. Indices and counts are int32_t or int64_t, "
        "pair_valid is uint8_t or bool, duals are double, and total is double or int64_t");
    static_assert(std::is_convertible_v<decltype(address), void*>,
                  "kuhn: an output cannot point to const");
    data = address;
  }

  KUHN_HOST_DEVICE explicit operator bool() const { return data != nullptr; }

  /// Does nothing if the output is not wanted.
  template <class Value>
  KUHN_HOST_DEVICE KUHN_INLINE void store(std::int64_t at, Value value) const {
    if (data == nullptr) return;
    if (!std::is_same_v<Narrow, Wide> && is_wide) {
      static_cast<Wide*>(data)[at] = static_cast<Wide>(value);
    } else {
      static_cast<Narrow*>(data)[at] = static_cast<Narrow>(value);
    }
  }

 private:
  // Admits both spellings of a 64-bit integer, and bool for a flag.
  template <class T, class Wanted>
  static constexpr bool is_like =
      std::is_same_v<T, Wanted> ||
      (std::is_integral_v<T> && std::is_integral_v<Wanted> && sizeof(T) == sizeof(Wanted) &&
       std::is_signed_v<T> == std::is_signed_v<Wanted>);
};

using index_pointer = output_pointer<std::int32_t, std::int64_t>;

/// Set the ones that you want. They lie in the same memory as the costs, and their lengths come
/// from the view's `count()`, `rows()`, `cols()` and `slots()`.
struct outputs {
  index_pointer col_of_row{};                    ///< [count, rows]; -1 if unmatched or padding.
  index_pointer row_of_col{};                    ///< [count, cols]
  index_pointer pair_problem{};                  ///< [slots]
  index_pointer pair_row{};                      ///< [slots]; ascending in a problem; 0 if spare.
  index_pointer pair_col{};                      ///< [slots]; 0 if spare.
  output_pointer<std::uint8_t> pair_valid{};     ///< [slots]; a problem's real pairs come first.
  index_pointer pair_count{};                    ///< [count]
  output_pointer<double, std::int64_t> total{};  ///< [count]; int64 for integer costs.
  output_pointer<double> row_duals{};            ///< [count, rows]
  output_pointer<double> col_duals{};            ///< [count, cols]
  output_pointer<kuhn::status> status{};         ///< [count]
};

}  // namespace kuhn
