// What the simple device call returns.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <kuhn/detail/gpu/dispatch/stream_buffer.cuh>
#include <kuhn/detail/support/arena.hpp>
#include <kuhn/solution.hpp>

namespace kuhn {

/// One output on the device. The solution that it came from owns the memory.
template <class T>
class device_array {
 public:
  using value_type = T;

  device_array() = default;
  device_array(T* data, std::size_t size) : data_(data), size_(size) {}

  T* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

/// Every output, as device arrays that work enqueued later on the call's stream may read.
///
/// The memory is freed in that stream's order, so the stream must outlive this object.
template <class Total, class Index, bool IsBatch>
class device_solution : public output_arrays<device_array, Total, Index> {
  using arrays = output_arrays<device_array, Total, Index>;
  using carver = detail::arena<256>;

 public:
  device_solution() = default;

  /// Allocates, on the current device, and points `out` to the arrays.
  device_solution(const detail::batch_shape& shape, int device, cudaStream_t stream, outputs& out)
      : shape_(shape), slots_(detail::count_slots(shape)) {
    const auto carve = [&](carver memory) {
      const auto take = [&](std::size_t length, auto& array, auto& pointer) {
        array = {memory.take<typename std::decay_t<decltype(array)>::value_type>(length), length};
        pointer = array.data();
      };
      if (shape.count > 0) detail::for_each_output(shape, slots_, take, *this, out);
      return memory.used();
    };
    memory_ = detail::gpu::allocate(carve({}), device, stream);
    carve(carver(memory_.get()));
  }

  device_solution(device_solution&& other) noexcept { *this = std::move(other); }
  /// Leaves `other` empty.
  device_solution& operator=(device_solution&& other) noexcept {
    static_cast<arrays&>(*this) = std::exchange<arrays>(other, {});
    shape_ = std::exchange(other.shape_, {});
    slots_ = std::exchange(other.slots_, 0);
    memory_ = std::move(other.memory_);
    return *this;
  }
  ~device_solution() = default;

  /// The padded sizes.
  std::int64_t rows() const { return shape_.rows; }
  std::int64_t cols() const { return shape_.cols; }

  /// Waits for the stream. Returns the `solution` or `batch_solution` that a host call would.
  auto to_host() const {
    batch_solution<Total, Index> all;
    all.rows = rows();
    all.cols = cols();
    download([&](auto copy) { detail::for_each_output(shape_, slots_, copy, all, *this); });
    if constexpr (IsBatch) {
      return all;
    } else {
      return only_problem(std::move(all));
    }
  }

  /// Waits for the stream. Throws `solve_error` for the first problem that is not optimal.
  void check() const {
    batch_solution<Total, Index> statuses;
    download([&](auto copy) { copy(this->status.size(), statuses.status, this->status); });
    statuses.check();
  }

 private:
  template <class Copies>
  void download(Copies copies) const {
    if (memory_ == nullptr) return;
    const detail::gpu::stream_release& place = memory_.get_deleter();
    const detail::gpu::device_scope scope(place.device);
    copies([&](std::size_t length, auto& values, const auto& array) {
      values.resize(length);
      if (length == 0) return;
      detail::gpu::check(cudaMemcpyAsync(values.data(), array.data(), length * sizeof(values[0]),
                                         cudaMemcpyDeviceToHost, place.stream),
                         "copying a result to the host");
    });
    detail::gpu::check(cudaStreamSynchronize(place.stream), "waiting for a result");
  }

  static solution<Total, Index> only_problem(batch_solution<Total, Index> all) {
    if (all.status.empty()) return {};
    all.pair_row.resize(all.pair_count[0]);
    all.pair_col.resize(all.pair_count[0]);
    return {all.status[0],
            all.total[0],
            std::move(all.col_of_row),
            std::move(all.row_of_col),
            std::move(all.pair_row),
            std::move(all.pair_col),
            all.pair_count[0],
            std::move(all.row_duals),
            std::move(all.col_duals)};
  }

  /// Only its sizes are used: the counts need not outlive the call.
  detail::batch_shape shape_;
  std::int64_t slots_ = 0;
  detail::gpu::stream_buffer memory_;
};

}  // namespace kuhn
