// What every contender offers, so that one loop times them all.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "workload.hpp"

namespace bench {

/// A contender that is ready to run on one workload, which must outlive it.
struct trial {
  /// Runs once and returns the seconds that it took.
  std::function<double()> run;
  /// The last run's answer. Null for a contender that solves nothing.
  std::function<answer()> last_answer;
};

template <class Action>
double wall_seconds(Action&& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The sample that this share of the others lies below: 0 is the least, 0.5 the median.
double quantile(std::vector<double> samples, double share);

/// Three significant digits and a unit.
std::string format_seconds(double seconds);

}  // namespace bench
