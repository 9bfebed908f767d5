// The macros that the library lets a runtime override.
#pragma once

#include <cstddef>

namespace standin::detail {

unsigned char* dynamic_shared();
bool has_warp_reduce();
void poison_carved_gap(const void* gap, std::size_t bytes);

}  // namespace standin::detail

#define KUHN_DYNAMIC_SHARED() (::standin::detail::dynamic_shared())
#define KUHN_HAS_WARP_REDUCE (::standin::detail::has_warp_reduce())

// Other builds keep the shipped layout, so that dispatch boundaries fall where they do on a card.
#ifdef __SANITIZE_ADDRESS__
#define KUHN_CARVE_GAP_BYTES 32
#else
#define KUHN_CARVE_GAP_BYTES 0
#endif
#define KUHN_CARVED_GAP(pointer, bytes) (::standin::detail::poison_carved_gap(pointer, bytes))
