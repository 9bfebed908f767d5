// Holds a result against the whole contract.
#pragma once

#include <string>

#include "support/job.hpp"
#include "support/result.hpp"

namespace kuhn::test {

/// The first rule that a result with every output breaks, or nothing.
std::string fault_in(const job& call, const result& found);

/// Solves the job and judges it. If it leaves out some outputs, they must not change the others.
std::string fault_in(const job& call);

}  // namespace kuhn::test
