// Passes over one whole line.

/// The smallest and second smallest value that each lane has seen.
template <class T>
struct lowest_lanes {
  vec<T> best;
  vec<T> second;

  KUHN_ISA KUHN_INLINE void add(vec<T> values) {
    second = min(max(best, values), second);
    best = min(values, best);
  }

  KUHN_ISA KUHN_INLINE two_lowest across() const {
    const T lowest = min_across(best);
    const std::uint32_t holders = equal_bits(best, splat(lowest));
    const T runner_up = min_across(best == splat(lowest) ? second : best);
    return {lowest, (holders & (holders - 1)) != 0 ? lowest : runner_up};
  }
};

/// The same, and where each lane first saw its smallest.
template <class T>
struct placed_top2 : lowest_lanes<T> {
  vec<T> place;

  KUHN_ISA KUHN_INLINE void add(vec<T> values, vec<T> here) {
    place = values < this->best ? here : place;
    lowest_lanes<T>::add(values);
  }
};

/// A sum finds NaN on ports that comparisons leave idle. Opposite infinities also sum to it.
template <class T>
KUHN_ISA KUHN_INLINE bool has_nan_lane(vec<T> sum) {
  return equal_bits(sum, sum) != (1U << lanes<T>)-1;
}

/// The two lowest costs of a line. `best` is minus infinity if the line holds NaN.
template <class Line>
KUHN_ISA KUHN_INLINE two_lowest scan_costs(const Line* line, std::int32_t cols) {
  constexpr std::int32_t step = lanes<Line>;
  lowest_lanes<Line> even{infinities<Line>(), infinities<Line>()};
  vec<Line> sum = splat(Line{0});
  std::int32_t col = 0;
  if (cols >= 2 * step) {
    lowest_lanes<Line> odd = even;
    for (; col + 2 * step <= cols; col += 2 * step) {
      const vec<Line> first = load(line + col);
      const vec<Line> second = load(line + col + step);
      even.add(first);
      odd.add(second);
      sum += first + second;
    }
    even.add(odd.best);
    even.second = min(odd.second, even.second);
  }
  KUHN_NO_UNROLL
  for (; col < cols; col += step) {
    const vec<Line> costs = load_within(line, col, cols);
    even.add(costs);
    sum += costs;
  }
  if (has_nan_lane<Line>(sum) && has_nan(line, cols)) return {-infinity, -infinity};
  return even.across();
}

/// values = line - v. Returns the two lowest.
template <class Line>
KUHN_ISA KUHN_INLINE two_lowest scan_values(const Line* line, const double* v, std::int32_t cols,
                                            double* values) {
  constexpr std::int32_t step = lanes<double>;
  lowest_lanes<double> lowest{infinities<double>(), infinities<double>()};
  std::int32_t col = 0;
  for (; col + step <= cols; col += step) {
    const doubles value = load_doubles(line + col) - load(v + col);
    store(values + col, value);
    lowest.add(value);
  }
  if (col < cols) {
    const doubles value = load_first_doubles(line + col, cols - col) - load(v + col);
    store(values + col, value);
    lowest.add(value);
  }
  return lowest.across();
}

/// One bit for each of up to 32 values that equals `target`, which is finite.
template <class T>
KUHN_ISA KUHN_INLINE std::uint32_t matches(const T* values, std::int32_t count, vec<T> target) {
  constexpr std::int32_t step = lanes<T>;
  std::uint32_t bits = 0;
  std::int32_t at = 0;
  if (count >= 32) {
    KUHN_UNROLL
    for (at = 0; at < 32; at += step) bits |= equal_bits(load(values + at), target) << at;
    return bits;
  }
  KUHN_NO_UNROLL
  for (; at + step <= count; at += step) bits |= equal_bits(load(values + at), target) << at;
  if (at < count) bits |= equal_bits(load_first(values + at, count - at), target) << at;
  return bits;
}

/// The first free column whose value is `target`, or else a held one, from a block that
/// `shuffle` picks. With no shuffle, it is `unmatched` if there is none.
template <class T>
KUHN_ISA KUHN_INLINE std::int32_t locate(const T* values, std::int32_t count, T target,
                                         const std::uint32_t* free_col_bits, bool is_unique,
                                         std::uint32_t shuffle = 0) {
  // On short lines, reading on to the end costs less than a mispredicted exit.
  const std::uint32_t stops_at = is_unique && count > 128 ? ~0U : 0;
  std::uint64_t first = ~std::uint64_t{0};
  for (std::int32_t start = 0; start < count; start += 32) {
    const std::uint32_t bits = matches(values + start, count - start, splat(target));
    const std::uint32_t wanted = bits & (is_unique ? stops_at : free_col_bits[start >> 5]);
    if (wanted != 0) return start + lowest_bit(wanted);
    first = lesser(first,
                   (std::uint64_t{start ^ shuffle} << 32 | bits) | (0 - std::uint64_t{bits == 0}));
  }
  return static_cast<std::int32_t>(first >> 32 ^ shuffle) +
         lowest_bit(static_cast<std::uint32_t>(first));
}

/// Whether each cost whose bit is set in `wanted` equals the one after it.
template <class Line>
KUHN_ISA bool equals_next(const Line* line, std::int32_t cols, const std::uint32_t* wanted) {
  std::uint32_t missed = 0;
  std::int32_t start = 0;
  for (; start + 32 < cols; start += 32) {
    std::uint32_t bits = 0;
    KUHN_UNROLL
    for (std::int32_t at = 0; at < 32; at += lanes<Line>)
      bits |= equal_bits(load(line + start + at), load(line + start + at + 1)) << at;
    missed |= wanted[start >> 5] & ~bits;
  }
  KUHN_NO_UNROLL
  for (std::int32_t col = start; col + 1 < cols; ++col)
    missed |= wanted[start >> 5] & std::uint32_t{line[col] != line[col + 1]} << (col & 31);
  return missed == 0;
}

template <class Line>
KUHN_ISA double lowest_value(const Line* line, const double* v, std::int32_t cols, double* values) {
  return scan_values(line, v, cols, values).best;
}
