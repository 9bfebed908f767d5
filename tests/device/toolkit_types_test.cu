// The CUDA toolkit's pointers and spans give the very views and outputs that `on_device` does.
#include <cuda_runtime.h>

#include <thrust/device_ptr.h>
#include <cuda/std/mdspan>
#include <type_traits>

#include <kuhn/device_pointers.cuh>

#include "support/testing.hpp"

namespace kuhn::test {
namespace {

template <class Memory, class View>
void check_view(const View& view, const float* data, strides expected) {
  STATIC_CHECK(std::is_same_v<View, matrix_view<float, Memory>>);
  CHECK(view.rows() == 2);
  CHECK(view.cols() == 3);
  CHECK(view.costs().first.data == data);
  CHECK(view.costs().first.row_stride == expected.row);
  CHECK(view.costs().first.col_stride == expected.col);
}

TEST_CASE("A Thrust pointer marks costs, counts, outputs and workspaces as the device's") {
  const auto memory = backend::allocate(64);
  auto* const costs = reinterpret_cast<float*>(memory.get());
  const thrust::device_ptr<std::int64_t> integers(reinterpret_cast<std::int64_t*>(memory.get()));

  check_view<device_memory>(matrix_view(thrust::device_ptr<const float>(costs), 2, 3), costs,
                            {3, 1});
  const auto batch =
      batch_view(thrust::device_ptr<float>(costs), 1, 2, 3).with_col_counts(integers);
  CHECK(batch.shape().col_counts.is_on_device);
  CHECK(batch.shape().col_counts.is_wide);
  CHECK(index_pointer(integers).data == memory.get());
  CHECK(workspace(integers, 64).data == memory.get());
}

TEST_CASE("An mdspan's accessor says where its data is") {
  using extents = cuda::std::dextents<int, 2>;
  using by_column = cuda::std::layout_left;
  const std::array<float, 6> on_host{};
  const cuda::std::mdspan<const float, extents, by_column> host_span(on_host.data(), 2, 3);
  check_view<host_memory>(matrix_view(host_span), on_host.data(), {1, 2});

#if THRUST_VERSION >= 300100
  const auto memory = backend::allocate(sizeof on_host);
  auto* const costs = reinterpret_cast<float*>(memory.get());
  const cuda::device_mdspan<float, extents> device_span(costs, 2, 3);
  check_view<device_memory>(matrix_view(device_span), costs, {3, 1});
#endif
}

}  // namespace
}  // namespace kuhn::test
