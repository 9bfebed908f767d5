#include "support/judge.hpp"

#include <algorithm>
#include <cmath>
#include <exception>

#include "support/backend.hpp"
#include "support/complaint.hpp"
#include "support/fixed_point.hpp"
#include "support/objective.hpp"

namespace kuhn::test {
namespace {

std::int64_t slots_of(const job& call, const result& found, const problem& one) {
  const bool has_counts = call.layout != layout::single && call.layout != layout::separate;
  const bool is_size_on_device = has_counts && backend::is_device() &&
                                 (call.row_counts_on_device || call.col_counts_on_device);
  return is_size_on_device ? std::min(found.rows, found.cols)
                           : std::min(one.costs.rows, one.costs.cols);
}

void require_lengths(const job& call, const result& found) {
  detail::batch_shape shape = detail::make_shape(call.problems.size(), found.rows, found.cols);
  std::int64_t slots = 0;
  for (const problem& one : call.problems) {
    expect(one.costs.rows <= found.rows && one.costs.cols <= found.cols, "the view is too small");
    slots += slots_of(call, found, one);
  }
  detail::for_each_output(
      shape, slots,
      [](std::size_t length, const auto& values) {
        expect(values.size() == length, "an output has ", values.size(), " entries, not ", length);
      },
      found);
}

/// Walks through a batch, one problem at a time.
class judge {
 public:
  judge(const job& call, const result& found) : call_(call), found_(found) {}

  void hear(const problem& one) {
    const objective goal(call_.type, one.costs, call_.options);
    const status expected = one.bad_rows || one.bad_cols ? status::invalid_size : goal.status();
    expect(found_.status[index_] == expected, "the status is \"", describe(found_.status[index_]),
           "\", not \"", describe(expected), "\"");
    const bool is_solved = expected == status::optimal;
    const int rows = is_solved ? one.costs.rows : 0;
    const int cols = is_solved ? one.costs.cols : 0;
    const std::int64_t slots = slots_of(call_, found_, one);

    check_map(col_of_row(), found_.rows, rows, row_of_col(), cols);
    check_map(row_of_col(), found_.cols, cols, col_of_row(), rows);
    check_pairs(rows, slots);
    check_total(one.costs, is_solved);
    if (is_solved) goal.require_optimal(col_of_row(), row_of_col());
    const bool has_duals = is_solved && goal.has_duals();
    check_spare_duals(row_duals(), found_.rows, rows, has_duals);
    check_spare_duals(col_duals(), found_.cols, cols, has_duals);
    if (has_duals) goal.require_proof(row_duals(), col_duals());

    ++index_;
    first_slot_ += slots;
    first_col_ += one.costs.cols;
  }

  std::int64_t index() const { return index_; }

 private:
  const std::int64_t* col_of_row() const { return found_.col_of_row.data() + index_ * found_.rows; }
  const std::int64_t* row_of_col() const { return found_.row_of_col.data() + index_ * found_.cols; }
  const double* row_duals() const { return found_.row_duals.data() + index_ * found_.rows; }
  const double* col_duals() const { return found_.col_duals.data() + index_ * found_.cols; }

  static void check_map(const std::int64_t* map, std::int64_t padded, int size,
                        const std::int64_t* inverse, int other_size) {
    for (int at = 0; at < padded; ++at) {
      if (map[at] == -1) continue;
      expect(at < size && map[at] >= 0 && map[at] < other_size, "a map has ", map[at], " at ", at);
      expect(inverse[map[at]] == at, "the two maps disagree");
    }
  }

  void check_slot(std::int64_t slot, bool is_valid, std::int64_t row, std::int64_t col) const {
    const std::int64_t at = first_slot_ + slot;
    expect(found_.pair_valid[at] == is_valid, "pair_valid is wrong in slot ", slot);
    expect(found_.pair_problem[at] == index_, "pair_problem is wrong in slot ", slot);
    expect(found_.pair_row[at] == row && found_.pair_col[at] == col, "slot ", slot, " holds (",
           found_.pair_row[at], ", ", found_.pair_col[at], "), not (", row, ", ", col, ")");
  }

  void check_pairs(int rows, std::int64_t slots) const {
    const std::int64_t offset = call_.options.offset_pair_cols ? first_col_ : 0;
    std::int64_t slot = 0;
    for (int row = 0; row < rows; ++row) {
      if (col_of_row()[row] >= 0) check_slot(slot++, true, row, offset + col_of_row()[row]);
    }
    expect(found_.pair_count[index_] == slot, "pair_count is ", found_.pair_count[index_]);
    for (; slot < slots; ++slot) check_slot(slot, false, 0, 0);
  }

  void check_total(const matrix& costs, bool is_solved) const {
    exact_sum sum;
    number magnitudes = 0;
    for (int row = 0; row < costs.rows; ++row) {
      if (col_of_row()[row] < 0) continue;
      const number cost = costs(row, static_cast<int>(col_of_row()[row]));
      expect(std::isfinite(cost), "a pair costs ", cost);
      sum.add(cost);
      magnitudes += std::fabs(cost);
    }
    const number total = found_.total[index_];
    const number allowance = found_.pair_count[index_] * 0x1p-52L * magnitudes;
    const bool may_overflow = magnitudes > facts(cost_type::f64).highest;
    const bool is_right = is_integer(call_.type) ? total == round_to(cost_type::i64, sum.rounded())
                          : !is_solved           ? std::isnan(total)
                          : std::isfinite(total) ? std::fabs(total - sum.rounded()) <= allowance
                                                 : may_overflow;
    expect(is_right, "the total is ", total, ", but the pairs sum to ", sum.rounded());
  }

  static void check_spare_duals(const double* duals, std::int64_t padded, int size,
                                bool has_duals) {
    for (int at = has_duals ? size : 0; at < padded; ++at) {
      expect(has_duals ? duals[at] == 0 : std::isnan(duals[at]), "spare dual ", at, " is ",
             duals[at]);
    }
  }

  const job& call_;
  const result& found_;
  std::int64_t index_ = 0;
  std::int64_t first_slot_ = 0;
  std::int64_t first_col_ = 0;
};

}  // namespace

std::string fault_in(const job& call, const result& found) {
  judge court(call, found);
  try {
    require_lengths(call, found);
    for (const problem& one : call.problems) court.hear(one);
  } catch (const std::runtime_error& fault) {
    return "problem " + std::to_string(court.index()) + ": " + fault.what();
  }
  return {};
}

std::string fault_in(const job& call) {
  try {
    if (call.wanted_outputs == all_outputs) return fault_in(call, solve(call));
    job whole = call;
    whole.wanted_outputs = all_outputs;
    const result found = solve(whole);
    expect(agrees_with(solve(call), found), "leaving out some outputs changed the others");
    return fault_in(whole, found);
  } catch (const std::exception& fault) {
    return fault.what();
  }
}

}  // namespace kuhn::test
