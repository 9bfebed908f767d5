// The checks that an enqueue_only_guard switches on. Each takes the runtime call's name.
#pragma once

#include "streams.hpp"

namespace standin::detail {

void guard_wait(const char* call);
void guard_copy_to_host(const char* call);
void guard_stream(const char* call, const stream_state& stream);
void guard_allocation(const char* call, bool stream_ordered, int device);

}  // namespace standin::detail
