// DETR's matching cost, computed inside the solve from a model's outputs and the targets.
#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include <kuhn/basic_view.hpp>
#include <kuhn/detail/sources/detection/costs.hpp>
#include <kuhn/detail/sources/detection/host.hpp>
#include <kuhn/detection_cost.hpp>

namespace kuhn {

/// The outputs of a model's decoder layers, in float, half or bfloat16. It does not own them.
template <class Memory>
class predictions {
  template <class T>
  using array = basic_view<detail::stored_costs<T>, Memory, true>;

 public:
  /// `batch_view`s of `[layers * images, queries, classes]` and `[layers * images, queries, 4]`. A
  /// box is the x and y of its centre, its width and its height.
  template <class Logit, class Coordinate>
  predictions(const array<Logit>& logits, const array<Coordinate>& boxes, std::int64_t layers = 1) {
    detail::require_range("the number of layers", layers, 1, detail::max_problems);
    detail::require(logits.count() % layers == 0, "the logits do not divide among the layers");
    detail::require_range("the number of classes", logits.cols(), 1, detail::max_long_side);
    arrays_.logit_layout = detail::float_layout::of(logits.costs());
    arrays_.box_layout = detail::float_layout::of(boxes.costs());
    arrays_.layers_per_array = static_cast<std::int32_t>(layers);
    arrays_.images = static_cast<std::int32_t>(logits.count() / layers);
    arrays_.queries = logits.shape().rows;
    arrays_.classes = logits.shape().cols;
    append(logits, boxes);
  }

  /// Adds layers that lie elsewhere, with the types, sizes and strides of the first. Up to 24 pairs
  /// of arrays may be given in all.
  template <class Logit, class Coordinate>
  predictions& append(const array<Logit>& logits, const array<Coordinate>& boxes) {
    const auto has_shape = [&](const detail::batch_shape& shape, std::int32_t cols) {
      return shape.count == std::int64_t{arrays_.layers_per_array} * arrays_.images &&
             shape.rows == arrays_.queries && shape.cols == cols && !shape.is_ragged();
    };
    detail::require(has_shape(logits.shape(), arrays_.classes),
                    "the logits must be [images, queries, classes], alike in every layer");
    detail::require(has_shape(boxes.shape(), 4),
                    "the boxes must be [images, queries, 4], with the logits' images and queries");
    detail::require(detail::float_layout::of(logits.costs()) == arrays_.logit_layout &&
                        detail::float_layout::of(boxes.costs()) == arrays_.box_layout,
                    "the layers differ in type or strides");
    detail::require_range("the number of separate layers", arrays_.count + 1, 1,
                          detail::max_prediction_arrays);
    arrays_.logits[arrays_.count] = logits.costs().first.data;
    arrays_.boxes[arrays_.count++] = boxes.costs().first.data;
    return *this;
  }

  const detail::prediction_arrays& arrays() const { return arrays_; }

 private:
  detail::prediction_arrays arrays_{};
};

template <class Logits, class... Rest>
predictions(const Logits&, const Rest&...) -> predictions<typename Logits::memory>;

/// Every image's labels and boxes. It does not own them, nor the counts.
template <class Memory>
class targets {
 public:
  /// Joined: a `matrix_view` of `[all targets, 4]`, and counts on the host.
  /// Padded: a `batch_view` of `[images, most targets, 4]`, and counts on the host or the device.
  /// `labels` points to one 32- or 64-bit integer for each box.
  template <class Pointer, class Coordinate, bool IsPadded>
  targets(Pointer labels,
          const basic_view<detail::stored_costs<Coordinate>, Memory, IsPadded>& boxes,
          counts per_image)
      : arrays_{detail::address_of(labels),
                boxes.costs().first.data,
                detail::float_layout::of(boxes.costs()),
                boxes.shape().rows,
                IsPadded,
                sizeof(detail::element_t<Pointer>) == 8},
        padded_images_(boxes.count()),
        counts_(per_image) {
    using Label = detail::element_t<Pointer>;
    static_assert(std::is_integral_v<Label> && sizeof(Label) >= 4,
                  "kuhn: labels must be 32- or 64-bit integers");
    static_assert(std::is_same_v<detail::memory_t<Pointer>, Memory>,
                  "kuhn: the labels and the boxes are in different memory spaces");
    detail::require(boxes.cols() == 4 && !boxes.shape().is_ragged(),
                    "each target box must have 4 values");
    detail::require(arrays_.labels != nullptr || boxes.count() * boxes.rows() == 0,
                    "the labels are a null pointer");
  }

  const detail::target_arrays& arrays() const { return arrays_; }

  /// Checks the counts against the arrays. `cols` of the result bounds them.
  detail::batch_shape shape_for(std::int64_t images) const {
    detail::batch_shape shape = detail::make_shape(images, 0, arrays_.length);
    shape.col_counts = counts_.for_problems(images);
    detail::require(std::is_same_v<Memory, device_memory> || !shape.has_device_counts(),
                    "the counts are on the device, but the targets are on the host");
    if (arrays_.is_padded) {
      detail::require_range("the number of images with targets", padded_images_, images, images);
      return shape;
    }
    detail::require(!shape.has_device_counts(), "counts on the device need padded targets");
    std::int64_t sum = 0;
    shape.cols = 0;
    for (std::int64_t image = 0; image < images; ++image) {
      const std::int64_t count = shape.col_counts.entry_at(image);
      detail::require_range("a target count", count, 0, arrays_.length);
      sum += count;
      shape.cols = detail::greater(shape.cols, static_cast<std::int32_t>(count));
    }
    detail::require_range("the sum of the target counts", sum, arrays_.length, arrays_.length);
    return shape;
  }

 private:
  detail::target_arrays arrays_;
  std::int64_t padded_images_;
  counts counts_;
};

template <class Pointer, class Boxes>
targets(Pointer, const Boxes&, counts) -> targets<typename Boxes::memory>;

/// One problem for each layer, image and group, in that order: the group's queries (rows) against
/// the image's targets, repeated (columns).
///
/// The pair lists name real queries and targets of the image. With `offset_pair_cols`, `pair_col`
/// indexes the whole array of labels. The maps and duals keep the problem's rows and columns.
///
/// A query is bad if its box is not finite, or a logit that its costs need is NaN or plus infinity.
/// Bad queries take only the targets that the good ones leave, in index order. A label out of
/// range, or a target box that is not finite or has a negative side, gives `invalid_cost`.
template <class Memory>
basic_view<detail::detection_costs, Memory, true> detection_view(
    const predictions<Memory>& predicted, const targets<Memory>& wanted,
    const detection_cost& cost = {}, const detection_outputs& out = {}) {
  const detail::prediction_arrays& arrays = predicted.arrays();
  for (const float weight : {cost.class_weight, cost.l1_weight, cost.giou_weight}) {
    detail::require(std::fabs(weight) <= 0x1p24F, "a weight is NaN, or beyond 2^24");
  }
  detail::require(cost.focal_alpha >= 0 && cost.focal_alpha <= 1, "focal_alpha is not from 0 to 1");
  detail::require(cost.focal_gamma >= 0 && cost.focal_gamma <= 64,
                  "focal_gamma is not from 0 to 64");
  detail::require_range("the number of groups", cost.groups, 1, UINT16_MAX);
  detail::require(arrays.queries % cost.groups == 0, "the queries do not divide among the groups");
  detail::require_range("the number of target repeats", cost.target_repeats, 1, UINT16_MAX);

  const detail::batch_shape images = wanted.shape_for(arrays.images);
  detail::batch_shape shape = detail::make_shape(
      images.count * arrays.layers_per_array * arrays.count * cost.groups,
      arrays.queries / cost.groups, std::int64_t{images.cols} * cost.target_repeats);
  shape.col_counts = images.col_counts;
  shape.col_counts.factor = static_cast<std::uint16_t>(cost.target_repeats);
  shape.col_counts.period = arrays.images;
  shape.col_counts.run = cost.groups;
  return {{arrays, wanted.arrays(), cost, out}, shape};
}

}  // namespace kuhn
