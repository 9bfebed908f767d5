// What a kernel may ask for on the current device.
#pragma once

#include <cstddef>

namespace standin::detail {

int thread_limit(const void* kernel);
std::size_t shared_memory_limit(const void* kernel);
int resident_blocks_per_sm(const void* kernel, int threads, std::size_t shared_bytes);

void forget_opt_ins();

}  // namespace standin::detail
