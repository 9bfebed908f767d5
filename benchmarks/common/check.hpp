// No time counts until its answer has passed this.
#pragma once

#include <vector>

#include "workload.hpp"

namespace bench {

/// Throws unless each problem has a full matching, sorted by row, whose costs sum to its optimum.
void check_answer(const workload& work, const answer& given, const std::vector<double>& optima);

}  // namespace bench
