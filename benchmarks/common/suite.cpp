#include "suite.hpp"

#include <exception>
#include <iostream>
#include <stdexcept>

#include <benchmark/benchmark.h>

#include "check.hpp"
#include "host_trials.hpp"
#include "report.hpp"

namespace bench {
namespace {

void print_help() {
  std::cout << "  --seed=N       of the generated costs (1)\n"
               "  --seconds=S    the least time to spend on each benchmark (0.2)\n"
               "  --quantile=Q   of the calls' times, for the tables: 0 is the best (0.5)\n"
               "  --isa=NAME     force scalar, neon, avx2 or avx512 on the host\n"
               "  --smoke        tiny problems and one call each, to test this program\n"
               "Benchmarks are called table/job/contender: see --benchmark_list_tests.\n\n";
  benchmark::PrintDefaultHelp();
}

settings read_settings(int argc, char** argv) {
  settings chosen;
  for (int index = 1; index < argc; ++index) {
    const std::string argument = argv[index];
    const std::string name = argument.substr(0, argument.find('='));
    const std::string value = argument.substr(argument.find('=') + 1);
    if (name == "--seed") {
      chosen.seed = std::stoull(value);
    } else if (name == "--seconds") {
      chosen.seconds = std::stod(value);
    } else if (name == "--quantile") {
      chosen.quantile = std::stod(value);
    } else if (name == "--isa") {
      force_isa(value);
    } else if (argument == "--smoke") {
      chosen.is_smoke_test = true;
    } else {
      throw std::invalid_argument("unknown argument " + argument + ": see --help");
    }
  }
  if (!(chosen.quantile >= 0 && chosen.quantile <= 1)) {
    throw std::invalid_argument("--quantile must be from 0 to 1");
  }
  return chosen;
}

/// Makes a job's costs when they are first needed, and keeps them until another job's are.
class runner {
 public:
  explicit runner(std::uint64_t seed) : seed_(seed) {}

  void measure(benchmark::State& state, const job& task, const contender& who,
               std::vector<double>& samples) {
    if (loaded_ != &task) load(task);
    const trial attempt = who.prepare(work_);
    for ([[maybe_unused]] const auto iteration : state) {
      samples.push_back(attempt.run());
      state.SetIterationTime(samples.back());
    }
    if (attempt.last_answer) check_answer(work_, attempt.last_answer(), optima_);
  }

 private:
  void load(const job& task) {
    rng random(seed_);
    work_ = task.make(random);
    optima_ = proven_optima(work_);
    loaded_ = &task;
  }

  std::uint64_t seed_;
  const job* loaded_ = nullptr;
  workload work_;
  std::vector<double> optima_;
};

void run_tables(const std::vector<table>& tables, const settings& chosen) {
  runner shared(chosen.seed);
  sample_map samples;
  const auto add = [&](const std::string& name, const job& task, const contender& who) {
    auto* added = benchmark::RegisterBenchmark(name.c_str(), [&, name](benchmark::State& state) {
      try {
        shared.measure(state, task, who, samples[name]);
      } catch (const std::exception& error) {
        throw std::runtime_error(name + ": " + error.what());
      }
    });
    added->UseManualTime()->Unit(benchmark::kMicrosecond);
    chosen.is_smoke_test ? added->Iterations(1) : added->MinTime(chosen.seconds);
  };
  for (const table& group : tables) {
    for (const job& task : group.jobs) {
      for (const contender& who : group.contenders) {
        if (task.is_large && who.name == baseline_name) continue;
        add(benchmark_name(group, task, who.name), task, who);
      }
    }
  }
  benchmark::AddCustomContext("kuhn_isa", active_isa());
  benchmark::AddCustomContext("seed", std::to_string(chosen.seed));
  benchmark::RunSpecifiedBenchmarks();
  for (const table& group : tables) print_markdown(std::cout, group, samples, chosen.quantile);
}

}  // namespace

int run_suite(int argc, char** argv,
              const std::function<std::vector<table>(const settings&)>& make_tables) {
  try {
    benchmark::Initialize(&argc, argv, print_help);
    const settings chosen = read_settings(argc, argv);
    run_tables(make_tables(chosen), chosen);
    benchmark::Shutdown();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}

}  // namespace bench
