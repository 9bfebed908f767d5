// The CUDA back end against a round trip to the host, and against kuhn's own CPU path.
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include <benchmark/benchmark.h>

#include <kuhn/detail/gpu/tuning.cuh>

#include "common/device_trials.hpp"
#include "common/host_trials.hpp"
#include "common/jobs.hpp"
#include "common/suite.hpp"

namespace bench {
namespace {

using kuhn::detail::gpu::active_tuning;
using kuhn::detail::gpu::tuning;
using kuhn::detail::gpu::work_budgets;

contender with_method(const char* name, kuhn::method method, const char* compared_with = "") {
  return {name, [=](const workload& work) { return device_trial(work, method); }, compared_with};
}

/// The changed tuning holds for as long as the trial lives.
trial retuned_trial(const workload& work, const tuning& changed) {
  const std::shared_ptr<void> restorer(nullptr, [](void*) { active_tuning = {}; });
  active_tuning = changed;
  trial attempt = device_trial(work);
  attempt.run = [restorer, run = attempt.run] { return run(); };
  return attempt;
}

/// Varies one number of the tuning and keeps the rest. The jobs are by default small batches.
template <class Number, class Owner>
table sweep(const settings& chosen, const std::string& name, Number Owner::* knob,
            std::initializer_list<int> values, const std::vector<job>& jobs = {}) {
  table swept{"tuning_" + name,
              jobs.empty() ? tuning_jobs(chosen) : jobs,
              {with_method("default", kuhn::method::automatic)}};
  for (const int value : values) {
    tuning changed;
    if constexpr (std::is_same_v<Owner, work_budgets>) {
      changed.budgets.*knob = static_cast<Number>(value);
    } else {
      changed.*knob = static_cast<Number>(value);
    }
    swept.contenders.push_back({std::to_string(value), [=](const workload& work) {
                                  return retuned_trial(work, changed);
                                }});
  }
  return swept;
}

std::vector<table> device_tables(const settings& chosen) {
  const auto gpu = find_gpu();
  if (!gpu) throw std::runtime_error("this benchmark needs a CUDA GPU and its driver: none found");
  benchmark::AddCustomContext("gpu", *gpu);

  const std::vector<contender> against_baseline{
      {baseline_name, round_trip_trial},
      with_method("kuhn", kuhn::method::automatic, baseline_name),
      {"host_time", enqueue_trial},
      {"simple_call", device_simple_trial}};
  const std::vector<contender> against_cpu{
      {"kuhn_cpu", [](const workload& work) { return caller_owned_trial(work, 1); }},
      with_method("kuhn", kuhn::method::automatic, "kuhn_cpu"),
      {"host_time", enqueue_trial}};
  const std::vector<contender> methods{with_method("automatic", kuhn::method::automatic),
                                       with_method("shortest_paths", kuhn::method::shortest_paths),
                                       with_method("auction", kuhn::method::auction)};
  return {
      {"batches", batch_jobs(chosen), against_baseline},
      {"own_kernel",
       own_kernel_jobs(chosen),
       {with_method("assign", kuhn::method::automatic), {"inside", own_kernel_trial, "assign"}}},
      {"families", family_jobs(chosen, 4096), against_baseline},
      {"orlib", or_library_jobs(chosen), against_baseline},
      {"large", large_jobs(chosen), against_cpu},
      {"tuning_method", family_jobs(chosen, 1024), methods},
      sweep(chosen, "small_group_costs", &tuning::small_group_costs, {0, 256, 1024}),
      sweep(chosen, "block_threads", &tuning::block_threads, {64, 128, 256, 512}),
      sweep(chosen, "costs_per_thread", &tuning::costs_per_thread, {4, 64}),
      sweep(chosen, "shared_bytes", &tuning::shared_bytes, {16 << 10, 48 << 10}),
      sweep(chosen, "least_placed", &work_budgets::least_placed, {1, 4, 1000}),
      sweep(chosen, "steps_per_search", &work_budgets::steps_per_search, {0, 8, 128}),
      sweep(chosen, "eager_passes", &work_budgets::eager_passes, {0, 8, 96}),
      sweep(chosen, "search_rounds", &work_budgets::search_rounds, {10, 100, 250},
            family_jobs(chosen, 256)),
      sweep(chosen, "multi_block_rows", &tuning::multi_block_rows, {256, 2048},
            family_jobs(chosen, 1024)),
      sweep(chosen, "spare_sm_percent", &tuning::spare_sm_percent, {0, 50}, large_jobs(chosen)),
      sweep(chosen, "multi_block_costs_per_block", &tuning::multi_block_costs_per_block,
            {1 << 17, 1 << 20}, large_jobs(chosen))};
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return bench::run_suite(argc, argv, bench::device_tables); }
