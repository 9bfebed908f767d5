// The rows to see to next.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/group/warp.cuh>

namespace kuhn::detail::gpu {

/// One batch of rows is pushed while the one before is read. Their order follows the threads', so
/// nothing may depend on it.
class row_queue {
 public:
  KUHN_EITHER_SIDE
  template <class Arena>
  KUHN_HOST_DEVICE constexpr row_queue(Arena& memory, std::int32_t most_rows)
      : counts_(memory.template take<std::int32_t>(2 + 2 * std::int64_t{most_rows})),
        capacity_(most_rows) {}

  /// A barrier must follow.
  template <class Group>
  KUHN_DEVICE void reset(const Group& group) {
    turn = 0;
    if (group.rank() == 0) counts_[0] = 0;
  }

  KUHN_DEVICE void push(std::int32_t row) {
    batch(turn)[atomicAdd(counts_ + turn % 2, 1)] = row;
    ++pushed_;
  }

  /// Ends a batch, which a barrier must then make visible. Returns this thread's part in it.
  template <class Group>
  KUHN_DEVICE std::int32_t close(const Group& group) {
    ++turn;
    if (group.rank() == 0) counts_[turn % 2] = 0;
    const std::int32_t pushed = pushed_;
    pushed_ = 0;
    return pushed;
  }

  /// Makes `count` rows the ended batch, in order. A barrier must follow.
  template <class Group>
  KUHN_DEVICE void fill(const Group& group, std::int32_t count) {
    reset(group);
    KUHN_ROLLED
    for (std::int32_t row = group.rank(); row < count; row += group.size()) rows()[row] = row;
  }

  /// Of the ended batch.
  KUHN_DEVICE std::int32_t* rows() const { return batch(~turn); }
  /// Of the batch that `close` ended. A barrier must come between this and the next `close`.
  KUHN_DEVICE std::int32_t size() const { return counts_[~turn % 2]; }

  /// The batches so far, which also measure the work done.
  std::uint32_t turn = 0;

 private:
  KUHN_DEVICE std::int32_t* batch(std::uint32_t number) const {
    return counts_ + 2 + (number % 2 == 0 ? 0 : capacity_);
  }

  /// Two counts, and then two batches of rows.
  std::int32_t* counts_;
  std::int32_t capacity_;
  std::int32_t pushed_ = 0;
};

}  // namespace kuhn::detail::gpu
