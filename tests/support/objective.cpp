#include "support/objective.hpp"

#include <algorithm>
#include <cmath>

#include "support/complaint.hpp"
#include "support/fixed_point.hpp"
#include "support/oracle.hpp"

namespace kuhn::test {
namespace {

/// What a float64 solver may lose on each pair, relative to the costs: 1,024 roundings.
constexpr number loss_per_pair = 0x1p-43;

number largest_magnitude(const matrix& costs, number cost_bound, number magnitude_bound) {
  number largest = 0;
  for (const number cost : costs.values) {
    if (cost < cost_bound && std::fabs(cost) < magnitude_bound) {
      largest = std::max(largest, std::fabs(cost));
    }
  }
  return largest;
}

}  // namespace

objective::objective(cost_type type, const matrix& costs, const options& given)
    : is_exact_(is_integer(type)),
      is_transposed_(costs.rows > costs.cols),
      sign_(given.maximize ? -1 : 1),
      limit_(given.cost_limit ? sign_ * *given.cost_limit : inf),
      capped_(std::min(costs.rows, costs.cols), std::max(costs.rows, costs.cols)) {
  for (int row = 0; row < capped_.rows; ++row) {
    for (int col = 0; col < capped_.cols; ++col) {
      const number cost = sign_ * (is_transposed_ ? costs(col, row) : costs(row, col));
      const bool is_valid = cost > -inf;
      if (!is_valid && !given.nan_is_forbidden) status_ = status::invalid_cost;
      capped_(row, col) = is_valid ? std::min(cost, limit_) : limit_;
    }
  }
  if (status_ != status::optimal) return;
  if (limit_ > -inf) best_ = best_matching(capped_);
  for (std::size_t row = 0; row < best_.size(); ++row) {
    unavoidable_infinities_ += capped_(static_cast<int>(row), best_[row]) == inf;
  }
  if (unavoidable_infinities_ > 0 && !given.partial && !given.cost_limit) {
    status_ = status::infeasible;
  }
  has_duals_ = !given.partial && unavoidable_infinities_ == 0;
}

/// The largest magnitude may be a big-M cost, so the next one sets the scale.
number objective::rounding_allowance() const {
  if (is_exact_) return 0;
  const number largest = largest_magnitude(capped_, limit_, inf);
  const number next = largest_magnitude(capped_, limit_, largest);
  return capped_.rows * loss_per_pair * (next > 0 ? next : largest);
}

void objective::require_optimal(const std::int64_t* col_of_row,
                                const std::int64_t* row_of_col) const {
  const std::int64_t* const partners = is_transposed_ ? row_of_col : col_of_row;
  exact_sum excess;
  int infinities = 0;
  for (int row = 0; row < capped_.rows; ++row) {
    const bool is_matched = partners[row] >= 0;
    const number paid = is_matched ? capped_(row, static_cast<int>(partners[row])) : limit_;
    expect(!is_matched || paid < limit_, "a pair is forbidden, or not within the limit");
    if (limit_ == -inf) continue;
    infinities += paid == inf;
    if (paid != inf) excess.add(paid);
    if (capped_(row, best_[row]) != inf) excess.add(-capped_(row, best_[row]));
  }
  expect(infinities == unavoidable_infinities_, "there are ", capped_.rows - infinities,
         " pairs, but could be ", capped_.rows - unavoidable_infinities_);
  expect(excess.rounded() >= 0, "the oracle was beaten");
  expect(excess.rounded() <= rounding_allowance(), "the matching misses the optimum by ",
         excess.rounded(), ", where rounding allows ", rounding_allowance());
}

void objective::require_proof(const double* row_duals, const double* col_duals) const {
  // A dual is a sum of many costs, which a double may be too small for.
  const number largest = largest_magnitude(capped_, inf, inf);
  if (limit_ == -inf || 2 * capped_.rows * largest > facts(cost_type::f64).highest) return;
  const number allowance = capped_.rows * (loss_per_pair * largest + facts(cost_type::f64).tiniest);

  const double* const u = is_transposed_ ? col_duals : row_duals;
  const double* const v = is_transposed_ ? row_duals : col_duals;
  number gap = 0;
  for (int col = 0; col < capped_.cols; ++col) {
    expect(capped_.rows == capped_.cols || sign_ * v[col] <= allowance, "the long side's dual ",
           col, " has the wrong sign: ", v[col]);
    gap -= sign_ * v[col];
  }
  for (int row = 0; row < capped_.rows; ++row) {
    for (int col = 0; col < capped_.cols; ++col) {
      const number slack = capped_(row, col) - sign_ * u[row] - sign_ * v[col];
      expect(slack >= -allowance, "the duals ", u[row], " and ", v[col], " pass the cost ",
             sign_ * capped_(row, col));
    }
    gap += capped_(row, best_[row]) - sign_ * u[row];
  }
  expect(std::fabs(gap) <= allowance, "the duals leave a gap of ", gap);
}

}  // namespace kuhn::test
