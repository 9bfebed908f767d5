// 16-bit costs for code that has no type of its own for them.
#pragma once

#include <cstdint>

namespace kuhn {

/// An IEEE binary16 value, as bits. CUDA's `__half` and `_Float16` are accepted as they are.
struct half {
  std::uint16_t bits;
};

/// A bfloat16 value, as bits. CUDA's `__nv_bfloat16` is accepted as it is.
struct bfloat16 {
  std::uint16_t bits;
};

}  // namespace kuhn
