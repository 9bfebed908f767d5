// How a group fills the queries' tables of a detection problem, with work for every thread.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/dual_state.cuh>
#include <kuhn/detail/sources/detection/prepared.hpp>

namespace kuhn::detail::gpu {

/// One lane's part of a softmax: every eighth class. Neighbouring lanes read neighbouring logits.
template <class Logit>
class softmax_part {
  static constexpr int parts = one_lane::softmax_parts;
  /// The logits of the first 96 classes stay in registers between the two passes.
  static constexpr int kept = 12;

  struct largest {
    one_lane::floats value;
    KUHN_DEVICE void merge(const largest& other) { value = one_lane::max(other.value, value); }
  };
  struct total {
    one_lane::floats value;
    KUHN_DEVICE void merge(const total& other) { value = value + other.value; }
  };

 public:
  KUHN_DEVICE softmax_part(const stored_matrix<Logit>& logits, std::int32_t classes,
                           std::int32_t part)
      : logits_(logits), classes_(classes), part_(part) {
#pragma unroll
    for (int step = 0; step < kept; ++step) {
      offsets_[step] = lesser(part + step * parts, classes - 1) * logits.col_stride;
    }
  }

  /// Each aligned span of 8 `lanes` has one query, and all of them get its softmax.
  template <class Lanes>
  KUHN_DEVICE one_lane::softmax find(const Lanes& lanes, std::int32_t query) const {
    const Logit* const row = logits_.data + query * logits_.row_stride;
    one_lane::floats values[kept];
#pragma unroll
    for (int step = 0; step < kept; ++step) values[step] = read(row + offsets_[step]);
    const auto for_the_rest = [&](auto visit) {
#pragma unroll 4
      for (std::int32_t label = part_ + kept * parts; label < classes_; label += parts) {
        visit(read(row + label * logits_.col_stride));
      }
    };

    largest peak{one_lane::empty_softmax().peak};
#pragma unroll
    for (const one_lane::floats logit : values) peak.merge({logit});
    for_the_rest([&](one_lane::floats logit) { peak.merge({logit}); });
    peak = lanes.merge_spans(peak, parts);

    total sum{{0}};
#pragma unroll
    for (one_lane::floats& value : values) value = exponential(value - peak.value);
#pragma unroll
    for (int step = 0; step < kept; ++step) {
      sum.merge({part_ + step * parts < classes_ ? values[step] : one_lane::floats{0}});
    }
    for_the_rest([&](one_lane::floats logit) { sum.merge({exponential(logit - peak.value)}); });
    // The lanes add in the order of `sum_of_parts`.
    return {peak.value, lanes.merge_spans(sum, parts).value};
  }

 private:
  KUHN_DEVICE static one_lane::floats read(const Logit* address) {
    // By value, or nvcc reads a 16-bit float byte by byte.
    const Logit logit = *address;
    return {widen(logit)};
  }

  stored_matrix<Logit> logits_;
  std::int32_t classes_;
  std::int32_t part_;
  std::int64_t offsets_[kept];
};

/// Stores each query's box and softmax. The boxes' padding is filled too, since chunks read it.
template <class Group>
KUHN_DEVICE void prepare_queries(const Group& group, const prepared_detections& made,
                                 std::int32_t queries, detection_faults& faults) {
  const detection_tables tables = made.tables;
  const float_matrix boxes = made.source.boxes;
  for_each_own(group, padded(queries), [&](std::int32_t query) {
    const one_lane::box own = detection_matrix::box_at(boxes, lesser(query, queries - 1), {0});
    store_box(tables.query_boxes + query, tables.query_stride, own);
    if (!one_lane::is_usable(own.x)) faults.has_bad_query = 1;
  });
  if (tables.softmaxes == nullptr) return;

  constexpr std::uint32_t parts = one_lane::softmax_parts;
  const std::int32_t classes = made.source.classes;
  const auto place_in_warp = static_cast<std::int32_t>(group.rank() % warp_lanes / parts);
  const float_matrix all_logits = made.source.logits;
  all_logits.visit([&](const auto& logits) {
    const softmax_part own(logits, classes, static_cast<std::int32_t>(group.rank() % parts));
    // A warp's lanes stay together, even past the last query.
    KUHN_ROLLED
    for (auto query = static_cast<std::int32_t>(group.rank() / parts);
         query - place_in_warp < queries;
         query += static_cast<std::int32_t>(group.size() / parts)) {
      const one_lane::softmax all = own.find(group.lanes(), lesser(query, queries - 1));
      if (query < queries && group.rank() % parts == 0) tables.softmaxes[query] = all;
    }
  });
}

/// Stores each query's class cost for each stored kind, and spoils the box of a query whose logits
/// are not to be used.
template <class Group>
KUHN_DEVICE void prepare_class_costs(const Group& group, const prepared_detections& made,
                                     std::int32_t queries, std::int32_t kinds,
                                     detection_faults& faults) {
  const detection_tables tables = made.tables;
  const detection_cost rule = made.source.rule;
  const float_matrix logits = made.source.logits;
  // The threads go through all queries of one kind, and on into the next kind.
  const auto length = static_cast<std::uint32_t>(padded(queries));
  const auto kind_step = static_cast<std::int32_t>(group.size() / length);
  const auto query_step = static_cast<std::int32_t>(group.size() - kind_step * length);
  auto kind = static_cast<std::int32_t>(group.rank() / length);
  auto query = static_cast<std::int32_t>(group.rank() - kind * length);
  const auto next_logit = [&] {
    return kind < kinds ? logits(lesser(query, queries - 1), tables.label_of_kind[kind]) : 0;
  };
  KUHN_ROLLED
  for (float ahead = next_logit(); kind < kinds;) {
    const one_lane::floats logit{ahead};
    const std::int32_t own_query = lesser(query, queries - 1);
    float* const entry = kind < tables.stored_kinds ? tables.class_costs_of(kind) + query : nullptr;
    query += query_step;
    kind += kind_step + (query >= padded(queries) ? 1 : 0);
    query -= query >= padded(queries) ? padded(queries) : 0;
    ahead = next_logit();

    const auto all =
        tables.softmaxes == nullptr ? one_lane::softmax{} : tables.softmaxes[own_query];
    if (entry != nullptr) store(entry, class_cost(rule, logit, all));
    if (one_lane::is_usable(expose(expose({0}, all.sum), logit))) continue;
    // Atomic, since the threads of several kinds may do this at once.
    atomicExch(tables.query_boxes + own_query, static_cast<float>(not_a_number));
    faults.has_bad_query = 1;
  }
}

}  // namespace kuhn::detail::gpu
