// All that a host solver knows of the costs: contiguous lines of float or double, to be minimised.
#pragma once

#include <cstdint>

#include <kuhn/detail/config.hpp>

namespace kuhn::detail::cpu {

template <class Line>
struct line_source {
  const Line* stored = nullptr;
  std::int64_t stride = 0;
  /// Used if nothing is stored. Safe to call from several threads.
  void (*compute)(const void* context, std::int32_t row, Line* line) = nullptr;
  const void* context = nullptr;

  /// `buffer` has room for a line, and may be what is returned.
  KUHN_INLINE const Line* line(std::int32_t row, Line* buffer) const {
    if (stored != nullptr) return stored + row * stride;
    compute(context, row, buffer);
    return buffer;
  }
};

}  // namespace kuhn::detail::cpu
