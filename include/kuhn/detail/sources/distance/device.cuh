// How a group prepares a problem of distances on the device.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include <kuhn/detail/gpu/dispatch/runtime.cuh>
#include <kuhn/detail/sources/device_traits.cuh>
#include <kuhn/detail/sources/distance/hooks.hpp>

namespace kuhn::detail {

template <class Group, class T>
KUHN_DEVICE void finish_outputs(Group& group, const problem<distance_matrix<T>>& costs,
                                const matching& found, const destination& to, std::int32_t pairs,
                                const rules& /*given*/) {
  restore_outputs(group, costs.matrix, costs.is_transposed, found, to, pairs, no_polling{});
}

}  // namespace kuhn::detail

namespace kuhn::detail::gpu {

template <class T>
void add_pointers(device_finder& finder, const distance_costs<T>& costs, const batch_shape& shape) {
  if (shape.count == 0 || costs.dimensions == 0) return;
  if (shape.rows > 0) finder.add(costs.row_points.first.data, "points");
  if (shape.cols > 0) finder.add(costs.col_points.first.data, "points");
}

template <class T>
class matrix_maker<distance_costs<T>> {
 public:
  using matrix_type = distance_matrix<T>;

  KUHN_EITHER_SIDE
  template <class RowArena>
  KUHN_HOST_DEVICE KUHN_INLINE matrix_maker(RowArena& /*for_rows*/, device_arena& for_cols,
                                            const distance_costs<T>& costs,
                                            const batch_shape& shape)
      : frame_(for_cols.take<frame<T>>(1)), shape_(shape) {
    device_arena sizer;
    frame<T>{}.carve(sizer, shape, costs.dimensions);
    array_memory_ = for_cols.take<unsigned char>(sizer.used());
  }

  KUHN_DEVICE void set_up(const distance_costs<T>& costs) const {
    device_arena memory(array_memory_);
    frame_->carve(memory, shape_, costs.dimensions);
  }

  template <class Group>
  KUHN_DEVICE matrix_type make(Group& group, const distance_costs<T>& costs, const extent& place,
                               const rules& given) const {
    const frame<T>* const local =
        frame_builder<Group, T, no_polling>(group, *frame_, costs, {}).build(place, given);
    matrix_type made = costs.matrix(place);
    made.local = local;
    return made;
  }

 private:
  frame<T>* frame_;
  const batch_shape& shape_;
  unsigned char* array_memory_;
};

}  // namespace kuhn::detail::gpu
