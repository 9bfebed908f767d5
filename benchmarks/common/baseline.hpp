// The baseline: what a loop over SciPy's linear_sum_assignment does, without the interpreter.
#pragma once

#include "workload.hpp"

namespace bench {

/// For each problem: converts to double, transposes if tall, checks the costs, runs the shortest
/// augmenting paths of D. F. Crouse, "On implementing 2D rectangular assignment algorithms" (2016),
/// and sorts the pairs by row. Like SciPy, it is scalar and allocates for each problem.
void solve_baseline(const workload& work, answer& out);

}  // namespace bench
