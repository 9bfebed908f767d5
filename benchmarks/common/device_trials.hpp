// The contenders whose costs and results are on a CUDA device.
#pragma once

#include <optional>
#include <string>

#include <kuhn/options.hpp>

#include "timing.hpp"

namespace bench {

/// The current device's name, or nothing if there is none. A driver that is too old throws.
std::optional<std::string> find_gpu();

/// One call, with no clock and no warming up.
answer device_answer(const workload& work);

/// One copy to the host, the baseline solver, and one copy back.
trial round_trip_trial(const workload& work);

/// Pairs and status into the caller's buffers, timed by events.
trial device_trial(const workload& work, kuhn::method method = kuhn::method::automatic);

/// The same call, but how long the host takes to enqueue it.
trial enqueue_trial(const workload& work);

/// `warp_assign` up to 8x8, and otherwise `block_assign` up to 300x100, on float costs in memory.
trial own_kernel_trial(const workload& work);

/// The call that allocates and fills every output, timed by events.
trial device_simple_trial(const workload& work);

}  // namespace bench
