// `__shared__` variables are statics, so the program has one copy of each. Blocks take turns to own
// them all: from a block's first `__shared__` declaration until its last thread returns.
#pragma once

#include "grid_state.hpp"

namespace standin::detail {

bool is_in_static_shared_memory(memory_range range);

// Wakes the threads that wait for their turn, if `block` is the owner.
void release_static_shared_memory(const block_state& block);

}  // namespace standin::detail
