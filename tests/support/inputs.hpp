// A job's costs and counts, laid out in the memory of the linked back end.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <kuhn/views.hpp>

#include "support/guarded_buffer.hpp"
#include "support/job.hpp"

namespace kuhn::test {

struct strided_array {
  const void* origin;
  std::int64_t count;
  std::int64_t rows;
  std::int64_t cols;
  kuhn::strides strides;
};

class inputs {
 public:
  /// Whatever is not a cost is NaN or, for integers, the value that would win.
  explicit inputs(const job& call);
  /// Costs that the test has laid out itself.
  explicit inputs(const strided_array& array) : arrays{array} {}
  inputs(const inputs&) = delete;
  inputs& operator=(const inputs&) = delete;

  /// One array, or one for each separate matrix, or the two arrays of points.
  std::vector<strided_array> arrays;
  std::optional<counts> row_counts;  ///< Absent where the padded size says it all.
  std::optional<counts> col_counts;
  std::optional<std::int64_t> max_cols;

  void require_unchanged() const;

 private:
  struct block {
    const matrix* values;
    std::int64_t problem;
    std::int64_t first_col;
  };

  void add_array(const job& call, std::array<std::int64_t, 3> sizes,
                 const std::vector<block>& blocks);
  std::optional<counts> add_counts(const job& call, const std::vector<std::int64_t>& sizes,
                                   std::int64_t padded, bool on_device);

  std::vector<std::pair<bytes, guarded_buffer>> stored_;
  std::vector<bytes> host_counts_;
};

}  // namespace kuhn::test
