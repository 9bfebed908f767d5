// to[line][at] = from[at][line]

template <class Line>
KUHN_ISA void transpose(const Line* from, std::int64_t from_stride, std::int32_t lines,
                        std::int32_t length, Line* to, std::int64_t to_stride) {
  constexpr std::int32_t wide = tile_lines<Line>;
  constexpr std::int32_t tall = tile_length<Line>;
  if (lines < wide || length < tall) {
    for (std::int32_t line = 0; line < lines; ++line) {
      for (std::int32_t at = 0; at < length; ++at) {
        to[line * to_stride + at] = from[at * from_stride + line];
      }
    }
    return;
  }
  // A band fills whole cache lines of the copy. Tiles at the edges overlap their neighbours.
  constexpr std::int32_t band = 64 / sizeof(Line);
  for (std::int32_t start = 0; start < length; start += band) {
    const std::int32_t stop = lesser(start + band, length);
    for (std::int32_t first = 0; first < lines; first += wide) {
      const std::int32_t line = lesser(first, lines - wide);
      // The processor does not foresee writes that are so far apart.
      for (std::int32_t at = 0; at < wide; ++at)
        prefetch(to + (line + at) * to_stride + start,
                 tuning::prefetched_lines * to_stride * sizeof(Line));
      for (std::int32_t next = start; next < stop; next += tall) {
        const std::int32_t at = lesser(next, length - tall);
        transpose_tile(from + at * from_stride + line, from_stride, to + line * to_stride + at,
                       to_stride);
      }
    }
  }
}
