// The batch that the CUDA examples solve: each image's queries against its own targets.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <stdexcept>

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

inline bool has_gpu() {
  int count = 0;
  const bool is_found = cudaGetDeviceCount(&count) == cudaSuccess;
  if (!is_found) std::puts("This example needs a CUDA GPU.");
  return is_found;
}

inline void check(cudaError_t code) {
  if (code != cudaSuccess) throw std::runtime_error(cudaGetErrorString(code));
}
