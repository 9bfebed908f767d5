// Optimal matchings in exact arithmetic. This shares no code with the library.
#pragma once

#include <vector>

#include "support/job.hpp"

namespace kuhn::test {

/// A column for each row, of a matrix with no more rows than columns. The matching has the fewest
/// infinite costs and, among those, the least sum of the others.
std::vector<int> best_by_brute_force(const matrix& costs);
std::vector<int> best_by_hungarian_method(const matrix& costs);

/// By brute force where that is quick.
std::vector<int> best_matching(const matrix& costs);

}  // namespace kuhn::test
