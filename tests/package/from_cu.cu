#include <algorithm>

#include <kuhn/kuhn.cuh>

#include "from_cpp.hpp"

namespace {

bool solves_on_host() {
  return is_reversal(kuhn::assign(kuhn::matrix_view(products().data(), side, side)).col_of_row);
}

/// With no GPU the call must throw, not fall back to the host.
bool reaches_device() {
  std::vector<float> on_host = products();
  float* managed = nullptr;
  const bool has_gpu = cudaMallocManaged(&managed, on_host.size() * sizeof(float)) == cudaSuccess;
  if (has_gpu) std::copy(on_host.begin(), on_host.end(), managed);
  const float* const costs = has_gpu ? managed : on_host.data();
  try {
    const auto solved = kuhn::assign(kuhn::matrix_view(kuhn::on_device(costs), side, side));
    return has_gpu && is_reversal(solved.to_host().col_of_row);
  } catch (const kuhn::cuda_error&) {
    return !has_gpu;
  }
}

}  // namespace

int main() { return solves_from_cpp() && solves_on_host() && reaches_device() ? 0 : 1; }
