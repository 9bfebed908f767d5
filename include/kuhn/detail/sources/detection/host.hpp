// The host's vectorised lines of detection costs.
#pragma once

#include <algorithm>
#include <cstdint>

#include <kuhn/detail/core/group.hpp>
#include <kuhn/detail/cpu/rows/lay_out.hpp>
#include <kuhn/detail/cpu/rows/spans.hpp>
#include <kuhn/detail/cpu/simd/lanes.hpp>
#include <kuhn/detail/sources/detection/hooks.hpp>
#include <kuhn/detail/sources/detection/prepared.hpp>
#include <kuhn/detail/sources/host_traits.hpp>

namespace kuhn::detail::cpu {
/// The queries that are prepared together: whole vectors, whose logits stay in the L1 cache.
inline constexpr std::int32_t detection_block = 16;
}  // namespace kuhn::detail::cpu

#define KUHN_ISA_BODY <kuhn/detail/sources/detection/host.inl>
#include <kuhn/detail/cpu/simd/each_isa.inl>

namespace kuhn::detail::cpu {

/// `span` brings this overload into view.
inline void read_span(const prepared_detections& costs, span part, float* values) {
  const detection_tables& tables = costs.tables;
  const float* const queries = tables.query_boxes + part.row;
  const float* const targets = tables.target_boxes + part.col;
  const auto of_class = [&](std::int32_t col) {
    return tables.class_costs_of(tables.kind_of_col[col]) + part.row;
  };
  const auto against = KUHN_FOR_ACTIVE_ISA(box_costs);
  if (part.is_down) {
    against(costs, one_lane::load_box(targets, tables.target_stride), queries, tables.query_stride,
            of_class(part.col), part.count, values);
  } else {
    for (std::int32_t at = 0; at < part.count; ++at) values[at] = *of_class(part.col + at);
    against(costs, one_lane::load_box(queries, tables.query_stride), targets, tables.target_stride,
            values, part.count, values);
  }
}

template <>
class matrix_maker<detection_costs> {
 public:
  matrix_maker(host_arena& memory, const detection_costs& costs, const batch_shape& shape)
      : tables_(memory, costs, shape, INT32_MAX, detection_block),
        by_query_(memory.take<float>(softmax_room(costs))),
        by_class_(memory.take<float>(softmax_room(costs))) {}

  prepared_detections make(const detection_costs& costs, const extent& place,
                           const rules& /*given*/, call_progress& /*call*/) {
    prepared_detections made{costs.matrix(place), tables_, &costs.out, {}};
    const detection_matrix& source = made.source;
    if (source.targets == 0) return made;
    lone_thread pool;
    const std::int32_t kinds = prepare_targets(pool, source, place.cols, tables_, made.faults);
    for (std::size_t field = 0; field < detection_tables::box_fields; ++field) {
      std::fill_n(tables_.target_boxes + field * tables_.target_stride + place.cols,
                  detection_block, 0.0F);
    }

    const auto prepare = KUHN_FOR_ACTIVE_ISA(prepare_queries);
    for (std::int32_t first = 0; first < place.rows; first += detection_block) {
      const std::int32_t count = lesser(detection_block, place.rows - first);
      if (source.rule.class_term == class_term::softmax) sort_by_class(source, first, count);
      for (std::int32_t field = 0; field < 4; ++field) {
        read_block(source.boxes, first, count, field,
                   tables_.query_boxes + std::int64_t{field} * tables_.query_stride);
      }
      for (std::int32_t kind = 0; kind < kinds; ++kind) {
        read_block(source.logits, first, count, tables_.label_of_kind[kind],
                   tables_.class_costs_of(kind));
      }
      made.faults.has_bad_query |= prepare(made, kinds, first, by_class_);
    }
    return made;
  }

 private:
  static std::size_t softmax_room(const detection_costs& costs) {
    const std::size_t classes = costs.predicted.classes;
    return costs.rule.class_term == class_term::softmax ? classes * detection_block : 0;
  }

  /// The last query fills up a short block.
  KUHN_INLINE static void read_block(const float_matrix& from, std::int32_t first,
                                     std::int32_t count, std::int32_t col, float* line) {
    from.visit([&](const auto& typed) {
      for (std::int32_t at = first; at < first + count; ++at) line[at] = widen(typed(at, col));
    });
    std::fill(line + first + count, line + first + detection_block, line[first + count - 1]);
  }

  /// With a query in each lane, its sum is taken in the classes' order whatever the vectors' width.
  void sort_by_class(const detection_matrix& source, std::int32_t first, std::int32_t count) const {
    const float_matrix& logits = source.logits;
    const float* rows = by_query_;
    std::int64_t stride = source.classes;
    if (logits.format == float_format::single && logits.col_stride == 1 &&
        count == detection_block) {
      stride = logits.row_stride;
      rows = logits.as<float>().data + first * stride;
    } else {
      logits.visit([&](const auto& typed) {
        for (std::int32_t at = 0; at < count; ++at) {
          read_span(typed, {first + at, 0, source.classes, false}, by_query_ + at * stride);
        }
      });
      for (std::int32_t at = count; at < detection_block; ++at) {
        std::copy_n(by_query_ + (count - 1) * stride, stride, by_query_ + at * stride);
      }
    }
    const auto turn = KUHN_FOR_ACTIVE_ISA(transpose<float>);
    turn(rows, stride, source.classes, detection_block, by_class_, detection_block);
  }

  detection_tables tables_;
  float* by_query_;
  float* by_class_;
};

}  // namespace kuhn::detail::cpu
