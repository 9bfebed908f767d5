// The cost source for detection: where each problem's queries and targets are, and what they cost.
#pragma once

#include <cstdint>

#include <kuhn/detail/core/batch_shape.hpp>
#include <kuhn/detail/sources/detection/float_array.hpp>
#include <kuhn/detail/sources/detection/one_lane.hpp>

namespace kuhn::detail {

/// Their addresses travel as kernel arguments.
inline constexpr std::int32_t max_prediction_arrays = 24;

/// Arrays of one shape, each `[layers_per_array * images, queries, classes or 4]`.
struct prediction_arrays {
  const void* logits[max_prediction_arrays];
  const void* boxes[max_prediction_arrays];
  float_layout logit_layout;
  float_layout box_layout;
  std::int32_t count;
  std::int32_t layers_per_array;
  std::int32_t images;
  std::int32_t queries;
  std::int32_t classes;
};

struct target_arrays {
  const void* labels;
  const void* boxes;
  float_layout box_layout;
  /// All the joined targets, or one image's padded ones.
  std::int32_t length;
  bool is_padded;
  bool has_wide_labels;
};

/// The cost that makes a problem `invalid_cost`.
inline constexpr float bad_target_cost = static_cast<float>(-infinity);

/// One problem: a group of one layer's queries, against an image's targets over and over.
struct detection_matrix {
  using value_type = float;

  detection_cost rule;
  float_matrix logits;
  float_matrix boxes;
  float_matrix target_boxes;
  count_array labels;
  std::int32_t classes;
  std::int32_t targets;
  std::int32_t layer;
  std::int32_t image;
  std::int32_t first_query;
  std::int64_t first_target;

  struct target {
    one_lane::box box;
    std::int32_t label;  ///< Always in range.
    bool is_valid;
  };

  KUHN_HOST_DEVICE KUHN_INLINE target target_at(std::int32_t col) const {
    const std::int32_t row = col % targets;
    const std::int64_t label = labels.entry_at(first_target + row);
    const one_lane::box own = box_at(target_boxes, row, {0});
    const bool is_valid = label >= 0 && label < classes && one_lane::is_usable(own.x) &&
                          !(one_lane::min(own.width, own.height) < one_lane::floats{0});
    return {own, is_valid ? static_cast<std::int32_t>(label) : 0, is_valid};
  }

  KUHN_HOST_DEVICE KUHN_INLINE static one_lane::box box_at(const float_matrix& all,
                                                           std::int32_t row,
                                                           one_lane::floats canary) {
    float own[4];
    all.load(row, {0, 1, 2, 3}, own);
    return one_lane::make_box({own[0]}, {own[1]}, {own[2]}, {own[3]}, canary);
  }

  one_lane::softmax softmax_of(std::int32_t query) const {
    one_lane::softmax all = one_lane::empty_softmax();
    if (rule.class_term != class_term::softmax) return all;
    for (std::int32_t label = 0; label < classes; ++label) {
      all.peak = one_lane::max({logits(query, label)}, all.peak);
    }
    one_lane::floats parts[one_lane::softmax_parts] = {};
    for (std::int32_t label = 0; label < classes; ++label) {
      one_lane::floats& part = parts[label % one_lane::softmax_parts];
      part = part + exponential(one_lane::floats{logits(query, label)} - all.peak);
    }
    all.sum = sum_of_parts(parts);
    return all;
  }

  /// From nothing, for `verify`. The solvers read `prepared_detections`.
  float operator()(std::int32_t query, std::int32_t col) const {
    const one_lane::softmax all = softmax_of(query);
    one_lane::floats canary = expose({0}, all.sum);
    for (std::int32_t other = 0; other < targets; ++other) {
      const target each = target_at(other);
      if (!each.is_valid) return bad_target_cost;
      canary = expose(canary, {logits(query, each.label)});
    }
    const target wanted = target_at(col);
    const one_lane::floats of_class = class_cost(rule, {logits(query, wanted.label)}, all);
    return pair_cost(rule, box_at(boxes, query, canary), wanted.box, of_class, bad_query_cost)
        .value;
  }
};

/// Problems go by layer, then image, then group.
struct detection_costs {
  using value_type = float;

  prediction_arrays predicted;
  target_arrays wanted;
  detection_cost rule;
  detection_outputs out;

  /// The arrays are not located for an empty problem, where they may be null.
  KUHN_HOST_DEVICE KUHN_INLINE detection_matrix matrix(const extent& place) const {
    const auto index = static_cast<std::int32_t>(place.index);
    const std::int32_t group = index % rule.groups;
    detection_matrix own{};
    own.rule = rule;
    own.classes = predicted.classes;
    own.layer = index / rule.groups / predicted.images;
    own.image = index / rule.groups % predicted.images;
    if (place.rows == 0 || place.cols == 0) return own;

    own.targets = place.cols / rule.target_repeats;
    own.first_query = group * place.rows;
    const std::int32_t array = own.layer / predicted.layers_per_array;
    const std::int32_t within =
        own.layer % predicted.layers_per_array * predicted.images + own.image;
    own.logits = predicted.logit_layout.matrix(predicted.logits[array], within, own.first_query);
    own.boxes = predicted.box_layout.matrix(predicted.boxes[array], within, own.first_query);

    own.labels = {wanted.labels, wanted.has_wide_labels ? 8 : 4, wanted.has_wide_labels};
    if (wanted.is_padded) {
      own.first_target = std::int64_t{own.image} * wanted.length;
      own.target_boxes = wanted.box_layout.matrix(wanted.boxes, own.image, 0);
    } else {
      // The earlier problems' columns hold each earlier target once for every group and repeat.
      const std::int64_t copies = std::int64_t{rule.groups} * rule.target_repeats;
      own.first_target = (place.first_col - std::int64_t{group} * place.cols) / copies -
                         std::int64_t{own.layer} * wanted.length;
      own.target_boxes = wanted.box_layout.matrix(wanted.boxes, 0, own.first_target);
    }
    return own;
  }
};

}  // namespace kuhn::detail
