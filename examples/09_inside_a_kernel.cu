// A step of a tracker in one kernel. Each block works out its scene's costs, matches tracks to
// detections with `block_assign`, and moves each track to its detection.
#include <cstdio>
#include <vector>

#include <kuhn/block_assign.cuh>

#include "training_step.cuh"

constexpr int scenes = 3;
constexpr int tracks = 40;
constexpr int detections = 36;
constexpr int threads = 128;

struct scene {
  float2 track[tracks];
  float2 detection[detections];
};

__global__ void __launch_bounds__(threads) follow(scene* all) {
  using solver = kuhn::block_assign<float, threads, tracks, detections>;
  __shared__ solver::temp_storage storage;
  __shared__ float costs[tracks][detections];
  __shared__ int detection_of_track[tracks];
  scene& own = all[blockIdx.x];
  const int thread = static_cast<int>(threadIdx.x);

  // The solver reads each cost several times, so they are worked out once.
  for (int at = thread; at < tracks * detections; at += threads) {
    const float2 from = own.track[at / detections];
    const float2 to = own.detection[at % detections];
    const float across = to.x - from.x;
    const float down = to.y - from.y;
    costs[at / detections][at % detections] = across * across + down * down;
  }

  kuhn::kernel_options options;
  options.cost_limit = 25.0;  // No track jumps further than 5.
  const auto cost = [&](int track, int detection) { return costs[track][detection]; };
  // It begins and ends with a barrier of its own.
  const kuhn::status status =
      solver(storage).solve(cost, tracks, detections, detection_of_track, options);

  if (status == kuhn::status::optimal && thread < tracks && detection_of_track[thread] >= 0) {
    own.track[thread] = own.detection[detection_of_track[thread]];
  }
}

int main() {
  if (!has_gpu()) return 0;
  // The tracks stand in a line, and all but the last few are seen a little to the right. That is
  // nearer to the next track, so taking the nearest detection would go wrong.
  std::vector<scene> on_host(scenes);
  const auto place = [](int index, int track, float moved) {
    return float2{static_cast<float>(track) * (track < detections ? 1 : 10) + moved,
                  static_cast<float>(index) + moved};
  };
  for (int index = 0; index < scenes; ++index) {
    for (int track = 0; track < tracks; ++track) {
      on_host[index].track[track] = place(index, track, 0);
      if (track < detections)
        on_host[index].detection[track * 7 % detections] = place(index, track, 0.75F);
    }
  }

  scene* on_card = nullptr;
  check(cudaMalloc(&on_card, scenes * sizeof(scene)));
  check(cudaMemcpy(on_card, on_host.data(), scenes * sizeof(scene), cudaMemcpyDefault));
  cudaLaunchConfig_t launch{};
  launch.gridDim = scenes;
  launch.blockDim = threads;
  check(cudaLaunchKernelEx(&launch, follow, on_card));
  check(cudaMemcpy(on_host.data(), on_card, scenes * sizeof(scene), cudaMemcpyDefault));
  check(cudaFree(on_card));

  int right = 0;
  for (int index = 0; index < scenes; ++index) {
    for (int track = 0; track < tracks; ++track) {
      const float2 found = on_host[index].track[track];
      const float2 wanted = place(index, track, track < detections ? 0.75F : 0);
      right += found.x == wanted.x && found.y == wanted.y;
    }
  }
  std::printf("%d of %d tracks are where they should be\n", right, scenes * tracks);
  return right == scenes * tracks ? 0 : 1;
}
