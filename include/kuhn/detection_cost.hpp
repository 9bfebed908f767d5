// What a `detection_view` computes.
#pragma once

#include <cstdint>

#include <kuhn/outputs.hpp>

namespace kuhn {

enum class class_term {
  softmax,  ///< DETR's: minus the probability of the target's class.
  focal,    ///< Deformable DETR's: the focal loss of saying yes, less that of saying no.
};

/// class_weight * class term + l1_weight * L1 - giou_weight * generalised IoU, in float.
struct detection_cost {
  kuhn::class_term class_term = class_term::softmax;
  float class_weight = 1;
  float l1_weight = 5;
  float giou_weight = 2;
  float focal_alpha = 0.25F;
  float focal_gamma = 2;
  /// The queries are split into this many equal runs, each matched to all the targets (Group DETR).
  std::int32_t groups = 1;
  /// Each target is matched this many times (H-DETR).
  std::int32_t target_repeats = 1;
};

/// What every pair with a bad query costs. It shows in the total and the duals if one is matched.
inline constexpr float bad_query_cost = 0x1p100F;

/// Outputs beyond those of `assign`. Set the ones that you want.
struct detection_outputs {
  index_pointer pair_layer{};                    ///< [slots]
  index_pointer pair_image{};                    ///< [slots]
  output_pointer<std::uint8_t> has_bad_query{};  ///< [count]
};

}  // namespace kuhn
