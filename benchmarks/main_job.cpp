// The library's main job: the matchings of one DETR training step, checked and timed.
#include <exception>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

#include "common/check.hpp"
#include "common/coco.hpp"
#include "common/host_trials.hpp"

#if defined(KUHN_BENCH_HAS_CUDA) || defined(KUHN_BENCH_HAS_STANDIN)
#include "common/device_trials.hpp"
#endif

namespace bench {
namespace {

constexpr int layers = 6;
constexpr int images = 16;
constexpr int queries = 300;

struct input {
  std::string description;
  workload work;
};

input choose_input() {
  rng random(1);
  const std::string file = coco_file().lexically_normal().string();
  if (!std::filesystem::exists(coco_file())) {
    return {"generated, since there is no " + file,
            make_ragged_detr(random, layers * images, queries)};
  }
  return {"COCO's boxes and labels, from " + file, make_coco_detr(random, layers, images, queries)};
}

struct back_end {
  std::string description;
  trial kuhn;
  std::string baseline_description;
  trial baseline;
};

back_end cpu_back_end(const workload& work) {
  return {"the CPU (" + active_isa() + ", one thread)", caller_owned_trial(work, 1),
          "SciPy's algorithm in C++", baseline_trial(work)};
}

struct outcome {
  std::string kernels;
  back_end timed;
};

/// The stand-in's time says nothing about a GPU's, so there the CPU solver is the one to time.
outcome try_kernels(const workload& work, [[maybe_unused]] const std::vector<double>& optima) {
#if defined(KUHN_BENCH_HAS_STANDIN)
  check_answer(work, device_answer(work), optima);
  return {"ran on the stand-in runtime, not on a GPU, and were right. They were not timed",
          cpu_back_end(work)};
#elif defined(KUHN_BENCH_HAS_CUDA)
  const auto gpu = find_gpu();
  if (!gpu) return {"did not run, since no usable GPU was found", cpu_back_end(work)};
  return {"ran on the GPU, and were right",
          {"the GPU (" + *gpu + ")", device_trial(work),
           "a copy to the host, SciPy's algorithm in C++, a copy back", round_trip_trial(work)}};
#else
  return {"did not run, since this build has neither CUDA nor the stand-in runtime",
          cpu_back_end(work)};
#endif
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
  const auto [targets, work] = choose_input();
  const std::vector<double> optima = proven_optima(work);
  const auto [kernels, timed] = try_kernels(work, optima);
  const double ours = checked_median(timed.kuhn, work, optima);
  const double theirs = checked_median(timed.baseline, work, optima);

  std::cout << "Job:       " << work.count << " DETR matchings, each of " << work.rows
            << " generated queries to at most " << work.cols << " targets\n"
            << "Targets:   " << targets << '\n'
            << "Result:    " << work.slots() << " pairs of total cost "
            << std::accumulate(optima.begin(), optima.end(), 0.0)
            << ": proven optimal, and equal to the baseline's\n"
            << "Kernels:   " << kernels << '\n'
            << "Timed on:  " << timed.description << '\n'
            << "kuhn:      " << format_seconds(ours) << '\n'
            << "Baseline:  " << format_seconds(theirs) << " (" << timed.baseline_description
            << ")\n"
            << "Speed-up:  " << std::fixed << std::setprecision(1) << theirs / ours << "x, on "
            << timed.description << '\n';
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
