// The contenders that run on the CPU.
#pragma once

#include <string>
#include <vector>

#include "timing.hpp"

namespace bench {

trial baseline_trial(const workload& work);

/// Pairs and status, into buffers that exist already.
trial caller_owned_trial(const workload& work, int threads);

/// The call that allocates and fills every output.
trial simple_trial(const workload& work);

trial read_once_trial(const workload& work);

/// Each problem's optimal total. Throws unless `kuhn::verify` finds them proven.
std::vector<double> proven_optima(const workload& work);

/// The instruction set that kuhn uses: "scalar", "neon", "avx2" or "avx512".
std::string active_isa();

/// Throws if this CPU lacks it.
void force_isa(const std::string& name);

}  // namespace bench
