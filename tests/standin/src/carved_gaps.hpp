// The gaps that the library leaves between sub-arrays, poisoned for AddressSanitizer.
#pragma once

#include <vector>

#include "grid_state.hpp"

namespace standin::detail {

// The gaps that this host thread has carved since its last launch. They are poisoned only while
// the next one runs: streams are lazy, and queued work may use the same memory in another layout.
std::vector<memory_range> take_host_carved_gaps();

// Drops the gaps of a carving that no launch followed.
void forget_host_carved_gaps();

}  // namespace standin::detail
