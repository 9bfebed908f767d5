// How a group prepares a detection problem on the device.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include <kuhn/detail/gpu/dispatch/runtime.cuh>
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

  KUHN_HOST_DEVICE KUHN_INLINE matrix_maker(device_arena& for_rows, device_arena& for_cols,
                                            const detection_costs& costs, const batch_shape& shape)
      : made_(for_rows.take<prepared_detections>(1)), shape_(shape) {
    device_arena sizer;
    carve(sizer, costs);
    table_memory_ = for_cols.take<unsigned char>(sizer.used());
  }

  template <class Group>
  KUHN_DEVICE matrix_type make(Group& group, const detection_costs& costs,
                               const extent& place) const {
    // One copy for the group: in every thread it would take half of the registers.
    if (group.rank() == 0) {
      device_arena memory(table_memory_);
      *made_ = {costs.matrix(place), carve(memory, costs), &costs.out, {}};
    }
    group.sync();
    detection_faults faults;
    if (made_->source.targets > 0) {
      const std::int32_t kinds =
          prepare_targets(group, made_->source, place.cols, made_->tables, faults);
      for_each_own(group, place.rows, [&](std::int32_t query) {
        prepare_query(*made_, kinds, query);
        if (made_->is_bad(query)) faults.has_bad_query = 1;
      });
    }
    faults = group.reduce(faults);
    if (group.rank() == 0) made_->faults = faults;
    group.sync();
    return *made_;
  }

 private:
  /// Few images show more classes than this. Room for all would push the solver's state out of
  /// shared memory, so the others' class costs are worked out with each pair's cost.
  static constexpr std::int32_t most_kinds = 16;
  static constexpr std::int32_t most_class_costs = 12 << 10;

  KUHN_HOST_DEVICE KUHN_INLINE detection_tables carve(device_arena& memory,
                                                      const detection_costs& costs) const {
    const auto kinds = lesser<std::int32_t>(most_kinds, most_class_costs / greater(shape_.rows, 1));
    return {memory, costs, shape_, kinds, 0};
  }

  KUHN_DEVICE static void prepare_query(const prepared_detections& made, std::int32_t kinds,
                                        std::int32_t query) {
    const detection_matrix& source = made.source;
    const detection_tables& tables = made.tables;
    const one_lane::softmax all = source.softmax_of(query);
    if (tables.softmaxes != nullptr) tables.softmaxes[query] = all;
    one_lane::floats canary = expose({0}, all.sum);
    source.for_each_logit(
        query, kinds, [&](std::int32_t kind) { return tables.label_of_kind[kind]; },
        [&](std::int32_t kind, one_lane::floats logit) {
          canary = expose(canary, logit);
          if (kind < tables.stored_kinds) store(tables.class_costs_of(kind) + query, logit);
        });
    store_box(tables.query_boxes + query, tables.query_stride,
              detection_matrix::box_at(source.boxes, query, canary));
    KUHN_ROLLED
    for (std::int32_t kind = 0; kind < lesser(kinds, tables.stored_kinds); ++kind) {
      float* const entry = tables.class_costs_of(kind) + query;
      store(entry, class_cost(source.rule, {*entry}, all));
    }
  }

  prepared_detections* made_;
  const batch_shape& shape_;
  unsigned char* table_memory_;
};

}  // namespace kuhn::detail::gpu
