#include "check.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <stdexcept>
#include <string>

namespace bench {

void check_answer(const workload& work, const answer& given, const std::vector<double>& optima) {
  std::size_t slot = 0;
  for (int problem = 0; problem < work.count; ++problem) {
    const auto require = [&](bool holds, const char* fault) {
      if (!holds) throw std::runtime_error("problem " + std::to_string(problem) + ": " + fault);
    };
    require(given.status.at(problem) == kuhn::status::optimal, "the status is not optimal");
    const int cols = work.cols_of(problem);
    std::vector<bool> is_taken(cols);
    std::int64_t previous_row = -1;
    double total = 0;
    double magnitude = 0;
    for (int pair = 0; pair < std::min(work.rows, cols); ++pair, ++slot) {
      const std::int64_t row = given.pair_row.at(slot);
      const std::int64_t col = given.pair_col.at(slot);
      require(previous_row < row && row < work.rows, "a row is out of order or out of range");
      require(0 <= col && col < cols && !is_taken[col], "a column is reused or out of range");
      previous_row = row;
      is_taken[col] = true;
      const std::size_t at = work.offset_of(problem) + row * work.cols + col;
      const double cost =
          std::visit([&](const auto& costs) { return static_cast<double>(costs[at]); }, work.costs);
      total += cost;
      magnitude += std::abs(cost);
    }
    require(std::abs(total - optima[problem]) <= 1e-12 * magnitude, "the total is not the optimum");
    require(total == work.published_optimum.value_or(total), "the total is not the published one");
  }
}

}  // namespace bench
