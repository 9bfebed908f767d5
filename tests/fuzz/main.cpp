// Solves random jobs on the linked back end, and holds every output against an exact oracle.
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>

#include "fuzz/random_job.hpp"
#include "support/backend.hpp"
#include "support/judge.hpp"

namespace {

constexpr int most_faults = 10;
constexpr unsigned seconds_for_a_case = 300;

std::array<char, 1024> reproducer;

/// A crash or a hang must name its case too.
extern "C" void print_reproducer_and_die(int signal) {
  [[maybe_unused]] const auto written =
      ::write(STDERR_FILENO, reproducer.data(), std::strlen(reproducer.data()));
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// The fault and the job, cut down to one problem if that is enough to fail.
std::string report(const kuhn::test::job& call, const std::string& fault) {
  kuhn::test::job alone = call;
  for (const kuhn::test::problem& one : call.problems) {
    alone.problems = {one};
    const std::string own_fault = fault_in(alone);
    if (!own_fault.empty()) return own_fault + "\n" + describe(alone);
  }
  return fault + "\n" + describe(call);
}

int fuzz(const char* program, unsigned long long cases, unsigned long long first_seed,
         int largest_side, int smallest_side) {
  for (const int signal : {SIGABRT, SIGALRM, SIGFPE, SIGILL, SIGINT, SIGSEGV, SIGTERM}) {
    std::signal(signal, print_reproducer_and_die);
  }
  int faults = 0;
  unsigned long long done = 0;
  for (; done < cases && faults < most_faults; ++done) {
    std::snprintf(reproducer.data(), reproducer.size(), "To repeat: %s 1 %llu %d %d\n", program,
                  first_seed + done, largest_side, smallest_side);
    ::alarm(seconds_for_a_case);
    const kuhn::test::job call =
        kuhn::test::random_job(first_seed + done, largest_side, smallest_side);
    const std::string fault = kuhn::test::fault_in(call);
    if (fault.empty()) continue;
    ++faults;
    std::printf("FAULT: %s%s\n", report(call, fault).c_str(), reproducer.data());
    std::fflush(stdout);
  }
  std::printf("%llu cases from seed %llu: %d faults\n", done, first_seed, faults);
  return faults == 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  unsigned long long cases = 0;
  unsigned long long first_seed = 0;
  int largest_side = 0;
  int smallest_side = 0;
  try {
    cases = argc > 1 ? std::stoull(argv[1]) : 0;
    first_seed = argc > 2 ? std::stoull(argv[2]) : 1;
    largest_side = argc > 3 ? std::stoi(argv[3]) : 400;
    smallest_side = argc > 4 ? std::stoi(argv[4]) : 0;
  } catch (const std::logic_error&) {
    cases = 0;
  }
  if (cases == 0 || largest_side < 4 || smallest_side > largest_side || argc > 5) {
    std::fprintf(stderr,
                 "usage: %s CASES [FIRST_SEED=1] [LARGEST_SIDE=400, at least 4] [SMALLEST_SIDE]\n",
                 argv[0]);
    return 2;
  }
  if (const std::string obstacle = kuhn::test::backend::obstacle(); !obstacle.empty()) {
    std::printf("SKIPPED: %s\n", obstacle.c_str());
    return 0;
  }
  return fuzz(argv[0], cases, first_seed, largest_side, smallest_side);
}
