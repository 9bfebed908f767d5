#pragma once

#include <cstdint>

#include "support/job.hpp"

namespace kuhn::test {

/// Any call that the linked back end accepts. Most are small, and none has a short side above
/// `largest_side`.
job random_job(std::uint64_t seed, int largest_side);

}  // namespace kuhn::test
