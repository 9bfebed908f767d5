// Moves the processor from one stack to another.
#pragma once

#include <ucontext.h>

#include <cstddef>

namespace standin::detail {

#ifdef __x86_64__
using saved_place = void*;  // a stack pointer, with the registers pushed below the return address
#else
using saved_place = ucontext_t;
#endif

// Makes the first switch to `place` call `entry` on the given stack.
void prepare_stack(saved_place& place, char* bottom, std::size_t bytes, void (*entry)());

extern "C" void standin_switch_stack(saved_place* from, const saved_place* to);

}  // namespace standin::detail
