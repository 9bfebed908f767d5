// Where a cost source prepares each problem on the device.
#pragma once

#include <cuda_runtime.h>

#include <kuhn/detail/batch_shape.hpp>
#include <kuhn/detail/gpu/market.cuh>

namespace kuhn::detail::gpu {

/// A source whose costs come quicker from prepared inputs specialises this. The constructor carves
/// scratch from the team's state, and also runs on the host to size it. The whole team calls
/// `make`, once a problem. What it writes is visible to all before any cost is read.
template <class Costs>
struct matrix_maker {
  KUHN_HOST_DEVICE matrix_maker(device_arena& /*memory*/, const Costs& /*costs*/,
                                const batch_shape& /*shape*/) {}

  template <class Team>
  KUHN_DEVICE auto make(Team& /*team*/, const Costs& costs, const extent& place) const {
    return costs.matrix(place);
  }
};

}  // namespace kuhn::detail::gpu
