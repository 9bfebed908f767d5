// Where a cost source prepares each problem on the device.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <utility>

#include <kuhn/detail/core/batch_shape.hpp>
#include <kuhn/detail/core/cost_transform.hpp>
#include <kuhn/detail/gpu/dual_state.cuh>

namespace kuhn::detail::gpu {

/// The work that one of a source's costs takes, in stored ones. Dear costs get larger groups.
template <class Costs>
inline constexpr std::int64_t cost_weight = 1;

/// A source whose costs come quicker from prepared inputs specialises this. The constructor carves
/// scratch from the group's state, and also runs on the host to size it. The group's first thread
/// calls `set_up`, once. The whole group calls `make`, once a problem. A barrier follows it, and
/// the first thread's matrix is the one that is used.
template <class Costs>
struct matrix_maker {
  using matrix_type = decltype(std::declval<const Costs&>().matrix(extent{}));

  KUHN_EITHER_SIDE
  template <class RowArena>
  KUHN_HOST_DEVICE matrix_maker(RowArena& /*for_rows*/, device_arena& /*for_cols*/,
                                const Costs& /*costs*/, const batch_shape& /*shape*/) {}

  KUHN_DEVICE void set_up(const Costs& /*costs*/) const {}

  template <class Group>
  KUHN_DEVICE matrix_type make(Group& /*group*/, const Costs& costs, const extent& place,
                               const rules& /*given*/) const {
    return costs.matrix(place);
  }
};

}  // namespace kuhn::detail::gpu
