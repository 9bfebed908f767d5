// Solves a ragged batch that Thrust built, on a stream. The result stays on the device.
#include <thrust/device_vector.h>
#include <thrust/tabulate.h>

#include <cstdio>
#include <vector>

#include <kuhn/kuhn.cuh>

#include "training_step.cuh"

int main() {
  if (!has_gpu()) return 0;
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));

  thrust::device_vector<float> costs(images * queries * max_targets);
  thrust::tabulate(costs.begin(), costs.end(), matching_cost{0});
  const std::vector<int> target_counts = {3, 8, 0, 5};

  const auto batch =
      kuhn::batch_view(costs.data(), images, queries, max_targets).with_col_counts(target_counts);
  const auto on_device = kuhn::assign(batch, stream);
  // Nothing has waited so far. Kernels on this stream may now read on_device.pair_row.data().
  const auto pairs = on_device.to_host();
  pairs.check();

  int right = 0;
  for (std::size_t slot = 0; slot < pairs.pair_row.size(); ++slot) {
    right += pairs.pair_row[slot] == best_query(0, pairs.pair_problem[slot], pairs.pair_col[slot]);
  }
  std::printf("%d of 16 targets have their best query\n", right);
  return right == 16 ? 0 : 1;
}
