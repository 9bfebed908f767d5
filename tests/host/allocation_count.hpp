#pragma once

#include <cstddef>

namespace kuhn::test {

/// How often this thread has called `operator new`.
std::size_t allocation_count();

}  // namespace kuhn::test
