// What to solve, for `warp_assign` and `block_assign`.
#pragma once

#include <cuda_runtime.h>

#include <cuda/std/optional>

#include <kuhn/options.hpp>

namespace kuhn {

/// The members of `options` that apply to one problem, with the same meanings. A kernel can make
/// these, or take them as an argument.
struct kernel_options {
  bool maximize = false;
  /// NaN gives `status::invalid_cost`, unless the problem is empty.
  ::cuda::std::optional<double> cost_limit = ::cuda::std::nullopt;
  bool partial = false;
  bool nan_is_forbidden = false;
  kuhn::method method = method::automatic;
};

}  // namespace kuhn
