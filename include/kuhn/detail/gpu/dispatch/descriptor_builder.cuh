// Fills a batch descriptor on the host, and enqueues what must run before the solving launch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <kuhn/detail/core/cost_transform.hpp>
#include <kuhn/detail/gpu/dispatch/runtime.cuh>
#include <kuhn/detail/gpu/dual_state.cuh>
#include <kuhn/detail/gpu/hardware.cuh>
#include <kuhn/detail/gpu/kernels/batch_descriptor.cuh>

namespace kuhn::detail::gpu {

template <class Costs>
bool has_separate_matrices(const Costs& /*costs*/) {
  return false;
}

template <class T>
bool has_separate_matrices(const stored_costs<T>& costs) {
  return costs.separate != nullptr;
}

/// A batch whose counts could travel with its launch sums its own offsets, and so needs no other.
inline constexpr std::int64_t self_summing_problems =
    inline_params::capacity / sizeof(std::int32_t);

class descriptor_builder {
  using matrix = stored_matrix<unsigned char>;

 public:
  /// Sets room aside whether or not there are counts or a hint, so that adding them needs no more.
  descriptor_builder(device_arena& memory, std::int64_t count, bool has_matrices)
      : count_(count), has_sums_(count > self_summing_problems) {
    const std::size_t most_bytes = 2 * sizeof(std::int32_t) + (has_matrices ? sizeof(matrix) : 0);
    if (sizeof(batch_hint) + count * most_bytes > inline_params::capacity) {
      rows_ = memory.take<std::int32_t>(count);
      cols_ = memory.take<std::int32_t>(count);
      if (has_matrices) matrices_ = memory.take<matrix>(count);
    }
    if (has_sums_) sums_ = memory.take<offsets>(count);
  }

  template <class Costs>
  void fill(batch_descriptor& batch, const Costs& costs, const batch_shape& shape,
            const rules& given, const batch_hint& hint, cudaStream_t stream) {
    batch.shape = shape;
    batch.has_hint = hint.row_duals != nullptr;
    if (batch.has_hint) {
      std::memcpy(batch.inline_data.bytes, &hint, sizeof hint);
      inline_bytes_used_ = sizeof hint;
    }
    send_matrices(batch, costs, stream);
    send_counts(batch, batch.shape.row_counts, batch.inline_rows, rows_, stream);
    send_counts(batch, batch.shape.col_counts, batch.inline_cols, cols_, stream);
    const bool uses_first_col = given.offset_pair_cols || shape.joined_cols != INT64_MAX;
    batch.needs_sums = shape.is_ragged() && (uses_first_col || !shape.has_device_counts());
    if (!batch.needs_sums || !has_sums_) return;
    constexpr std::int32_t threads = max_block_threads;
    batch.sums = sums_;
    launch(sum_offsets<threads>, {1, threads, threads / warp_lanes * sizeof(offsets)}, stream,
           batch);
  }

 private:
  /// Returns where in the batch descriptor's inline parameters the items start, or `elsewhere` if
  /// they go to `spare`.
  template <class T, class Item>
  std::int16_t send(batch_descriptor& batch, T* spare, Item item, cudaStream_t stream) {
    const auto pack = [&](unsigned char* bytes, std::int64_t first, std::int64_t count) {
      for (std::int64_t at = 0; at < count; ++at) {
        const T value = item(first + at);
        std::memcpy(bytes + at * sizeof(T), &value, sizeof(T));
      }
    };
    if (inline_bytes_used_ + count_ * sizeof(T) <= inline_params::capacity) {
      const std::size_t start = inline_bytes_used_;
      pack(batch.inline_data.bytes + start, 0, count_);
      inline_bytes_used_ += count_ * sizeof(T);
      return static_cast<std::int16_t>(start);
    }
    constexpr std::int64_t chunk = inline_params::capacity / sizeof(T);
    inline_params items{};
    for (std::int64_t first = 0; first < count_; first += chunk) {
      const auto count = static_cast<std::int32_t>(lesser(chunk, count_ - first));
      pack(items.bytes, first, count);
      launch(store_inline_params<T>, {1, 128, 0}, stream, items, spare + first, count);
    }
    return batch_descriptor::elsewhere;
  }

  void send_counts(batch_descriptor& batch, count_array& counts, std::int16_t& is_inline,
                   std::int32_t* spare, cudaStream_t stream) {
    if (counts.data == nullptr || counts.is_on_device) return;
    const auto count = [&](std::int64_t at) {
      return static_cast<std::int32_t>(counts.at_or(at, 0));
    };
    is_inline = send(batch, spare, count, stream);
    if (is_inline == batch_descriptor::elsewhere) counts = {spare, sizeof(std::int32_t)};
  }

  template <class Costs>
  void send_matrices(batch_descriptor& /*batch*/, const Costs& /*costs*/, cudaStream_t /*stream*/) {
  }

  template <class T>
  void send_matrices(batch_descriptor& batch, const stored_costs<T>& costs, cudaStream_t stream) {
    if (!has_separate_matrices(costs)) return;
    const auto own = [&](std::int64_t at) {
      return in_bytes(costs.matrix({at, 0, 0, 0, 0, 0, true}));
    };
    batch.inline_matrices = send(batch, matrices_, own, stream);
    if (batch.inline_matrices == batch_descriptor::elsewhere) batch.matrices = matrices_;
  }

  std::int64_t count_;
  bool has_sums_;
  std::size_t inline_bytes_used_ = 0;
  std::int32_t* rows_ = nullptr;
  std::int32_t* cols_ = nullptr;
  matrix* matrices_ = nullptr;
  offsets* sums_ = nullptr;
};

}  // namespace kuhn::detail::gpu
