// What every instruction set builds from its own few operations.

template <class T>
using vec = decltype(splat(T{}));

template <class T>
inline constexpr std::int32_t lanes = sizeof(vec<T>) / sizeof(T[1]);

template <class T>
KUHN_ISA KUHN_INLINE vec<T> load(const T* from) {
  vec<T> values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

template <class T>
KUHN_ISA KUHN_INLINE void store(T* to, vec<T> values) {
  std::memcpy(to, &values, sizeof values);
}

template <class T>
KUHN_ISA KUHN_INLINE vec<T> infinities() {
  return splat(static_cast<T>(infinity));
}

KUHN_ISA KUHN_INLINE doubles load_doubles(const double* from) { return load(from); }
KUHN_ISA KUHN_INLINE doubles load_doubles(const float* from) { return load_widened(from); }

KUHN_ISA KUHN_INLINE doubles load_first_doubles(const double* from, std::int32_t count) {
  return load_first(from, count);
}
KUHN_ISA KUHN_INLINE doubles load_first_doubles(const float* from, std::int32_t count) {
  return widen_lowest(load_first(from, count));
}

/// The vector from `values[at]` on. Lanes from `values[count]` on are infinite, and not read.
template <class T>
KUHN_ISA KUHN_INLINE vec<T> load_within(const T* values, std::int32_t at, std::int32_t count) {
  return at + lanes<T> <= count ? load(values + at) : load_first(values + at, count - at);
}
template <class T>
KUHN_ISA KUHN_INLINE doubles load_doubles_within(const T* values, std::int32_t at,
                                                 std::int32_t count) {
  return at + lanes<double> <= count ? load_doubles(values + at)
                                     : load_first_doubles(values + at, count - at);
}
