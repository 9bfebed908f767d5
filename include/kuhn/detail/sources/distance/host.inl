// Distances from a few points to many, as distance_matrix defines them.

/// From `Points` points to `Panels` panels, of which only the first `count` distances are wanted.
template <std::int32_t Points, std::int32_t Panels, class Line>
KUHN_ISA KUHN_INLINE void distance_block(const arranged_points<Line>& cloud,
                                         std::int32_t first_point, std::int32_t first_col,
                                         std::int32_t count, Line* distances, std::int64_t stride) {
  constexpr std::int32_t step = lanes<Line>;
  constexpr std::int32_t width = Panels * panel_width;
  const std::int64_t dimensions = cloud.dimensions;
  const Line* const points = cloud.points + first_point * dimensions;
  const Line* const panels = cloud.panels + first_col * dimensions;
  vec<Line> sums[Points][width / step] = {};
  for (std::int64_t axis = 0; axis < dimensions; ++axis) {
    KUHN_UNROLL
    for (std::int32_t at = 0; at < width; at += step) {
      const vec<Line> others =
          load(panels + (at / panel_width * dimensions + axis) * panel_width + at % panel_width);
      KUHN_UNROLL
      for (std::int32_t point = 0; point < Points; ++point) {
        const vec<Line> gap = splat(points[point * dimensions + axis]) - others;
        sums[point][at / step] = multiply_add(gap, gap, sums[point][at / step]);
      }
    }
  }
  KUHN_UNROLL
  for (std::int32_t point = 0; point < Points; ++point) {
    Line spare[width];
    Line* const line = distances + point * stride + first_col;
    Line* const target = count >= width ? line : spare;
    KUHN_UNROLL
    for (std::int32_t at = 0; at < width; at += step) {
      store(target + at,
            cloud.is_squared ? sums[point][at / step] : square_root(sums[point][at / step]));
    }
    if (count < width) std::memcpy(line, spare, count * sizeof(Line));
  }
}

/// Writes a line of `cols` distances for each of `count` points.
template <class Line>
KUHN_ISA void distance_lines(arranged_points<Line> cloud, std::int32_t first, std::int32_t count,
                             std::int32_t cols, Line* distances, std::int64_t stride) {
  // With many dimensions, loading a panel is the cost, so a group of points shares each load.
  constexpr std::int32_t group = 16 / sizeof(Line);
  const std::int32_t grouped = cloud.dimensions >= 8 ? count - count % group : 0;
  for (std::int32_t col = 0; col < cols && grouped > 0; col += panel_width) {
    for (std::int32_t at = 0; at < grouped; at += group) {
      distance_block<group, 1>(cloud, first + at, col, cols - col, distances + at * stride, stride);
    }
  }
  for (std::int32_t at = grouped; at < count; ++at) {
    for (std::int32_t col = 0; col < cols; col += 2 * panel_width) {
      distance_block<1, 2>(cloud, first + at, col, cols - col, distances + at * stride, stride);
    }
  }
}

/// Turns the squared distances from one centred point of the short side into `frame::cost`.
template <class T>
KUHN_ISA void finish_far_line(const distance_matrix<T>& matrix, bool is_transposed,
                              std::int32_t point, line_t<T>* line) {
  using Line = line_t<T>;
  const centred_cloud<T>& few = matrix.local->sides[is_transposed ? 1 : 0];
  const centred_cloud<T>& many = matrix.local->sides[is_transposed ? 0 : 1];
  const std::int32_t count = many.count;
  for (std::int32_t at = 0; at < count; at += lanes<Line>) {
    vec<Line> costs = load_within(line, at, count);
    if (!matrix.is_squared) {
      const vec<Line> depth = splat(few.depths[point]) + load_within(many.depths, at, count);
      const vec<Line> along = splat(matrix.local->separation) + depth;
      const vec<Line> across_squared = multiply_add(splat(Line{0}) - depth, depth, costs);
      const vec<Line> distance = square_root(multiply_add(along, along, across_squared));
      costs = across_squared / min(distance + along, splat(largest_finite<Line>));
    }
    costs =
        costs + (splat(few.clamped_offsets[point]) + load_within(many.clamped_offsets, at, count));
    if (at + lanes<Line> <= count) {
      store(line + at, costs);
    } else {
      std::memcpy(line + at, &costs, static_cast<std::uint32_t>(count - at) * sizeof(Line));
    }
  }
}

/// One pair's, with the processor's own fused operation inlined.
template <class T>
KUHN_ISA KUHN_FLATTEN line_t<T> one_distance(const distance_matrix<T>& matrix, std::int32_t row,
                                             std::int32_t col) {
  return matrix(row, col);
}
