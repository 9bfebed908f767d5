// Warp collectives and barriers: who waits for whom, and what each thread gets back.
#pragma once

#include "grid_state.hpp"

namespace standin::detail {

// As on a card, warp collectives and __syncthreads do not wait for a thread that has returned.
void stop_waiting_for(thread_state& returned);

}  // namespace standin::detail
