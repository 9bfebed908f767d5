// Distances from one point to many, as distance_matrix defines them.

template <std::int32_t Vectors, class Line>
KUHN_ISA KUHN_INLINE void distances_to_block(const Line* point, const Line* axes,
                                             std::int64_t axis_stride, std::int32_t dimensions,
                                             bool is_squared, Line* distances) {
  vec<Line> sums[Vectors] = {};
  for (std::int32_t axis = 0; axis < dimensions; ++axis) {
    const vec<Line> own = splat(point[axis]);
    KUHN_UNROLL
    for (std::int32_t at = 0; at < Vectors; ++at) {
      const vec<Line> step = own - load(axes + axis * axis_stride + at * lanes<Line>);
      sums[at] = multiply_add(step, step, sums[at]);
    }
  }
  KUHN_UNROLL
  for (std::int32_t at = 0; at < Vectors; ++at) {
    store(distances + at * lanes<Line>, is_squared ? sums[at] : square_root(sums[at]));
  }
}

/// `axes` holds the many points one axis after another, and may be read a block past `count`.
template <class Line>
KUHN_ISA void distances_to(const Line* point, const Line* axes, std::int64_t axis_stride,
                           std::int32_t dimensions, bool is_squared, std::int32_t count,
                           Line* distances) {
  constexpr std::int32_t vectors = 4;
  constexpr std::int32_t block = vectors * lanes<Line>;
  std::int32_t at = 0;
  for (; at + block <= count; at += block) {
    distances_to_block<vectors>(point, axes + at, axis_stride, dimensions, is_squared,
                                distances + at);
  }
  if (at == count) return;
  Line rest[block];
  distances_to_block<vectors>(point, axes + at, axis_stride, dimensions, is_squared, rest);
  std::memcpy(distances + at, rest, (count - at) * sizeof(Line));
}
