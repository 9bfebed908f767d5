// What one problem asks for, once its options are applied, and whether an answer achieves it.
#pragma once

#include <cstdint>
#include <vector>

#include <kuhn/status.hpp>

#include "support/job.hpp"

namespace kuhn::test {

class objective {
 public:
  objective(cost_type type, const matrix& costs, const options& given);

  kuhn::status status() const { return status_; }

  /// These throw `std::runtime_error`, and take arrays in the caller's orientation.
  void require_optimal(const std::int64_t* col_of_row, const std::int64_t* row_of_col) const;
  void require_proof(const double* row_duals, const double* col_duals) const;

  /// False under `partial`, or where an infinite limit leaves a line unmatched.
  bool has_duals() const { return has_duals_; }

 private:
  number rounding_allowance(const std::vector<number>& paid) const;

  bool is_exact_;
  bool is_transposed_;
  number sign_;
  number limit_;
  /// To be minimised, short side first: min(cost, limit), with forbidden pairs at infinity.
  matrix capped_;
  std::vector<int> best_;
  int unavoidable_infinities_ = 0;
  kuhn::status status_ = status::optimal;
  bool has_duals_ = false;
};

}  // namespace kuhn::test
