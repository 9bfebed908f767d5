#include "workload.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <limits>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace bench {
namespace {

template <class T>
std::uint32_t checksum(const T* costs, std::size_t length) {
  const auto bits_at = [&](std::size_t at) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, costs + at, sizeof bits);
    return bits;
  };
  // With this many separate sums the loads set the pace, on any instruction set.
  constexpr std::size_t lanes = 32;
  std::uint32_t total = 0;
  std::size_t at = 0;
  if (length >= lanes) {
    std::array<std::uint32_t, lanes> sums{};
    for (; at + lanes <= length; at += lanes) {
      for (std::size_t lane = 0; lane < lanes; ++lane) sums[lane] += bits_at(at + lane);
    }
    for (const std::uint32_t sum : sums) total += sum;
  }
  for (; at < length; ++at) total += bits_at(at);
  return total;
}

}  // namespace

std::size_t workload::slots() const {
  std::size_t total = 0;
  for (int problem = 0; problem < count; ++problem) total += std::min(rows, cols_of(problem));
  return total;
}

workload make_batch(rng& random, generator family, int count, int rows, int cols) {
  workload work{count, rows, cols, {}, family(random, rows, cols)};
  std::visit(
      [&](auto& costs) {
        costs.reserve(work.offset_of(count));
        for (int problem = 1; problem < count; ++problem) {
          const auto next = std::get<std::decay_t<decltype(costs)>>(family(random, rows, cols));
          costs.insert(costs.end(), next.begin(), next.end());
        }
      },
      work.costs);
  return work;
}

workload make_ragged(int rows, const std::vector<std::int32_t>& col_counts,
                     const std::function<cost_array(int)>& costs_of) {
  workload work{static_cast<int>(col_counts.size()), rows, 0, col_counts};
  for (const int cols : col_counts) work.cols = std::max(work.cols, cols);
  // A solver that used the padding would fail, or get a total that is not a number.
  std::vector<float> padded(work.offset_of(work.count), std::numeric_limits<float>::quiet_NaN());
  float* row_start = padded.data();
  for (int problem = 0; problem < work.count; ++problem) {
    const int cols = col_counts[problem];
    const auto costs = std::get<std::vector<float>>(costs_of(problem));
    for (std::ptrdiff_t row = 0; row < rows; ++row, row_start += work.cols) {
      std::copy_n(costs.begin() + row * cols, cols, row_start);
    }
  }
  work.costs = std::move(padded);
  return work;
}

workload make_ragged_detr(rng& random, int count, int queries) {
  std::vector<std::int32_t> counts(count);
  for (std::int32_t& targets : counts) targets = target_count(random);
  return make_ragged(queries, counts,
                     [&](int problem) { return detr(random, queries, counts[problem]); });
}

std::filesystem::path data_folder() {
  const char* given = std::getenv("KUHN_DATA");
  return given != nullptr ? given : KUHN_DEFAULT_DATA;
}

workload read_or_library(const std::string& path, double published_optimum) {
  std::ifstream file(path);
  int side = 0;
  file >> side;
  std::vector<std::int32_t> costs(static_cast<std::size_t>(side) * side);
  for (std::int32_t& cost : costs) file >> cost;
  if (!file) throw std::runtime_error("cannot read an assignment problem from " + path);
  return {1, side, side, {}, std::move(costs), published_optimum};
}

std::uint32_t read_once(const workload& work) {
  return std::visit(
      [&](const auto& costs) {
        if (work.col_counts.empty()) return checksum(costs.data(), costs.size());
        std::uint32_t total = 0;
        const auto* row_start = costs.data();
        for (const int cols : work.col_counts) {
          for (int row = 0; row < work.rows; ++row, row_start += work.cols) {
            total += checksum(row_start, cols);
          }
        }
        return total;
      },
      work.costs);
}

}  // namespace bench
