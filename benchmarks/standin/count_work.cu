// Counts the kernels' dependent steps and reads on the stand-in runtime, for docs/cuda.md.
//
// The families `float32` and `float64` read row-major costs from standard input. So does `warm`,
// which takes floats and starts from the duals of the problem before.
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
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include <kuhn/kuhn.cuh>

#include "../common/families.hpp"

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

/// What a problem leaves for the next to start from.
using device_result = kuhn::device_solution<double, std::int32_t, false>;

/// The rounds that must each wait for the one before. In a multi-block group, those are its
/// barriers across blocks and the rounds of bids that one block makes alone.
std::int64_t dependent_steps() {
  if (counted.lists_read > 0) return counted.grid_barriers + counted.lone_bid_rounds;
  return counted.bid_rounds + counted.path_steps + counted.searches + counted.search_rounds;
}

template <class T>
auto solve(const std::vector<T>& costs, int rows, int cols, const kuhn::options& given) {
  using kuhn::detail::gpu::check;
  T* copy = nullptr;
  check(cudaMalloc(&copy, costs.size() * sizeof(T)), "allocating the costs");
  check(cudaMemcpy(copy, costs.data(), costs.size() * sizeof(T), cudaMemcpyDefault), "a copy");
  auto solved = kuhn::assign(kuhn::matrix_view(kuhn::on_device(copy), rows, cols), given);
  solved.check();
  check(cudaFree(copy), "freeing the costs");
  return solved;
}

template <class T>
std::vector<T> read_costs(int rows, int cols) {
  std::vector<T> costs(static_cast<std::size_t>(rows) * cols);
  if (std::fread(costs.data(), sizeof(T), costs.size(), stdin) != costs.size())
    throw std::runtime_error("standard input ended before the costs did");
  return costs;
}

std::vector<float> draw_costs(const std::string& family, int rows, int cols) {
  const std::map<std::string, generator> families{
      {"uniform", uniform},   {"normal", normal}, {"ties", ties},
      {"points", points},     {"grid", grid},     {"minibatch_ot", minibatch_ot},
      {"rank_one", rank_one}, {"detr", detr},     {"biased_detr", biased_detr},
      {"tracking", tracking}};
  rng random(rows);
  return std::visit(
      [](const auto& costs) { return std::vector<float>(costs.begin(), costs.end()); },
      families.at(family)(random, rows, cols));
}

device_result count(const std::string& family, int rows, int cols, const device_result& before) {
  kuhn::options given;
  if (family == "warm") given.warm_start = before;
  counted = {};
  const bool is_piped = family == "float32" || family == "warm";
  device_result solved =
      family == "float64"
          ? solve(read_costs<double>(rows, cols), rows, cols, given)
          : solve(is_piped ? read_costs<float>(rows, cols) : draw_costs(family, rows, cols), rows,
                  cols, given);
  std::printf("| `%s` %dx%d", family.c_str(), rows, cols);
  for (const std::int64_t figure :
       {dependent_steps(), counted.grid_barriers, counted.lone_bid_rounds, counted.refreshes,
        counted.scans, counted.bid_rounds, counted.searches, counted.search_rounds, counted.jumps,
        counted.path_steps}) {
    std::printf(" | %lld", static_cast<long long>(figure));
  }
  std::printf(" | %.1f | %.0f |\n", static_cast<double>(counted.costs_read) / rows / cols,
              static_cast<double>(counted.lists_read) / std::min(rows, cols));
  std::fflush(stdout);
  return solved;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  if (argc < 4 || argc % 3 != 1) {
    std::fprintf(stderr, "usage: %s FAMILY ROWS COLS [FAMILY ROWS COLS]...\n", argv[0]);
    return 2;
  }
  // The counts are the same for a group of any size, and a small one is the quickest to imitate.
  kuhn::detail::gpu::active_tuning.block_threads = 32;
  std::puts(
      "| Problem | Dependent steps | Grid barriers | Bid rounds by one block | Refreshes | Scans | "
      "All bid rounds | "
      "Searches | Search rounds | Jumps | Path steps | Reads of each cost | Reads of each list |\n"
      "|---|---|---|---|---|---|---|---|---|---|---|---|---|");
  bench::device_result latest;
  for (int at = 1; at < argc; at += 3) {
    latest = bench::count(argv[at], std::stoi(argv[at + 1]), std::stoi(argv[at + 2]), latest);
  }
} catch (const std::exception& fault) {
  std::fprintf(stderr, "%s\n", fault.what());
  return 1;
}
