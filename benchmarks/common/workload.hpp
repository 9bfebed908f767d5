// A batch of problems in the layout that users have, and what a solver answers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <kuhn/outputs.hpp>
#include <kuhn/status.hpp>
#include <kuhn/views.hpp>

#include "families.hpp"

namespace bench {

/// `[count, rows, cols]` costs, padded to the widest problem.
struct workload {
  int count = 1;
  int rows = 0;
  int cols = 0;
  std::vector<std::int32_t> col_counts{};  ///< Empty unless ragged.
  cost_array costs{};
  std::optional<double> published_optimum{};

  int cols_of(int problem) const { return col_counts.empty() ? cols : col_counts[problem]; }
  std::size_t offset_of(int problem) const {
    return static_cast<std::size_t>(problem) * rows * cols;
  }
  /// The number of pairs in the whole batch.
  std::size_t slots() const;

  /// `data` points to these costs, or to a copy of them on a device.
  template <class Pointer>
  auto view(Pointer data) const {
    const kuhn::batch_view padded(data, count, rows, cols);
    return col_counts.empty() ? padded : decltype(padded)(padded.with_col_counts(col_counts));
  }
};

/// What SciPy gives: for each problem in turn, its pairs sorted by row, and whether it succeeded.
struct answer {
  std::vector<std::int64_t> pair_row;
  std::vector<std::int64_t> pair_col;
  std::vector<kuhn::status> status;

  explicit answer(const workload& work)
      : pair_row(work.slots(), -1),
        pair_col(work.slots(), -1),
        status(work.count, kuhn::status::cancelled) {}

  template <class BatchSolution, class = decltype(BatchSolution::pair_valid)>
  explicit answer(const BatchSolution& solved)
      : pair_row(solved.pair_row.begin(), solved.pair_row.end()),
        pair_col(solved.pair_col.begin(), solved.pair_col.end()),
        status(solved.status) {}
};

/// Asks for the outputs that an `answer` holds.
template <class IndexPointer, class StatusPointer>
kuhn::outputs pairs_and_status(IndexPointer pair_row, IndexPointer pair_col, StatusPointer status) {
  kuhn::outputs out;
  out.pair_row = pair_row;
  out.pair_col = pair_col;
  out.status = status;
  return out;
}

workload make_batch(rng& random, generator family, int count, int rows, int cols);

/// Pads the float costs that `costs_of(problem)` gives, which is called for each problem in turn.
workload make_ragged(int rows, const std::vector<std::int32_t>& col_counts,
                     const std::function<cost_array(int)>& costs_of);

/// `detr` problems with `target_count` columns each.
workload make_ragged_detr(rng& random, int count, int queries);

/// Where real inputs are looked for: `$KUHN_DATA`, or else `shared/data` beside the checkout.
std::filesystem::path data_folder();

/// One of J. E. Beasley's OR-Library files.
workload read_or_library(const std::string& path, double published_optimum);

/// Loads every real cost once: no solver can be faster. Returns a checksum.
std::uint32_t read_once(const workload& work);

}  // namespace bench
