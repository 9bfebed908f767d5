// Plans a device call's memory, checks its pointers, and enqueues its launches.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <utility>

#include <kuhn/detail/gpu/dispatch/batch_launch.cuh>
#include <kuhn/detail/gpu/dispatch/descriptor_builder.cuh>
#include <kuhn/detail/gpu/dispatch/multi_block_launch.cuh>
#include <kuhn/detail/gpu/dispatch/runtime.cuh>
#include <kuhn/detail/gpu/kernels/batch_kernel.cuh>
#include <kuhn/detail/sources/distance/device.cuh>
#include <kuhn/solution.hpp>

namespace kuhn::detail::gpu {

/// A source that holds pointers overloads this, in its own namespace or here. A function's own
/// pointers cannot be seen.
template <class Costs>
void add_pointers(device_finder& /*finder*/, const Costs& /*costs*/, const batch_shape& /*shape*/) {
}

template <class T>
void add_pointers(device_finder& finder, const stored_costs<T>& costs, const batch_shape& shape) {
  if (shape.count == 0 || shape.rows == 0 || shape.cols == 0 || shape.joined_cols == 0) return;
  if (costs.separate == nullptr) return finder.add(costs.first.data, "costs");
  extent_cursor cursor(shape);
  for (std::int64_t index = 0; index < shape.count; ++index) {
    const extent place = cursor.advance_to(index);
    if (place.slots > 0) finder.add(costs.matrix(place).data, "costs");
  }
}

static_assert(sizeof(multi_block_config) <= sizeof(launch_config),
              "the multi-block kernel's parameters must fit where the batch kernel's do");

template <class Costs>
class batch_plan {
  using kernel_costs = decltype(for_kernel(std::declval<const Costs&>()));
  static_assert(sizeof(kernel_params<kernel_costs>) <= max_parameter_bytes,
                "kuhn: a device cost function travels as a kernel argument, and may hold 664 "
                "bytes at most. Let it point to larger data");

 public:
  batch_plan(const Costs& costs, const batch_shape& shape, const options& given)
      : costs_(costs),
        shape_(validated(shape)),
        rules_(make_rules(given)),
        hint_(make_hint<device_memory>(given, shape)),
        config_(for_kernel(costs), shape, tuned_),
        is_multi_block_(needs_multi_block(shape, tuned_) || !config_.is_possible()),
        groups_(costs, shape, tuned_) {}

  std::size_t workspace_bytes() const {
    device_arena sizer;
    carve(sizer);
    return sizer.workspace_bytes();
  }

  /// Knows the device of the costs, the counts and the hint, if they have one.
  device_finder find_inputs() const {
    device_finder finder;
    add_pointers(finder, costs_, shape_);
    for (const count_array* counts : {&shape_.row_counts, &shape_.col_counts}) {
      if (counts->is_on_device && shape_.count > 0) finder.add(counts->data, "counts");
    }
    if (hint_.row_duals != nullptr && count_slots(shape_) > 0) {
      for (const double* duals : {hint_.row_duals, hint_.col_duals})
        finder.add(duals, "warm_start");
    }
    return finder;
  }

  /// For the caller's own buffers.
  void run(const outputs& out, workspace scratch, cudaStream_t stream) const {
    validate<typename Costs::value_type>(out, shape_, rules_);
    if (shape_.count == 0) return;
    const std::size_t needed = workspace_bytes();
    require_workspace(scratch, needed);
    device_finder finder = find_inputs();
    const auto add_output = [&](std::size_t length, const auto& pointer) {
      if (length > 0) finder.add(pointer.data, "an output");
    };
    for_each_output(shape_, count_slots(shape_), add_output, out);
    if (needed > 0) finder.add(scratch.data, "a workspace");
    const int device = finder.device(stream);
    const device_scope scope(device);
    enqueue(out, needed > 0 ? scratch : workspace{nullptr, 0}, device, stream);
  }

  /// Checks nothing. `device` must be current, and the batch not empty.
  void enqueue(const outputs& out, workspace scratch, int device, cudaStream_t stream) const {
    device_arena memory = device_arena::within(scratch);
    parts carved = carve(memory);
    const card_limits card = card_limits::of(device);
    const auto params_with = [&](auto config) {
      kernel_params<kernel_costs, decltype(config)> work{for_kernel(costs_), rules_, out,
                                                         tuned_.budgets,     {},     {}};
      carved.descriptors.fill(work.batch, costs_, shape_, rules_, hint_, stream);
      return work;
    };
    if (is_multi_block_) {
      auto work = params_with(multi_block_config{});
      const launch_size size = groups_.arrange(work.config, carved.for_multi_block, card, stream);
      launch_multi_block(work, size, stream);
    } else {
      auto work = params_with(launch_config{});
      const launch_size size = config_.arrange(work.config, card);
      work.config.workspace = carved.slots;
      launch(config_.has_small_groups() ? solve_batch<small_group, kernel_costs>
                                        : solve_batch<block_group<>, kernel_costs>,
             size, stream, work);
    }
  }

 private:
  static batch_shape validated(const batch_shape& shape) {
    validate(shape);
    return shape;
  }

  struct parts {
    descriptor_builder descriptors;
    multi_block_plan::memory for_multi_block;
    unsigned char* slots;
  };

  parts carve(device_arena& memory) const {
    const descriptor_builder descriptors(memory, shape_.count, has_separate_matrices(costs_));
    parts carved{descriptors, {}, nullptr};
    if (is_multi_block_) {
      carved.for_multi_block = groups_.carve(memory);
    } else if (config_.workspace_bytes() > 0) {
      carved.slots = memory.take<unsigned char>(config_.workspace_bytes());
    }
    return carved;
  }

  const Costs& costs_;
  batch_shape shape_;
  rules rules_;
  batch_hint hint_;
  tuning tuned_ = active_tuning;
  batch_launch_plan config_;
  bool is_multi_block_;
  multi_block_plan groups_;
};

}  // namespace kuhn::detail::gpu
