// Where a cost source prepares each problem for the host.
#pragma once

#include <kuhn/detail/core/batch_shape.hpp>
#include <kuhn/detail/core/cost_transform.hpp>
#include <kuhn/detail/cpu/dual_state.hpp>
#include <kuhn/detail/cpu/runtime/progress.hpp>

namespace kuhn::detail::cpu {

/// A source whose lines come quicker from rearranged inputs specialises this. It carves its scratch
/// in the constructor, once a thread, and returns a matrix that has a `read_span` of its own. Work
/// that takes long keeps `call` alive.
template <class Costs>
struct matrix_maker {
  matrix_maker(host_arena& /*memory*/, const Costs& /*costs*/, const batch_shape& /*shape*/) {}

  auto make(const Costs& costs, const extent& place, const rules& /*given*/,
            call_progress& /*call*/) {
    return costs.matrix(place);
  }
};

}  // namespace kuhn::detail::cpu
