// Captures the solve in a CUDA graph, and replays it as the costs and the target counts change.
#include <thrust/device_vector.h>
#include <thrust/fill.h>
#include <thrust/host_vector.h>
#include <thrust/tabulate.h>

#include <cstdio>

#include <kuhn/kuhn.cuh>

#include "training_step.cuh"

int main() {
  if (!has_gpu()) return 0;
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));

  thrust::device_vector<float> costs(images * queries * max_targets);
  thrust::device_vector<int> target_counts(images);
  thrust::device_vector<int> query_of_target(images * max_targets);
  const auto batch = kuhn::batch_view(costs.data(), images, queries, max_targets)
                         .with_col_counts(target_counts.data());

  // With the caller's outputs and workspace, the call allocates nothing.
  kuhn::outputs out;
  out.row_of_col = query_of_target.data();
  thrust::device_vector<char> scratch(kuhn::workspace_bytes(batch));

  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  kuhn::assign(batch, out, kuhn::workspace(scratch.data(), scratch.size()), stream);
  check(cudaStreamEndCapture(stream, &graph));
  cudaGraphExec_t replay = nullptr;
  check(cudaGraphInstantiate(&replay, graph));

  int wrong = 0;
  for (int step = 0; step <= max_targets; ++step) {
    thrust::tabulate(costs.begin(), costs.end(), matching_cost{step});
    thrust::fill(target_counts.begin(), target_counts.end(), step);
    check(cudaGraphLaunch(replay, stream));
    check(cudaStreamSynchronize(stream));

    const thrust::host_vector<int> found = query_of_target;
    for (int at = 0; at < images * max_targets; ++at) {
      const int target = at % max_targets;
      wrong += found[at] != (target < step ? best_query(step, at / max_targets, target) : -1);
    }
  }
  check(cudaGraphExecDestroy(replay));
  check(cudaGraphDestroy(graph));
  std::printf("%d replays, %d wrong matches\n", max_targets + 1, wrong);
  return wrong == 0 ? 0 : 1;
}
