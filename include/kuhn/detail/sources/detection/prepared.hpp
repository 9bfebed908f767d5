// A detection problem with all that depends on one query, one target, or one query and one class
// worked out beforehand. Each back end prepares the queries in its own way.
#pragma once

#include <cstddef>
#include <cstdint>

#include <kuhn/detail/sources/detection/costs.hpp>

namespace kuhn::detail {

struct detection_tables {
  static constexpr std::size_t box_fields = sizeof(one_lane::box) / sizeof(float);

  std::int32_t query_stride;
  std::int32_t target_stride;
  /// The first so many kinds have their class costs stored.
  std::int32_t stored_kinds;
  float* query_boxes;
  float* target_boxes;
  /// A kind is a label that occurs among the targets, numbered by where it first does.
  std::int32_t* kind_of_col;
  std::int32_t* label_of_kind;
  std::int32_t* label_of_col;
  float* class_costs;            ///< [stored_kinds, query_stride]
  one_lane::softmax* softmaxes;  ///< If asked for, or if some kinds may not be stored.

  detection_tables() = default;

  /// Rows of the tables are `spare` longer than the batch's.
  KUHN_EITHER_SIDE
  template <class Arena>
  KUHN_HOST_DEVICE KUHN_INLINE detection_tables(Arena& memory, const detection_costs& costs,
                                                const batch_shape& shape, std::int32_t most_kinds,
                                                std::int32_t spare, bool keeps_softmaxes = false)
      : query_stride(shape.rows + spare), target_stride(shape.cols + spare) {
    const std::int32_t kinds =
        lesser(shape.cols / costs.rule.target_repeats, costs.predicted.classes);
    stored_kinds = lesser(kinds, most_kinds);
    query_boxes = memory.template take<float>(box_fields * query_stride);
    target_boxes = memory.template take<float>(box_fields * target_stride);
    kind_of_col = memory.template take<std::int32_t>(shape.cols);
    label_of_kind = memory.template take<std::int32_t>(kinds);
    label_of_col = memory.template take<std::int32_t>(shape.cols);
    class_costs = memory.template take<float>(std::size_t{1} * stored_kinds * query_stride);
    const bool needs_softmaxes =
        (keeps_softmaxes || stored_kinds < kinds) && costs.rule.class_term == class_term::softmax;
    softmaxes = needs_softmaxes ? memory.template take<one_lane::softmax>(shape.rows) : nullptr;
  }

  KUHN_HOST_DEVICE KUHN_INLINE float* class_costs_of(std::int32_t kind) const {
    return class_costs + std::int64_t{kind} * query_stride;
  }
};

/// What preparing a problem found wrong with it.
struct detection_faults {
  std::int32_t has_bad_query = 0;
  std::int32_t has_bad_target = 0;

  KUHN_HOST_DEVICE void merge(const detection_faults& other) {
    has_bad_query |= other.has_bad_query;
    has_bad_target |= other.has_bad_target;
  }
};

struct prepared_detections {
  using value_type = float;

  detection_matrix source;
  detection_tables tables;
  const detection_outputs* out;
  detection_faults faults;
  /// Whether every kind's class costs are stored. Only the device sets this.
  bool has_all_kinds = false;

  KUHN_HOST_DEVICE float ceiling() const {
    return faults.has_bad_target != 0 ? bad_target_cost : bad_query_cost;
  }

  KUHN_HOST_DEVICE bool is_bad(std::int32_t query) const {
    return !one_lane::is_usable({tables.query_boxes[query]});
  }

  KUHN_HOST_DEVICE KUHN_INLINE float operator()(std::int32_t query, std::int32_t col) const {
    const std::int32_t kind = tables.kind_of_col[col];
    one_lane::floats of_class;
    if (kind < tables.stored_kinds) {
      of_class = {tables.class_costs_of(kind)[query]};
    } else {
      const auto all = tables.softmaxes == nullptr ? one_lane::softmax{} : tables.softmaxes[query];
      of_class = class_cost(source.rule, {source.logits(query, tables.label_of_col[col])}, all);
    }
    return pair_cost(source.rule,
                     one_lane::load_box(tables.query_boxes + query, tables.query_stride),
                     one_lane::load_box(tables.target_boxes + col, tables.target_stride), of_class,
                     ceiling())
        .value;
  }
};

/// Fills the targets' tables, and returns the number of kinds. `faults` is each thread's own.
KUHN_EITHER_SIDE
template <class Group>
KUHN_HOST_DEVICE KUHN_INLINE std::int32_t prepare_targets(Group& group,
                                                          const detection_matrix& source,
                                                          std::int32_t cols,
                                                          const detection_tables& tables,
                                                          detection_faults& faults) {
  KUHN_ROLLED
  for (std::int32_t col = group.rank(); col < cols; col += group.size()) {
    const detection_matrix::target own = source.target_at(col);
    store_box(tables.target_boxes + col, tables.target_stride, own.box);
    tables.label_of_col[col] = own.label;
    if (!own.is_valid) faults.has_bad_target = 1;
  }
  group.sync();

  std::int32_t kinds = 0;
  KUHN_ROLLED
  for (std::int32_t start = 0; start < cols; start += group.size()) {
    const std::int32_t col = start + group.rank();
    const std::int32_t label = tables.label_of_col[col < cols ? col : 0];
    std::int32_t first = 0;
    while (tables.label_of_col[first] != label) ++first;
    const std::int32_t kind = group.exclusive_sum(first == col, kinds);
    if (first == col) tables.label_of_kind[kind] = label;
    // For now, the other columns of a kind point to its first.
    if (col < cols) tables.kind_of_col[col] = first == col ? kind : ~first;
  }
  group.sync();

  KUHN_ROLLED
  for (std::int32_t col = group.rank(); col < cols; col += group.size()) {
    const std::int32_t kind = tables.kind_of_col[col];
    if (kind < 0) tables.kind_of_col[col] = tables.kind_of_col[~kind];
  }
  return kinds;
}

}  // namespace kuhn::detail
