// What a detection problem adds to the pipeline: an order for bad queries, and outputs in terms of
// layers, images, queries and targets.
#pragma once

#include <cstdint>

#include <kuhn/detail/core/pipeline.hpp>
#include <kuhn/detail/sources/detection/prepared.hpp>

namespace kuhn::detail {

/// All bad queries cost the same for any target, so dealing again keeps the matching optimal.
KUHN_HOST_DEVICE inline void put_bad_queries_in_order(const prepared_detections& costs,
                                                      std::int32_t queries,
                                                      std::int32_t* col_of_query,
                                                      std::int32_t* query_of_col) {
  std::int32_t to_deal = 0;
  KUHN_ROLLED
  for (std::int32_t query = 0; query < queries; ++query) {
    if (!costs.is_bad(query) || col_of_query[query] == unmatched) continue;
    query_of_col[col_of_query[query]] = unmatched;
    col_of_query[query] = unmatched;
    ++to_deal;
  }
  KUHN_ROLLED
  for (std::int32_t query = 0, col = 0; to_deal > 0; --to_deal, ++query, ++col) {
    while (!costs.is_bad(query)) ++query;
    while (query_of_col[col] != unmatched) ++col;
    query_of_col[col] = query;
    col_of_query[query] = col;
  }
}

KUHN_EITHER_SIDE
template <class Group>
KUHN_HOST_DEVICE KUHN_INLINE void settle_ties(Group& group,
                                              const problem<prepared_detections>& costs,
                                              const matching& found) {
  if (costs.matrix.faults.has_bad_query == 0) return;
  const bool flip = costs.is_transposed;
  group.sync();  // The total may still be being summed.
  if (group.rank() == 0) {
    put_bad_queries_in_order(costs.matrix, flip ? costs.cols : costs.rows,
                             flip ? found.row_of_col : found.col_of_row,
                             flip ? found.col_of_row : found.row_of_col);
  }
  group.sync();
}

KUHN_HOST_DEVICE KUHN_INLINE std::int64_t read_back(index_pointer written, std::int64_t at) {
  if (!written) return 0;
  return written.is_wide ? static_cast<const std::int64_t*>(written.data)[at]
                         : static_cast<const std::int32_t*>(written.data)[at];
}

/// Says which layer and image each slot belongs to.
KUHN_EITHER_SIDE
template <class Group>
KUHN_HOST_DEVICE KUHN_INLINE void write_origin(Group& group, const detection_outputs& out,
                                               const detection_matrix& source, const extent& place,
                                               bool has_bad_query) {
  KUHN_ROLLED
  for (std::int32_t slot = group.rank(); slot < place.slots; slot += group.size()) {
    out.pair_layer.store(place.first_slot + slot, source.layer);
    out.pair_image.store(place.first_slot + slot, source.image);
  }
  if (group.rank() == 0) out.has_bad_query.store(place.index, has_bad_query);
}

inline void finish_cancelled_outputs(const detection_costs& costs, const extent& place) {
  lone_thread group;
  write_origin(group, costs.out, costs.matrix(place), place, false);
}

/// Turns the written rows and columns into the image's queries and targets.
KUHN_EITHER_SIDE
template <class Group>
KUHN_HOST_DEVICE KUHN_INLINE void finish_outputs(Group& group,
                                                 const problem<prepared_detections>& costs,
                                                 const matching& /*found*/, const destination& to,
                                                 std::int32_t pairs, const rules& given) {
  group.sync();
  const prepared_detections& own = costs.matrix;
  const detection_matrix& source = own.source;
  const extent& place = to.place;
  const std::int64_t written_offset = given.offset_pair_cols ? place.first_col : 0;
  const std::int64_t wanted_offset = given.offset_pair_cols ? source.first_target : 0;
  KUHN_ROLLED
  for (std::int32_t slot = group.rank(); slot < pairs; slot += group.size()) {
    const std::int64_t at = place.first_slot + slot;
    const auto col = static_cast<std::int32_t>(read_back(to.out.pair_col, at) - written_offset);
    to.out.pair_row.store(at, read_back(to.out.pair_row, at) + source.first_query);
    to.out.pair_col.store(at, col % source.targets + wanted_offset);
  }
  write_origin(group, *own.out, source, place, own.faults.has_bad_query != 0);
}

}  // namespace kuhn::detail
