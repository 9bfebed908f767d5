// Runs contenders on jobs under Google Benchmark, checks each answer and prints Markdown tables.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "timing.hpp"

namespace bench {

struct settings {
  std::uint64_t seed = 1;
  double seconds = 0.2;  ///< The least time to spend on one benchmark.
  double quantile = 0.5;
  bool is_smoke_test = false;  ///< Tiny problems and one call each.
};

struct job {
  std::string name;
  std::function<workload(rng&)> make;
  /// The baseline would take up to minutes, and is left out.
  bool is_large = false;
};

struct contender {
  std::string name;
  std::function<trial(const workload&)> prepare;
  /// The contender whose time, divided by this one's, gets a column. Empty for none.
  std::string compared_with{};
};

inline constexpr const char* baseline_name = "baseline";

/// Each benchmark is called `table/job/contender`.
struct table {
  std::string name;
  std::vector<job> jobs;
  std::vector<contender> contenders;
};

/// A whole `main`. Returns the exit status.
int run_suite(int argc, char** argv,
              const std::function<std::vector<table>(const settings&)>& make_tables);

}  // namespace bench
