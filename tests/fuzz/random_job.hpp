#pragma once

#include <cstdint>

#include "support/job.hpp"

namespace kuhn::test {

/// Any call that the linked back end accepts. Most are small, and none has a short side above
/// `largest_side`. With a `smallest_side`, most ask for an auction on a near square.
job random_job(std::uint64_t seed, int largest_side, int smallest_side = 0);

}  // namespace kuhn::test
