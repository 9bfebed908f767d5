// The float kernels of each kind of costs, and the solvers for a user's kernel, for
// kernel_code.cmake to inspect.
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

template <class Solver>
__device__ void solve_inside(const float* costs, int rows, int cols, const outputs& out,
                             const kernel_options& given) {
  __shared__ typename Solver::temp_storage storage;
  const auto cost = [=](int row, int col) { return costs[row * cols + col]; };
  Solver(storage).solve(cost, rows, cols, out, given);
}

// The outputs and the options are parameters, so that no stage is optimised away.
__global__ void __launch_bounds__(128, 1)
    block_assign_kernel(const float* costs, int rows, int cols, outputs out, kernel_options given) {
  solve_inside<block_assign<float, 128, 300, 100>>(costs, rows, cols, out, given);
}

__global__ void __launch_bounds__(32, 1)
    warp_assign_kernel(const float* costs, int rows, int cols, outputs out, kernel_options given) {
  solve_inside<warp_assign<float, 32, 32>>(costs, rows, cols, out, given);
}
#endif

}  // namespace kuhn
