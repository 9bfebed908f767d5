// The batch that the CUDA examples solve: each image's queries against its own targets.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <stdexcept>

#include <kuhn/cuda_error.cuh>

constexpr int images = 4;
constexpr int queries = 100;
constexpr int max_targets = 8;

/// The query that fits a target best. It changes from step to step.
__host__ __device__ inline int best_query(int step, int image, int target) {
  return (step + 7 * image + 11 * target) % queries;
}

/// Entry `at` of the `[images, queries, max_targets]` costs.
struct matching_cost {
  int step;

  __host__ __device__ float operator()(int at) const {
    const int image = at / (queries * max_targets);
    const int miss = at / max_targets % queries - best_query(step, image, at % max_targets);
    return static_cast<float>(miss * miss);
  }
};

/// Throws if there is a driver that cannot be used, such as one too old for this build.
inline bool has_gpu() {
  int count = 0;
  int driver = 0;
  const cudaError_t code = cudaGetDeviceCount(&count);
  if (code == cudaSuccess) return true;
  cudaDriverGetVersion(&driver);
  if (driver != 0 && code != cudaErrorNoDevice) throw kuhn::cuda_error(code, "looking for a GPU");
  std::puts("This example needs a CUDA GPU.");
  return false;
}

inline void check(cudaError_t code) {
  if (code != cudaSuccess) throw std::runtime_error(cudaGetErrorString(code));
}
