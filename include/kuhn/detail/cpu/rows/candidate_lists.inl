// Building and reading one row's candidate list.

/// One bit for each of 32 values that is below `threshold`.
template <class T>
KUHN_ISA KUHN_INLINE std::uint32_t bits_below(const T* values, T threshold) {
  std::uint32_t bits = 0;
  KUHN_UNROLL
  for (std::int32_t at = 0; at < 32; at += lanes<T>) {
    bits |= less_bits(load(values + at), splat(threshold)) << at;
  }
  return bits;
}

/// The largest of 32 values that has at most `most` below it.
template <class T>
KUHN_ISA KUHN_NOINLINE T threshold_among(const T* values, std::int32_t most) {
  constexpr std::int32_t step = lanes<T>;
  // Integer lanes as wide as T's. A true comparison is -1 in a vector, and 1 in a scalar.
  using counts = decltype((vec<T>{} < vec<T>{}) + 0);
  vec<T> negated = infinities<T>();
  KUHN_NO_UNROLL
  for (std::int32_t at = 0; at < 32; at += step) {
    const vec<T> own = load(values + at);
    counts below[2] = {};
    KUHN_NO_UNROLL
    for (const T* others = values; others < values + 32; others += 8) {
      KUHN_UNROLL
      for (std::int32_t other = 0; other < 8; ++other)
        below[other % 2] += splat(others[other]) < own;
    }
    const counts rank = step == 1 ? below[0] + below[1] : -(below[0] + below[1]);
    negated = min(rank <= most ? -own : infinities<T>(), negated);
  }
  return -min_across(negated);
}

template <class Value, class Line>
KUHN_ISA KUHN_INLINE vec<Value> load_as(const Line* from) {
  if constexpr (std::is_same_v<Value, double>) {
    return load_doubles(from);
  } else {
    return load(from);
  }
}

/// values = line - v, padded with infinity; `minima` gets the lowest of each of 32 groups. Returns
/// false if the line may hold NaN. `next` is a line worth fetching meanwhile.
template <class Line, class Value>
KUHN_ISA KUHN_INLINE bool take_values(const Line* line, const Line* next, const Value* v,
                                      std::int32_t cols, Value* values, Value* minima) {
  constexpr std::int32_t step = lanes<Value>;
  vec<Value> lowest[32 / step];
  vec<Value> sum = splat(Value{0});
  KUHN_UNROLL
  for (std::int32_t at = 0; at < 32 / step; ++at) lowest[at] = infinities<Value>();
  std::int32_t start = 0;
  for (; start + 32 <= cols; start += 32) {
    vec<Value> block_sum = splat(-Value{0});
    KUHN_UNROLL
    for (std::int32_t at = 0; at < 32; at += 64 / sizeof(Line)) prefetch(next + start + at);
    // Some blocks swap halves, or a grid's neighbours, 32 or 64 apart, would all share a group.
    const auto swap =
        static_cast<std::int32_t>(static_cast<std::uint32_t>(start >> 5) * golden_step >> 31 << 4);
    const std::int32_t halves[] = {start + swap, start + 16 - swap};
    KUHN_UNROLL
    for (std::int32_t at = 0; at < 32; at += step) {
      const std::int32_t col = halves[at / 16] + at % 16;
      const vec<Value> value = load_as<Value>(line + col) - load(v + col);
      store(values + col, value);
      lowest[at / step] = min(value, lowest[at / step]);
      block_sum += value;
    }
    sum += block_sum;
  }
  KUHN_UNROLL
  for (std::int32_t at = 0; at < 32; at += step) store(minima + at, lowest[at / step]);
  if (start == cols) return !has_nan_lane<Value>(sum);

  for (std::int32_t at = 0; at < 32; at += step) store(values + start + at, infinities<Value>());
  KUHN_NO_UNROLL
  for (std::int32_t col = start; col < cols; ++col) values[col] = line[col] - v[col];
  for (std::int32_t at = 0; at < 32; at += step) {
    const vec<Value> value = load(values + start + at);
    store(minima + at, min(value, load(minima + at)));
    sum += value;
  }
  return !has_nan_lane<Value>(sum);
}

/// Lists the columns whose values are below `threshold`. No branch depends on where they are.
template <class Value>
KUHN_ISA KUHN_NOINLINE std::int32_t collect_below(const Value* values, std::int32_t cols,
                                                  Value threshold, std::uint64_t* words,
                                                  std::int32_t* found) {
  std::int32_t pending = 0;
  for (std::int32_t start = 0; start < cols; start += 32) {
    const std::uint32_t bits = bits_below(values + start, threshold);
    words[pending] = static_cast<std::uint64_t>(start) << 32 | bits;
    pending += bits != 0 ? 1 : 0;
  }
  std::int32_t count = 0;
  while (pending > 0) {
    std::int32_t kept = 0;
    for (std::int32_t at = 0; at < pending; ++at) {
      const std::uint64_t word = words[at];
      found[count++] =
          static_cast<std::int32_t>(word >> 32) + lowest_bit(static_cast<std::uint32_t>(word));
      words[kept] = word & (word - 1);
      kept += static_cast<std::uint32_t>(word & (word - 1)) != 0 ? 1 : 0;
    }
    pending = kept;
  }
  return count;
}

/// Fills `list` with about the cheapest columns at the prices `v`, and returns a value that no
/// other column is below, as `Value` rounds it: minus infinity if a cost is invalid. Values from
/// `cutoff` up need not be listed.
template <class Line, class Value>
KUHN_ISA Value select(const Line* line, const Line* next, const Value* v, std::int32_t cols,
                      Value cutoff, std::int32_t first_tie, const selection_scratch& scratch,
                      candidate_list<Line>& list) {
  auto* const values = reinterpret_cast<Value*>(scratch.values);
  std::int32_t* const found = scratch.cols;
  constexpr auto unlisted = static_cast<Value>(infinity);
  alignas(64) Value minima[32];
  for (std::int32_t at = 0; at < candidate_list_length; ++at) {
    list.cols[at] = 0;
    list.costs[at] = static_cast<Line>(infinity);
  }
  const bool is_clean = take_values(line, next, v, cols, values, minima);
  if (matches(minima, 32, splat(-unlisted)) != 0 || (!is_clean && has_nan(line, cols))) {
    return -unlisted;
  }

  // Below the kth lowest of the minima lie those k values, and by chance a few more.
  const bool is_sparse = count_bits(bits_below(minima, cutoff)) <= listed_minima;
  Value threshold = is_sparse ? cutoff : threshold_among(minima, listed_minima);
  std::int32_t count = collect_below(values, cols, threshold, scratch.words, found);
  while (count > candidate_list_length) {
    for (std::int32_t at = 0; at < 32; at += lanes<Value>) store(minima + at, infinities<Value>());
    for (std::int32_t at = 0; at < count; ++at) {
      minima[at & 31] = lesser(values[found[at]], minima[at & 31]);
    }
    threshold = threshold_among(minima, candidate_list_length);
    std::int32_t kept = 0;
    for (std::int32_t at = 0; at < count; ++at) {
      found[kept] = found[at];
      kept += values[found[at]] < threshold ? 1 : 0;
    }
    count = kept;
  }

  // A short list means ties. Each row starts on them at its own place, so that rows spread out.
  if (count < listed_minima && threshold < cutoff) {
    const std::int32_t blocks = divide_up(cols, 32);
    const std::uint32_t from_first = ~0U << (first_tie & 31);
    for (std::int32_t turn = 0; turn <= blocks && count < candidate_list_length; ++turn) {
      const std::int32_t block = (first_tie >> 5) + turn;
      const std::int32_t start = 32 * (block < blocks ? block : block - blocks);
      std::uint32_t bits = matches(values + start, 32, splat(threshold));
      bits &= turn == 0 ? from_first : turn == blocks ? ~from_first : ~0U;
      for (; bits != 0 && count < candidate_list_length; bits &= bits - 1) {
        found[count++] = start + lowest_bit(bits);
      }
    }
  }

  KUHN_NO_UNROLL
  for (std::int32_t at = 0; at < count; ++at) {
    list.cols[at] = found[at];
    list.costs[at] = line[found[at]];
  }
  return threshold;
}

template <class Line>
KUHN_ISA KUHN_INLINE doubles listed_values(const candidate_list<Line>& list, const double* v,
                                           std::int32_t at) {
  return load_doubles(list.costs + at) - gather(v, list.cols + at);
}

template <class Line>
KUHN_ISA listed_choice choose(const candidate_list<Line>& list, const double* v) {
  constexpr std::int32_t step = lanes<double>;
  doubles values[candidate_list_length / step];
  lowest_lanes<double> lowest{infinities<double>(), infinities<double>()};
  KUHN_UNROLL
  for (std::int32_t at = 0; at < candidate_list_length; at += step) {
    values[at / step] = listed_values(list, v, at);
    lowest.add(values[at / step]);
  }
  const two_lowest two = lowest.across();
  std::uint32_t places = 0;
  KUHN_UNROLL
  for (std::int32_t at = 0; at < candidate_list_length; at += step) {
    places |= equal_bits(values[at / step], splat(two.best)) << at;
  }
  return {two, places};
}

/// The length of the path to each listed column, and a bit for each that is the shortest so far.
template <class Line>
KUHN_ISA std::uint32_t relax_listed(const candidate_list<Line>& list, const dual_state& state,
                                    double offset, double upper_bound, double* lengths) {
  std::uint32_t shorter = 0;
  KUHN_UNROLL
  for (std::int32_t at = 0; at < candidate_list_length; at += lanes<double>) {
    const doubles through = listed_values(list, state.v, at) + splat(offset);
    store(lengths + at, through);
    shorter |= less_bits(through, min(gather(state.distance, list.cols + at), splat(upper_bound)))
               << at;
  }
  return shorter;
}

/// The same for a whole line. Lists the columns in `scratch.cols`, and returns how many.
template <class Line>
KUHN_ISA std::int32_t relax_unlisted(const Line* line, const dual_state& state, double offset,
                                     double upper_bound, const selection_scratch& scratch) {
  constexpr std::int32_t step = lanes<double>;
  const std::int32_t cols = state.cols;
  const double* const v = state.v;
  const double* const distance = state.distance;
  double* const lengths = scratch.values;
  for (std::int32_t col = 0; col < round_up(cols, 32); col += step) {
    doubles through = infinities<double>();
    if (col < cols) {
      through = load_doubles_within(line, col, cols) - load(v + col) + splat(offset);
      through = through < load(distance + col) ? through : infinities<double>();
    }
    store(lengths + col, through);
  }
  return collect_below(lengths, cols, upper_bound, scratch.words, scratch.cols);
}
