// The float kernels of each kind of costs, for kernel_code.cmake to inspect.
#include <kuhn/kuhn.cuh>

namespace kuhn {

using floats = batch_view<float, device_memory>;

void solve_stored(const floats& costs, const outputs& out, workspace scratch) {
  assign(costs, out, scratch);
}

#ifdef COMPUTED_COSTS
void solve_distances(const floats& x, const floats& y, const outputs& out, workspace scratch) {
  assign(distance_view(x, y), out, scratch);
}

void solve_detections(const predictions<device_memory>& predicted,
                      const targets<device_memory>& wanted, const outputs& out, workspace scratch) {
  assign(detection_view(predicted, wanted), out, scratch);
}
#endif

}  // namespace kuhn
