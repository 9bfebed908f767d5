// How a group prepares a detection problem on the device.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include <kuhn/detail/gpu/dispatch/runtime.cuh>
#include <kuhn/detail/gpu/rows/tile.cuh>
#include <kuhn/detail/sources/detection/device_queries.cuh>
#include <kuhn/detail/sources/detection/hooks.hpp>
#include <kuhn/detail/sources/detection/prepared.hpp>
#include <kuhn/detail/sources/device_traits.cuh>

namespace kuhn::detail::gpu {

/// `device_finder` brings this overload into view.
inline void add_pointers(device_finder& finder, const detection_costs& costs,
                         const batch_shape& shape) {
  if (shape.count == 0) return;
  finder.add(costs.out.has_bad_query.data, "an output");
  if (shape.rows == 0 || shape.cols == 0) return;
  for (std::int32_t array = 0; array < costs.predicted.count; ++array) {
    finder.add(costs.predicted.logits[array], "logits");
    finder.add(costs.predicted.boxes[array], "boxes");
  }
  finder.add(costs.wanted.labels, "labels");
  finder.add(costs.wanted.boxes, "target boxes");
  finder.add(costs.out.pair_layer.data, "an output");
  finder.add(costs.out.pair_image.data, "an output");
}

template <>
inline constexpr std::int64_t cost_weight<detection_costs> = 16;

template <>
class matrix_maker<detection_costs> {
 public:
  using matrix_type = prepared_detections;

  KUHN_EITHER_SIDE
  template <class RowArena>
  KUHN_HOST_DEVICE KUHN_INLINE matrix_maker(RowArena& for_rows, device_arena& for_cols,
                                            const detection_costs& costs, const batch_shape& shape)
      : made_(for_rows.template take<prepared_detections>(1)), shape_(shape) {
    device_arena sizer;
    carve(sizer, costs);
    table_memory_ = for_cols.take<unsigned char>(sizer.used());
  }

  KUHN_DEVICE void set_up(const detection_costs& costs) const {
    device_arena memory(table_memory_);
    made_->tables = carve(memory, costs);
    made_->out = &costs.out;
  }

  template <class Group>
  KUHN_DEVICE matrix_type make(Group& group, const detection_costs& costs, const extent& place,
                               const rules& /*given*/) const {
    // One copy for the group: in every thread it would take half of the registers.
    if (group.rank() == 0) made_->source = costs.matrix(place);
    group.sync();
    detection_faults faults;
    std::int32_t kinds = 0;
    if (made_->source.targets > 0) {
      kinds = prepare_targets(group, made_->source, place.cols, made_->tables, faults);
      prepare_queries(group, *made_, place.rows, faults);
      group.sync();
      prepare_class_costs(group, *made_, place.rows, kinds, faults);
    }
    faults = group.reduce(faults);
    // Only the first thread's copy is used.
    return {made_->source, made_->tables, made_->out, faults, kinds <= made_->tables.stored_kinds};
  }

 private:
  /// Few images show more classes than this. Room for all would push the solver's state out of
  /// shared memory, so the others' class costs are worked out with each pair's cost.
  static constexpr std::int32_t most_kinds = 16;
  static constexpr std::int32_t most_class_costs = 12 << 10;

  KUHN_HOST_DEVICE KUHN_INLINE detection_tables carve(device_arena& memory,
                                                      const detection_costs& costs) const {
    const auto kinds = lesser<std::int32_t>(most_kinds, most_class_costs / greater(shape_.rows, 1));
    return {memory, costs, shape_, kinds, padded(shape_.rows) - shape_.rows, true};
  }

  prepared_detections* made_;
  const batch_shape& shape_;
  unsigned char* table_memory_;
};

/// One target's costs, from its box in registers and whole chunks of the queries' tables.
struct target_line {
  detection_cost rule;
  one_lane::box target;
  const float* query_boxes;
  const float* class_costs;
  std::int64_t stride;
  float ceiling;
  float sign;
  float invalid;
};

template <int Count>
KUHN_DEVICE void load_chunks(const target_line& line, std::int32_t /*row*/, std::int32_t /*length*/,
                             const std::int32_t (&indices)[Count], chunk<float> (&costs)[Count]) {
  static_assert(Count == 1);
  constexpr int fields = detection_tables::box_fields;
  chunk<float> boxes[fields];
#pragma unroll
  for (int field = 0; field < fields; ++field) {
    boxes[field] = chunk_at(line.query_boxes + field * line.stride, indices[0]);
  }
  const chunk<float> of_class = chunk_at(line.class_costs, indices[0]);
#pragma unroll
  for (int step = 0; step < chunk_length; ++step) {
    float query[fields];
#pragma unroll
    for (int field = 0; field < fields; ++field) query[field] = boxes[field][step];
    const one_lane::floats cost = pair_cost(line.rule, one_lane::load_box(query, 1), line.target,
                                            {of_class[step]}, line.ceiling);
    costs[0][step] = signed_cost(cost.value, line.sign, line.invalid);
  }
}

template <>
struct copying_lines<problem<prepared_detections>> {
  static constexpr int copy_batch = chunk_length;

  const problem<prepared_detections>& costs;
  const cost_transform& read;

  /// To a first attempt, with more queries than targets, and all class costs stored.
  KUHN_DEVICE bool applies() const {
    return read.kind == cost_transform::stage::as_given && costs.is_transposed &&
           costs.matrix.has_all_kinds;
  }
  KUHN_DEVICE static bool has_contiguous_rows() { return false; }

  KUHN_DEVICE target_line prepare(std::int32_t target) const {
    const prepared_detections& made = costs.matrix;
    const detection_tables& tables = made.tables;
    return {made.source.rule,
            one_lane::load_box(tables.target_boxes + target, tables.target_stride),
            tables.query_boxes,
            tables.class_costs_of(tables.kind_of_col[target]),
            tables.query_stride,
            made.ceiling(),
            read.factor_as<float>(),
            invalid_cost_for(read)};
  }
};

}  // namespace kuhn::detail::gpu
