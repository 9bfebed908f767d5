// Walks down to the lowest key, and back up without it.

/// The least of sixteen keys, once the one at `place` is `replacement`. The keys are read before
/// that is stored, since a vector load would stall on the store.
KUHN_ISA KUHN_INLINE double replace_key(double* keys, std::int32_t place, double replacement) {
  static constexpr double places[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  doubles others = infinities<double>();
  KUHN_UNROLL
  for (std::int32_t at = 0; at < 16; at += lanes<double>) {
    others = min(load(places + at) == splat(places[place]) ? infinities<double>() : load(keys + at),
                 others);
  }
  keys[place] = replacement;
  return lesser(replacement, min_across(others));
}

KUHN_ISA inline std::int32_t pop_lowest(tournament_levels& levels) {
  const doubles lowest = splat(levels.lowest);
  levels.shuffle += golden_step;
  std::int32_t item = 0;
  KUHN_NO_UNROLL
  for (std::int32_t level = levels.count - 1; level >= 0; --level) {
    std::uint32_t bits = 0;
    KUHN_UNROLL
    for (std::int32_t at = 0; at < 16; at += lanes<double>) {
      bits |= equal_bits(load(levels.keys[level] + std::int64_t{16} * item + at), lowest) << at;
    }
    const std::uint32_t turn = levels.shuffle >> (28 - 4 * level) & 15;
    item = 16 * item +
           static_cast<std::int32_t>((lowest_bit((bits | bits << 16) >> turn) + turn) & 15);
  }
  double least = infinity;
  KUHN_NO_UNROLL
  for (std::int32_t level = 0, node = item; level < levels.count; ++level, node >>= 4) {
    least = replace_key(levels.keys[level] + (node & ~15), node & 15, least);
  }
  levels.lowest = least;
  return item;
}
