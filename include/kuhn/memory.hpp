// Where data lives. The type says so, and that picks the back end.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

namespace kuhn {

struct host_memory {};
struct device_memory {};

/// A pointer or a cost function, marked as belonging to a CUDA device.
template <class T>
struct device_side {
  T value;
  T get() const { return value; }
};

template <class T>
device_side<T> on_device(T pointer_or_function) {
  return {pointer_or_function};
}

/// Tells what a pointer-like type points to, and where. `get()` must give its address.
template <class Pointer, class = void>
struct pointer_traits {};

template <class T>
struct pointer_traits<T*> {
  using element = std::remove_cv_t<T>;
  using memory = host_memory;
};

template <class T>
struct pointer_traits<device_side<T*>> {
  using element = std::remove_cv_t<T>;
  using memory = device_memory;
};

namespace detail {

template <class Pointer>
using element_t = typename pointer_traits<Pointer>::element;

template <class Pointer>
using memory_t = typename pointer_traits<Pointer>::memory;

template <class Pointer, class = void>
inline constexpr bool is_known_pointer = false;
template <class Pointer>
inline constexpr bool is_known_pointer<Pointer, std::void_t<element_t<Pointer>>> = true;

/// Lets a view's type be deduced from anything, so that `address_of` can explain the mistake.
template <class Pointer>
using known_pointer_t = std::conditional_t<is_known_pointer<Pointer>, Pointer, float*>;

template <class Pointer>
auto* address_of(Pointer pointer) {
  static_assert(is_known_pointer<Pointer>,
                "kuhn: a pointer is needed here. Pass a container's data() or a smart pointer's "
                "get(). For Thrust's pointers, include <kuhn/kuhn.cuh>");
  if constexpr (std::is_pointer_v<Pointer>) {
    return pointer;
  } else if constexpr (is_known_pointer<Pointer>) {
    return pointer.get();
  } else {
    return known_pointer_t<Pointer>{};
  }
}

/// A container passes its constness on to its elements, and a span does not.
template <class Container>
inline constexpr bool owns_elements =
    !std::is_same_v<decltype(std::declval<Container&>().data()),
                    decltype(std::declval<const Container&>().data())>;

}  // namespace detail

/// Scratch memory lent by the caller, in the same place as the costs. Any alignment will do.
struct workspace {
  void* data;
  std::size_t bytes;

  template <class Pointer>
  workspace(Pointer pointer, std::size_t size) : data(detail::address_of(pointer)), bytes(size) {}
  workspace(std::nullptr_t, std::size_t size) : data(nullptr), bytes(size) {}
};

}  // namespace kuhn
