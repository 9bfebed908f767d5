// A group of one or more blocks that are resident together. Its barrier takes microseconds, so the
// first block can also go on alone for a while.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/atomic>

#include <kuhn/detail/gpu/group/block_group.cuh>

namespace kuhn::detail::gpu {

/// `cooperative_groups` can hold up only the whole grid, and a grid may have several multi-block
/// groups.
KUHN_DEVICE void arrive_and_wait(std::uint32_t* arrivals, std::uint32_t expected) {
  const ::cuda::atomic_ref<std::uint32_t, ::cuda::thread_scope_device> count(*arrivals);
  count.fetch_add(1, ::cuda::memory_order_release);
  // A difference, since the count may wrap around.
  while (static_cast<std::int32_t>(count.load(::cuda::memory_order_acquire) - expected) < 0) {
    __nanosleep(0);
  }
}

/// In device memory, and zero at the launch.
struct alignas(16) grid_barrier {
  /// As in `block_group`, two buffers take turns.
  unsigned char reduce_scratch[2][most_sms * sizeof(matching_stats)];
  std::uint32_t arrivals;
};

struct largest_of {
  double value = -infinity;
  KUHN_DEVICE void merge(const largest_of& other) { value = greater(other.value, value); }
};

/// Every collective is a barrier that orders memory.
class multi_block_group {
 public:
  static constexpr bool is_block = false;
  static constexpr bool is_multi_block = true;

  KUHN_DEVICE multi_block_group(std::int32_t blocks, unsigned char* shared, grid_barrier* barriers)
      : block_(thread_number(), shared),
        barrier_(blocks > 1 ? barriers + blockIdx.x / blocks : nullptr),
        blocks_(blocks),
        member_(static_cast<std::int32_t>(blockIdx.x % blocks)) {}

  KUHN_DEVICE std::int32_t rank() const { return member_ * block_.size() + thread_number(); }
  KUHN_DEVICE std::int32_t size() const { return blocks_ * block_.size(); }
  KUHN_DEVICE static lane_group<warp_lanes> lanes() { return own_warp(); }
  /// Another numbering, which deals the warps out over the blocks, so that a little work reaches
  /// many SMs.
  KUHN_DEVICE std::int32_t spread_rank() const {
    return (thread_number() / warp_lanes * blocks_ + member_) * warp_lanes + lane_number();
  }

  KUHN_DEVICE void sync(call_site site = {}) {
    block_barrier(site);
    KUHN_COUNT(grid_barriers, rank() == 0 && blocks_ > 1);
    if (blocks_ > 1) meet(site);
  }

  template <class T>
  KUHN_DEVICE T reduce(const T& value, std::int32_t /*count*/ = 0, call_site site = {}) {
    KUHN_COUNT(grid_barriers, rank() == 0 && blocks_ > 1);
    const T of_the_block = block_.reduce(value, block_.size(), site);
    return blocks_ > 1 ? merge_first(post(of_the_block, site), blocks_) : of_the_block;
  }

  KUHN_DEVICE double sync_and_max(double value, std::int32_t /*count*/ = 0, call_site site = {}) {
    return reduce(largest_of{value}, 0, site).value;
  }

  KUHN_DEVICE std::int32_t sync_and_sum(std::int32_t value, std::int32_t /*count*/ = 0,
                                        call_site site = {}) {
    return reduce(sum_of<std::int32_t>{value}, 0, site).value;
  }

  template <class Work>
  KUHN_DEVICE void lead(Work work) {
    work(*this);
  }

  template <class T>
  KUHN_DEVICE static T broadcast(const T& value) {
    return value;
  }

  KUHN_DEVICE std::int32_t exclusive_sum(bool flag, std::int32_t& running,
                                         std::int32_t /*count*/ = 0, call_site site = {}) {
    if (blocks_ == 1) return block_.exclusive_sum(flag, running, block_.size(), site);
    sum_of<std::int32_t> of_the_block;
    const std::int32_t before =
        running + block_.exclusive_sum(flag, of_the_block.value, block_.size(), site);
    const auto* const reduce_scratch = post(of_the_block, site);
    running += merge_first(reduce_scratch, blocks_).value;
    return before + merge_first(reduce_scratch, member_).value;
  }

  /// The first block becomes the whole group, and gets true, until `rejoin`.
  KUHN_DEVICE bool go_alone() {
    absent_ = blocks_ - 1;
    blocks_ = 1;
    return member_ == 0;
  }
  KUHN_DEVICE void rejoin() {
    blocks_ += absent_;
    absent_ = 0;
  }

 private:
  KUHN_DEVICE void meet(call_site site) {
    expected_ += blocks_;
    if (thread_number() == 0) arrive_and_wait(&barrier_->arrivals, expected_);
    block_barrier(site);
  }

  template <class T>
  KUHN_DEVICE const T* post(const T& value, call_site site) {
    turn_ ^= 1;
    T* const reduce_scratch = reinterpret_cast<T*>(barrier_->reduce_scratch[turn_]);
    if (thread_number() == 0) reduce_scratch[member_] = value;
    meet(site);
    return reduce_scratch;
  }

  /// Not inlined, which saves compile time.
  template <class T>
  __device__ __noinline__ static T merge_first(const T* reduce_scratch, std::int32_t count) {
    T own{};
    KUHN_ROLLED
    for (std::int32_t at = lane_number(); at < count; at += warp_lanes)
      own.merge(reduce_scratch[at]);
    return lanes().reduce(own);
  }

  block_group<> block_;
  grid_barrier* barrier_;
  std::int32_t blocks_;
  std::int32_t member_;
  std::int32_t absent_ = 0;
  std::uint32_t expected_ = 0;
  std::uint32_t turn_ = 0;
};

}  // namespace kuhn::detail::gpu
