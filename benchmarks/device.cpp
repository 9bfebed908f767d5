// The CUDA back end against a round trip to the host, and against kuhn's own CPU path.
#include <stdexcept>
#include <vector>

#include <benchmark/benchmark.h>

#include "common/device_trials.hpp"
#include "common/host_trials.hpp"
#include "common/jobs.hpp"
#include "common/suite.hpp"

namespace bench {
namespace {

contender forced(const char* name, kuhn::method method) {
  return {name, [=](const workload& work) { return device_trial(work, method); }};
}

std::vector<table> device_tables(const settings& chosen) {
  const auto gpu = find_gpu();
  if (!gpu) throw std::runtime_error("this benchmark needs a CUDA GPU and its driver: none found");
  benchmark::AddCustomContext("gpu", *gpu);

  const auto automatic = [](const workload& work) { return device_trial(work); };
  const std::vector<contender> against_baseline{{baseline_name, round_trip_trial},
                                                {"kuhn", automatic, baseline_name},
                                                {"host_time", enqueue_trial},
                                                {"simple_call", device_simple_trial}};
  const std::vector<contender> against_cpu{
      {"kuhn_cpu", [](const workload& work) { return caller_owned_trial(work, 1); }},
      {"kuhn", automatic, "kuhn_cpu"},
      {"host_time", enqueue_trial}};
  return {{"batches", batch_jobs(chosen), against_baseline},
          {"families", family_jobs(chosen), against_baseline},
          {"orlib", or_library_jobs(chosen), against_baseline},
          {"large", large_jobs(chosen), against_cpu}};
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return bench::run_suite(argc, argv, bench::device_tables); }
