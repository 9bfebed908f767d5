// CUDA's own 16-bit floats. They share the float kernels, so one small problem tests the loads.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <array>

#include <catch2/catch_template_test_macros.hpp>

#include "device/toolkit_halves.cuh"
#include "support/testing.hpp"

namespace kuhn::test {
namespace {

TEMPLATE_TEST_CASE("CUDA's 16-bit floats are costs", "", __half, __nv_bfloat16) {
  const std::array<TestType, 6> costs = {4096.0F, -0.125F, 256.0F, 129.0F, 512.0F, 128.0F};
  const auto memory = backend::allocate(sizeof costs);
  backend::copy(memory.get(), costs.data(), sizeof costs);
  const matrix_view view(on_device(reinterpret_cast<const TestType*>(memory.get())), 2, 3);

  const solution<> found = solve_halves(view);
  CHECK(found.col_of_row == std::vector<std::int32_t>{1, 2});
  CHECK(found.total == 127.875);
}

}  // namespace
}  // namespace kuhn::test
