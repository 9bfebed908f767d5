// Counts the kernels' dependent steps and reads on the stand-in runtime, for docs/cuda.md.
#include <cstdint>

namespace bench {

struct work_counts {
  std::int64_t grid_barriers;
  std::int64_t bid_rounds;
  std::int64_t lone_bid_rounds;
  std::int64_t searches;
  std::int64_t search_rounds;
  std::int64_t jumps;
  std::int64_t path_steps;
  std::int64_t refreshes;
  std::int64_t scans;
  std::int64_t costs_read;
  std::int64_t lists_read;
};

// The stand-in runs one CUDA thread at a time.
work_counts counted;

}  // namespace bench

#define KUHN_COUNT(what, amount) (::bench::counted.what += (amount))

#include <algorithm>
#include <cstdio>
#include <exception>
#include <map>
#include <random>
#include <string>
#include <variant>
#include <vector>

#include <kuhn/kuhn.cuh>

#include "../common/workload.hpp"

namespace bench {
namespace {

/// As from an untrained model, whose queries are each good or bad for every target.
cost_array biased_detr(rng& random, int rows, int cols) {
  auto costs = std::get<std::vector<float>>(detr(random, rows, cols));
  std::normal_distribution<float> draw(0, 10);
  for (auto row = costs.begin(); row != costs.end(); row += cols) {
    std::for_each(row, row + cols, [bias = draw(random)](float& cost) { cost += bias; });
  }
  return costs;
}

template <class T>
void solve(const workload& work, const std::vector<T>& costs) {
  using kuhn::detail::gpu::check;
  T* copy = nullptr;
  check(cudaMalloc(&copy, costs.size() * sizeof(T)), "allocating the costs");
  check(cudaMemcpy(copy, costs.data(), costs.size() * sizeof(T), cudaMemcpyDefault), "a copy");
  kuhn::assign(work.view(kuhn::on_device(static_cast<const T*>(copy)))).check();
  check(cudaFree(copy), "freeing the costs");
}

void count(const std::string& family, int rows, int cols) {
  const std::map<std::string, generator> families{
      {"uniform", uniform},   {"normal", normal}, {"ties", ties},
      {"points", points},     {"grid", grid},     {"minibatch_ot", minibatch_ot},
      {"rank_one", rank_one}, {"detr", detr},     {"biased_detr", biased_detr},
      {"tracking", tracking}};
  rng random(rows);
  const workload work = make_batch(random, families.at(family), 1, rows, cols);
  counted = {};
  std::visit([&](const auto& costs) { solve(work, costs); }, work.costs);
  std::printf("| `%s` %dx%d", family.c_str(), rows, cols);
  for (const std::int64_t figure :
       {counted.grid_barriers, counted.lone_bid_rounds, counted.refreshes, counted.scans,
        counted.bid_rounds, counted.searches, counted.search_rounds, counted.jumps,
        counted.path_steps}) {
    std::printf(" | %lld", static_cast<long long>(figure));
  }
  std::printf(" | %.1f | %.0f |\n", static_cast<double>(counted.costs_read) / rows / cols,
              static_cast<double>(counted.lists_read) / std::min(rows, cols));
  std::fflush(stdout);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  if (argc < 4 || argc % 3 != 1) {
    std::fprintf(stderr, "usage: %s FAMILY ROWS COLS [FAMILY ROWS COLS]...\n", argv[0]);
    return 2;
  }
  // The counts are the same for a group of any size, and a small one is the quickest to imitate.
  kuhn::detail::gpu::active_tuning.least_block_threads = 32;
  kuhn::detail::gpu::active_tuning.most_block_threads = 32;
  std::puts(
      "| Problem | Grid barriers | Bid rounds by one block | Refreshes | Scans | All bid rounds | "
      "Searches | Search rounds | Jumps | Path steps | Reads of each cost | Reads of each list |\n"
      "|---|---|---|---|---|---|---|---|---|---|---|---|");
  for (int at = 1; at < argc; at += 3) {
    bench::count(argv[at], std::stoi(argv[at + 1]), std::stoi(argv[at + 2]));
  }
} catch (const std::exception& fault) {
  std::fprintf(stderr, "%s\n", fault.what());
  return 1;
}
