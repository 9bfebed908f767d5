// From a solver's matching to the caller's buffers.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include <kuhn/detail/core/cost_transform.hpp>
#include <kuhn/detail/core/matching_stats.hpp>
#include <kuhn/detail/core/problem.hpp>
#include <kuhn/detail/core/rounding_error.hpp>
#include <kuhn/detail/support/errors.hpp>
#include <kuhn/outputs.hpp>

namespace kuhn::detail {

/// Throws if a buffer cannot hold what the call would write to it.
template <class T>
void validate(const outputs& out, const batch_shape& shape, const rules& given) {
  require(!out.total || out.total.is_wide == std::is_integral_v<T>,
          "outputs.total must be int64 for integer costs, and double for floating costs");
  const bool offsets_fit = lesser(shape.count * shape.cols, shape.joined_cols) <= INT32_MAX;
  require(!given.offset_pair_cols || !out.pair_col || out.pair_col.is_wide || offsets_fit,
          "offset columns may pass 2^31 in this batch: use int64 indices");
}

/// All that the outputs need of a problem, so that they are compiled once for every cost type.
struct problem_form {
  std::int32_t rows;
  std::int32_t cols;
  bool is_transposed;
  bool is_integer;
};

/// One problem's part of a batch's outputs.
struct destination {
  const outputs& out;
  const extent& place;
  std::int32_t padded_rows;
  std::int32_t padded_cols;
};

KUHN_EITHER_SIDE
template <class Group, class Index>
KUHN_HOST_DEVICE KUHN_INLINE void write_map_as(Group& group, Index* __restrict map,
                                               std::int32_t padded,
                                               const std::int32_t* __restrict partners,
                                               std::int32_t size) {
  KUHN_ROLLED
  for (std::int32_t at = group.rank(); at < size; at += group.size()) map[at] = partners[at];
  KUHN_ROLLED
  for (std::int32_t at = size + group.rank(); at < padded; at += group.size()) map[at] = unmatched;
}

KUHN_EITHER_SIDE
template <class Group>
KUHN_HOST_DEVICE KUHN_DEVICE_INLINE void write_map(Group& group, index_pointer map,
                                                   std::int64_t index, std::int32_t padded,
                                                   const std::int32_t* partners,
                                                   std::int32_t size) {
  if (!map) return;
  if (map.is_wide) {
    write_map_as(group, static_cast<std::int64_t*>(map.data) + index * padded, padded, partners,
                 size);
  } else {
    write_map_as(group, static_cast<std::int32_t*>(map.data) + index * padded, padded, partners,
                 size);
  }
}

/// `shift` moves the half-integers that `half_integer_limit` brought in back to the real limit.
KUHN_EITHER_SIDE
template <class Group>
KUHN_HOST_DEVICE KUHN_DEVICE_INLINE void write_side_duals(Group& group, void* side,
                                                          std::int64_t index, std::int32_t padded,
                                                          const double* duals, std::int32_t size,
                                                          double factor, double shift) {
  if (side == nullptr) return;
  double* __restrict const target = static_cast<double*>(side) + index * padded;
  if (shift == 0) {
    KUHN_ROLLED
    for (std::int32_t at = group.rank(); at < size; at += group.size()) {
      target[at] = duals[at] * factor + 0.0;  // No negative zeros.
    }
  } else {
    KUHN_ROLLED
    for (std::int32_t at = group.rank(); at < size; at += group.size()) {
      target[at] = (duals[at] + (duals[at] == ::floor(duals[at]) ? 0 : shift)) * factor + 0.0;
    }
  }
  KUHN_ROLLED
  for (std::int32_t at = size + group.rank(); at < padded; at += group.size()) {
    target[at] = is_smaller(infinity, factor) ? not_a_number : 0;  // NaN if there are no duals.
  }
}

/// With `solved` false, `found` is not read and the duals are NaN.
KUHN_EITHER_SIDE
template <class Group>
KUHN_HOST_DEVICE KUHN_DEVICE_INLINE void write_duals(Group& group, const destination& to,
                                                     const problem_form& costs,
                                                     const matching& found, bool solved,
                                                     const rules& given,
                                                     const cost_transform& read) {
  const double unscaled = read.is_scaled_down() ? 1 / overflow_scale : 1;
  const double factor = solved ? ::copysign(unscaled, read.factor) : not_a_number;
  const bool is_rounded = costs.is_integer && read.limit != ::floor(read.limit);
  const double shift = is_rounded ? given.limit - read.limit : 0;
  const bool flip = costs.is_transposed;
  const bool has_values = solved && costs.rows > 0;
  write_side_duals(group, to.out.row_duals.data, to.place.index, to.padded_rows,
                   flip ? found.v : found.u, has_values ? to.place.rows : 0, factor,
                   flip ? -shift : shift);
  write_side_duals(group, to.out.col_duals.data, to.place.index, to.padded_cols,
                   flip ? found.u : found.v, has_values ? to.place.cols : 0, factor,
                   flip ? shift : -shift);
}

KUHN_HOST_DEVICE KUHN_INLINE void write_pair(const destination& to, std::int32_t slot,
                                             std::int32_t row, std::int64_t col) {
  to.out.pair_row.store(to.place.first_slot + slot, row);
  to.out.pair_col.store(to.place.first_slot + slot, col);
}

/// The real pairs, sorted by the caller's rows. There are more than `pairs` only if the costs
/// changed during the solve.
KUHN_EITHER_SIDE
template <class Group>
KUHN_HOST_DEVICE KUHN_INLINE void write_pairs(Group& group, const destination& to,
                                              const problem_form& costs, const matching& found,
                                              std::int32_t pairs, std::int64_t col_offset) {
  // A few targets among many queries are quicker to rank than to find.
  if (costs.is_transposed &&
      std::int64_t{costs.rows} * costs.rows <= 4 * std::int64_t{costs.cols}) {
    KUHN_ROLLED
    for (std::int32_t own = group.rank(); own < costs.rows; own += group.size()) {
      const std::int32_t row = found.col_of_row[own];
      if (row == unmatched) continue;
      std::int32_t slot = 0;
      for (std::int32_t other = 0; other < costs.rows; ++other) {
        // As unsigned, `unmatched` sorts last.
        slot +=
            static_cast<std::uint32_t>(found.col_of_row[other]) < static_cast<std::uint32_t>(row);
      }
      if (slot < pairs) write_pair(to, slot, row, col_offset + own);
    }
    return;
  }
  const std::int32_t* const partners = costs.is_transposed ? found.row_of_col : found.col_of_row;
  std::int32_t written = 0;
  KUHN_ROLLED
  for (std::int32_t start = 0; start < to.place.rows; start += group.size()) {
    const std::int32_t row = start + group.rank();
    const std::int32_t col = row < to.place.rows ? partners[row] : unmatched;
    const std::int32_t slot = group.exclusive_sum(col != unmatched, written);
    if (col != unmatched && slot < pairs) write_pair(to, slot, row, col_offset + col);
  }
}

/// Everything but the duals. With no pairs in `sums`, `found` is not read. Rank 0 has the total.
KUHN_EITHER_SIDE
template <class Group>
KUHN_HOST_DEVICE KUHN_DEVICE_INLINE void write_matching(Group& group, const destination& to,
                                                        const problem_form& costs,
                                                        const matching& found, status outcome,
                                                        const matching_sums& sums,
                                                        const rules& given) {
  const outputs& out = to.out;
  const extent& place = to.place;
  const bool flip = costs.is_transposed;
  const bool has_pairs = sums.pairs > 0;
  write_map(group, out.col_of_row, place.index, to.padded_rows,
            flip ? found.row_of_col : found.col_of_row, has_pairs ? place.rows : 0);
  write_map(group, out.row_of_col, place.index, to.padded_cols,
            flip ? found.col_of_row : found.row_of_col, has_pairs ? place.cols : 0);

  if (out.pair_row || out.pair_col) {
    if (has_pairs)
      write_pairs(group, to, costs, found, sums.pairs,
                  given.offset_pair_cols ? place.first_col : 0);
    KUHN_ROLLED
    for (std::int32_t slot = sums.pairs + group.rank(); slot < place.slots; slot += group.size()) {
      write_pair(to, slot, 0, 0);
    }
  }
  if (out.pair_problem || out.pair_valid) {
    KUHN_ROLLED
    for (std::int32_t slot = group.rank(); slot < place.slots; slot += group.size()) {
      out.pair_problem.store(place.first_slot + slot, place.index);
      out.pair_valid.store(place.first_slot + slot, slot < sums.pairs);
    }
  }

  if (group.rank() != 0) return;
  out.pair_count.store(place.index, sums.pairs);
  out.status.store(place.index, outcome);
  if (costs.is_integer) {
    out.total.store(place.index, saturate(sums.total));
  } else {
    out.total.store(place.index, outcome == status::optimal ? sums.total.low : not_a_number);
  }
}

/// Every output of a problem that was not solved.
template <class T, class Group>
void write_failure(Group& group, const destination& to, status outcome, const rules& given) {
  const problem_form form{0, 0, false, std::is_integral_v<T>};
  write_duals(group, to, form, {}, false, given, cost_transform::first<T>(given));
  write_matching(group, to, form, {}, outcome, {}, given);
}

}  // namespace kuhn::detail
