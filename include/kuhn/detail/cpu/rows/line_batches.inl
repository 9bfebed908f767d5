// Passes that read a few lines at once, for many rows whose order does not matter.

template <std::int32_t Count, bool IsWhole, class Line>
KUHN_ISA KUHN_INLINE doubles least_of_batch(const line_batch<Line>& batch, std::int32_t col,
                                            std::int32_t cols) {
  doubles least = splat(batch.ceiling);
  KUHN_UNROLL
  for (std::int32_t at = 0; at < Count; ++at) {
    const doubles costs = IsWhole ? load_doubles(batch.lines[at] + col)
                                  : load_first_doubles(batch.lines[at] + col, cols - col);
    least = min(costs + splat(batch.offsets[at]), least);
  }
  return least;
}

template <std::int32_t Count, class Line>
KUHN_ISA KUHN_INLINE double relax_lines(const line_batch<Line> batch, std::int32_t cols,
                                        const double* v, double* distance) {
  constexpr std::int32_t step = lanes<double>;
  doubles nearest = infinities<double>();
  std::int32_t col = 0;
  KUHN_NO_UNROLL
  for (; col + step <= cols; col += step) {
    const doubles least =
        min(least_of_batch<Count, true>(batch, col, cols) - load(v + col), load(distance + col));
    store(distance + col, least);
    nearest = min(least, nearest);
  }
  if (col < cols) {
    const doubles least =
        min(least_of_batch<Count, false>(batch, col, cols) - load(v + col), load(distance + col));
    store(distance + col, least);
    nearest = min(least, nearest);
  }
  return min_across(nearest);
}

/// distance = min(distance, line + offset - v, ceiling - v), over the batch's lines. Returns the
/// least distance. Under a finite ceiling the padding gets a distance too, unless its v is minus
/// infinity.
template <class Line>
KUHN_ISA double relax_batch(const line_batch<Line>& batch, std::int32_t cols, const double* v,
                            double* distance) {
  return batch.count == 1 ? relax_lines<1>(batch, cols, v, distance)
                          : relax_lines<tuning::lines_together>(batch, cols, v, distance);
}

/// Sets a bit for each column where min(line, ceiling) - v is below `threshold`. Bits past the last
/// column may be set.
template <class Line>
KUHN_ISA void mark_below(const Line* line, double ceiling, const double* v, std::int32_t cols,
                         double threshold, std::uint64_t* words) {
  constexpr std::int32_t step = lanes<double>;
  const doubles most = splat(ceiling);
  const doubles above = splat(threshold);
  std::int32_t start = 0;
  for (; start + 64 <= cols; start += 64) {
    std::uint64_t bits = 0;
    KUHN_UNROLL
    for (std::int32_t at = 0; at < 64; at += step) {
      const doubles values = min(load_doubles(line + start + at), most) - load(v + start + at);
      bits |= std::uint64_t{less_bits(values, above)} << at;
    }
    words[start / 64] = bits;
  }
  if (start == cols) return;
  std::uint64_t bits = 0;
  KUHN_NO_UNROLL
  for (std::int32_t col = start; col < cols; col += step) {
    const doubles values = min(load_doubles_within(line, col, cols), most) - load(v + col);
    bits |= std::uint64_t{less_bits(values, above)} << (col - start);
  }
  words[start / 64] = bits;
}
