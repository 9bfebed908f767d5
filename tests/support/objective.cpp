#include "support/objective.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "support/complaint.hpp"
#include "support/fixed_point.hpp"
#include "support/oracle.hpp"

namespace kuhn::test {
namespace {

/// What a float64 solver may lose on each pair, relative to the costs: 1,024 roundings.
constexpr number loss_per_pair = 0x1p-43;

/// A large value is at least this many times any smaller cost.
constexpr number least_gap = 0x1p9;
/// Large values are of one size if they are within this factor.
constexpr number widest_size = 0x1p16;
constexpr int most_sizes = 3;

/// The distinct magnitudes of the costs below `bound`, the largest first, and then 0.
std::vector<number> magnitudes_of(const std::vector<number>& costs, number bound) {
  std::vector<number> magnitudes{0};
  for (const number cost : costs) {
    if (cost < bound) magnitudes.push_back(std::fabs(cost));
  }
  std::sort(magnitudes.begin(), magnitudes.end(), std::greater<>());
  magnitudes.erase(std::unique(magnitudes.begin(), magnitudes.end()), magnitudes.end());
  return magnitudes;
}

/// The largest cost that is left once the large values are counted apart. A matching that pays
/// nothing but zeros and large values does not show the solver how small the other costs are, so
/// then only values from 2^24 up are counted apart.
number ordinary_scale(const std::vector<number>& costs, const std::vector<number>& paid) {
  const std::vector<number> all = magnitudes_of(costs, inf);
  const std::vector<number> own = magnitudes_of(paid, inf);
  const number least_paid = own.size() > 1 ? own.end()[-2] : inf;
  const bool shows_no_size =
      (paid.size() <= 32 && least_paid >= 0x1p24) || std::count(paid.begin(), paid.end(), 0) > 0;
  number top = all[0];
  number scale = top;
  for (int at = 1, sizes = 0; all[at - 1] > 0 && all[at] > 0 && sizes < most_sizes; ++at) {
    if (top > widest_size * all[at - 1]) break;
    if (all[at - 1] < least_gap * all[at]) continue;
    top = all[at];
    ++sizes;
    if (least_paid <= top) scale = top;
    if (shows_no_size) scale = std::min(scale, std::max<number>(top, 0x1p14));
  }
  return scale;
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

number objective::rounding_allowance(const std::vector<number>& paid) const {
  if (is_exact_) return 0;
  // The one largest magnitude is counted apart whatever its size.
  const std::vector<number> allowed = magnitudes_of(capped_.values, limit_);
  const number next = allowed[allowed.size() > 2 ? 1 : 0];
  return capped_.rows * loss_per_pair * std::min(next, ordinary_scale(capped_.values, paid));
}

void objective::require_optimal(const std::int64_t* col_of_row,
                                const std::int64_t* row_of_col) const {
  const std::int64_t* const partners = is_transposed_ ? row_of_col : col_of_row;
  exact_sum excess;
  int infinities = 0;
  std::vector<number> payments;
  for (int row = 0; row < capped_.rows; ++row) {
    const bool is_matched = partners[row] >= 0;
    const number paid = is_matched ? capped_(row, static_cast<int>(partners[row])) : limit_;
    expect(!is_matched || paid < limit_, "a pair is forbidden, or not within the limit");
    if (limit_ == -inf) continue;
    payments.push_back(paid);
    infinities += paid == inf;
    if (paid != inf) excess.add(paid);
    if (capped_(row, best_[row]) != inf) excess.add(-capped_(row, best_[row]));
  }
  expect(infinities == unavoidable_infinities_, "there are ", capped_.rows - infinities,
         " pairs, but could be ", capped_.rows - unavoidable_infinities_);
  expect(excess.rounded() >= 0, "the oracle was beaten");
  if (excess.rounded() == 0) return;
  const number allowance = rounding_allowance(payments);
  expect(excess.rounded() <= allowance, "the matching misses the optimum by ", excess.rounded(),
         ", where rounding allows ", allowance);
}

void objective::require_proof(const double* row_duals, const double* col_duals) const {
  // A dual is a sum of many costs, which a double may be too small for.
  number largest = 0;
  for (const number cost : capped_.values) {
    if (cost < inf) largest = std::max(largest, std::fabs(cost));
  }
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
