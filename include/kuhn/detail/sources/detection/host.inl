// Detection costs for a vector of queries, or of targets, at a time.

#include <kuhn/detail/sources/detection/formula.inl>

/// Turns the raw boxes and logits of `detection_block` queries into what the tables are to hold.
/// A softmax reads `all_logits`, which is `[classes, detection_block]`. Returns whether one is bad.
KUHN_ISA inline bool prepare_queries(const prepared_detections& costs, std::int32_t kinds,
                                     std::int32_t first, const float* all_logits) {
  const detection_cost rule = costs.source.rule;
  const detection_tables tables = costs.tables;
  const std::int64_t stride = tables.query_stride;
  const std::int64_t classes = rule.class_term == class_term::softmax ? costs.source.classes : 0;
  std::uint32_t bad_lanes = 0;
  for (std::int32_t at = 0; at < detection_block; at += lanes<float>) {
    softmax all = empty_softmax();
    for (std::int64_t label = 0; label < classes; ++label) {
      all.peak = max(load(all_logits + label * detection_block + at), all.peak);
    }
    floats parts[softmax_parts];
    for (int part = 0; part < softmax_parts; ++part) {
      floats sum = splat(0.0F);
      for (std::int64_t label = part; label < classes; label += softmax_parts) {
        sum = sum + exponential(load(all_logits + label * detection_block + at) - all.peak);
      }
      parts[part] = sum;
    }
    all.sum = sum_of_parts(parts);
    floats canary = expose(splat(0.0F), all.sum);
    for (std::int32_t kind = 0; kind < kinds; ++kind) {
      float* const entry = tables.class_costs_of(kind) + first + at;
      canary = expose(canary, load(entry));
      store(entry, class_cost(rule, load(entry), all));
    }
    float* const fields = tables.query_boxes + first + at;
    const box own = make_box(load(fields), load(fields + stride), load(fields + 2 * stride),
                             load(fields + 3 * stride), canary);
    store_box(fields, stride, own);
    bad_lanes |= equal_bits(own.x, own.x) ^ ((1U << lanes<float>)-1);
  }
  return bad_lanes != 0;
}

/// One box against `count` others. `of_class` may be `values`.
KUHN_ISA inline void box_costs(const prepared_detections& costs, const one_lane::box& one,
                               const float* others, std::int64_t stride, const float* of_class,
                               std::int32_t count, float* values) {
  const detection_cost rule = costs.source.rule;
  const float ceiling = costs.ceiling();
  const box own{splat(one.x.value),      splat(one.y.value),      splat(one.width.value),
                splat(one.height.value), splat(one.left.value),   splat(one.top.value),
                splat(one.right.value),  splat(one.bottom.value), splat(one.area.value)};
  std::int32_t at = 0;
  for (; at + lanes<float> <= count; at += lanes<float>) {
    store(values + at,
          pair_cost(rule, own, load_box(others + at, stride), load(of_class + at), ceiling));
  }
  if (at >= count) return;
  const floats rest = pair_cost(rule, own, load_box(others + at, stride),
                                load_first(of_class + at, count - at), ceiling);
  std::memcpy(values + at, &rest, static_cast<std::uint32_t>(count - at) * sizeof(float));
}
