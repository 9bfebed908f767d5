// The library's main job: the matchings of one DETR training step, checked and timed.
#include <exception>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

#include "common/check.hpp"
#include "common/host_trials.hpp"

#if defined(KUHN_BENCH_HAS_CUDA)
#include "common/device_trials.hpp"
#endif

namespace bench {
namespace {

struct back_end {
  std::string description;
  trial kuhn;
  std::string baseline_description;
  trial baseline;
};

back_end choose_back_end(const workload& work) {
#if defined(KUHN_BENCH_HAS_CUDA)
  if (const auto gpu = find_gpu()) {
    return {"the GPU (" + *gpu + ")", device_trial(work),
            "a copy to the host, SciPy's algorithm in C++, a copy back", round_trip_trial(work)};
  }
  const std::string reason = "no GPU was found";
#else
  const std::string reason = "this build has no CUDA";
#endif
  return {"the CPU (" + active_isa() + ", one thread), since " + reason,
          caller_owned_trial(work, 1), "SciPy's algorithm in C++", baseline_trial(work)};
}

double checked_median(const trial& attempt, const workload& work,
                      const std::vector<double>& optima) {
  std::vector<double> samples;
  double spent = 0;
  while (spent < 0.3) spent += samples.emplace_back(attempt.run());
  check_answer(work, attempt.last_answer(), optima);
  return quantile(samples, 0.5);
}

void run_main_job() {
  rng random(1);
  const workload work = make_ragged_detr(random, 96, 300);
  const back_end chosen = choose_back_end(work);
  const std::vector<double> optima = proven_optima(work);
  const double ours = checked_median(chosen.kuhn, work, optima);
  const double theirs = checked_median(chosen.baseline, work, optima);

  std::cout << "Job:       " << work.count << " DETR matchings, each of " << work.rows
            << " queries to at most " << work.cols << " targets\n"
            << "Ran on:    " << chosen.description << '\n'
            << "Result:    " << work.slots() << " pairs of total cost "
            << std::accumulate(optima.begin(), optima.end(), 0.0)
            << ": proven optimal, and equal to the baseline's\n"
            << "kuhn:      " << format_seconds(ours) << '\n'
            << "Baseline:  " << format_seconds(theirs) << " (" << chosen.baseline_description
            << ")\n"
            << "Speed-up:  " << std::fixed << std::setprecision(1) << theirs / ours << "x\n";
}

}  // namespace
}  // namespace bench

int main() {
  try {
    bench::run_main_job();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
