// A warm start, as one problem's solver sees it.
#pragma once

#include <cstdint>

#include <kuhn/detail/core/batch_shape.hpp>
#include <kuhn/detail/core/cost_transform.hpp>
#include <kuhn/detail/support/numbers.hpp>

namespace kuhn::detail {

/// Column duals to start from, in the solver's orientation and sign. The rows' duals follow from
/// them. Nothing can be assumed of the values: they may be positive, huge, or not whole numbers.
struct dual_hint {
  const double* duals = nullptr;
  bool is_negated = false;

  KUHN_HOST_DEVICE explicit operator bool() const { return duals != nullptr; }

  /// Always finite: NaN and the infinities read as 0.
  KUHN_HOST_DEVICE double v(std::int32_t col) const {
    const double given = duals[col];
    if (!is_smaller(magnitude_of(given), infinity)) return 0;
    return is_negated ? negated(given) : given;
  }
};

/// `options.warm_start` as plain data.
struct batch_hint {
  const double* row_duals = nullptr;
  const double* col_duals = nullptr;

  /// Only a first attempt gets a hint. Later ones read other costs, and by then the outputs may
  /// have overwritten it.
  KUHN_HOST_DEVICE dual_hint of_problem(const batch_shape& shape, std::int64_t index,
                                        bool is_transposed, const cost_transform& read) const {
    if (row_duals == nullptr || read.kind != cost_transform::stage::as_given) return {};
    return {is_transposed ? row_duals + index * shape.rows : col_duals + index * shape.cols,
            is_smaller(read.factor, 0)};
  }
};

template <class Memory>
batch_hint make_hint(const options& given, const batch_shape& shape) {
  const warm_start& start = given.warm_start.checked_for<Memory>(shape);
  return {start.row_duals(), start.col_duals()};
}

}  // namespace kuhn::detail
