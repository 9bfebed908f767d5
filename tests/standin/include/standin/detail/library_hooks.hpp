// The macros that the library lets a runtime override.
#pragma once

#include <cstddef>

namespace standin::detail {

unsigned char* dynamic_shared();
bool has_warp_reduce();
/// 0 unless the program has AddressSanitizer, so that dispatch boundaries fall where they do on a
/// card. It is the same for instrumented and plain code in one program.
std::size_t carved_gap_bytes();
void poison_carved_gap(const void* gap, std::size_t bytes);

}  // namespace standin::detail

#define KUHN_DYNAMIC_SHARED() (::standin::detail::dynamic_shared())
#define KUHN_HAS_WARP_REDUCE (::standin::detail::has_warp_reduce())

#define KUHN_CARVE_GAP_BYTES (::standin::detail::carved_gap_bytes())
#define KUHN_CARVED_GAP(pointer, bytes) (::standin::detail::poison_carved_gap(pointer, bytes))
