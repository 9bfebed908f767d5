// Prints "seed, hash of the costs, hash of the results" for the fuzzer's first jobs, so that two
// processors can be compared.
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <string>

#include "fuzz/random_job.hpp"
#include "support/backend.hpp"

namespace kuhn::test {
namespace {

/// Hashes values rather than bytes: `number` has another format on each processor.
class digest {
 public:
  template <class Values>
  void add(const Values& values) {
    for (const auto value : values) {
      const auto exact = static_cast<number>(value);
      const auto high = static_cast<double>(exact);
      mix(high);
      if (std::isfinite(high)) mix(static_cast<double>(exact - high));
    }
  }

  std::uint64_t hash = 0;

 private:
  void mix(double value) {
    std::uint64_t bits = 1;
    if (!std::isnan(value)) {
      value += 0.0;  // -0 becomes 0.
      std::memcpy(&bits, &value, sizeof bits);
    }
    hash = (hash ^ bits) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 32;
  }
};

void print_digests(std::uint64_t seed, int largest_side) {
  const job call = random_job(seed, largest_side);
  digest costs;
  costs.add(std::array{call.options.cost_limit.value_or(0)});
  for (const problem& one : call.problems) {
    for (const matrix* part : {&one.costs, &one.row_points, &one.col_points}) {
      costs.add(part->values);
    }
  }
  const result found = solve_once(call, inputs(call));
  digest results;
  for_each_member([&](const auto& output) { results.add(output); }, found);
  std::printf("%" PRIu64 " %016" PRIx64 " %016" PRIx64 "\n", seed, costs.hash, results.hash);
}

}  // namespace
}  // namespace kuhn::test

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fprintf(stderr, "usage: %s CASES LARGEST_SIDE\n", argv[0]);
    return 2;
  }
  for (int seed = 1; seed <= std::stoi(argv[1]); ++seed) {
    kuhn::test::print_digests(seed, std::stoi(argv[2]));
  }
}
