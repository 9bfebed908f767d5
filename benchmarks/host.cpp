// The host back end against a SciPy-equivalent solver.
#include <vector>

#include "common/host_trials.hpp"
#include "common/jobs.hpp"
#include "common/suite.hpp"

namespace bench {
namespace {

std::vector<table> host_tables(const settings& chosen) {
  const std::vector<contender> contenders{
      {baseline_name, baseline_trial},
      {"kuhn", [](const workload& work) { return caller_owned_trial(work, 1); }, baseline_name},
      {"two_threads", [](const workload& work) { return caller_owned_trial(work, 2); }, "kuhn"},
      {"simple_call", simple_trial},
      {"read_once", read_once_trial}};
  return {{"batches", batch_jobs(chosen), contenders},
          {"families", family_jobs(chosen, 4096), contenders},
          {"orlib", or_library_jobs(chosen), contenders}};
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return bench::run_suite(argc, argv, bench::host_tables); }
