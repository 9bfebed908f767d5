// Decides which CUDA thread runs next. A warp's ready lanes each take a step, then another warp is
// chosen: in turn, or at random.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "grid_state.hpp"
#include "random.hpp"

namespace standin::detail {

class ready_queue {
 public:
  // A seed of 0 gives round-robin.
  void reset(std::size_t warps, std::uint64_t seed) {
    std::size_t capacity = 1;
    while (capacity < warps) capacity *= 2;
    ring_.resize(capacity);
    front_ = size_ = lanes_this_turn_ = 0;
    shuffled_ = seed != 0;
    random_ = random_bits(seed);
    mean_streak_ = std::size_t{1} << 2 * random_.below(5);
  }

  void add(warp_state& warp, unsigned lanes) {
    if (warp.ready == 0 && lanes != 0) at(size_++) = &warp;
    warp.ready |= lanes;
  }

  // Null when no thread can run.
  thread_state* take() {
    if (lanes_this_turn_ == 0) {
      if (size_ == 0) return nullptr;
      begin_turn();
    }
    const unsigned later_lanes = shuffled_ ? lanes_this_turn_ & ~0U << random_.below(warp_size) : 0;
    const unsigned lane = lowest_lane(later_lanes != 0 ? later_lanes : lanes_this_turn_);
    lanes_this_turn_ &= ~(1U << lane);
    return &warp_this_turn_->lanes[lane];
  }

 private:
  warp_state*& at(std::size_t place) { return ring_[(front_ + place) & (ring_.size() - 1)]; }

  void begin_turn() {
    if (shuffled_) {
      // Streaks for the newest warp let it run far ahead, which is what exposes a missing barrier.
      const bool streak_ends = random_.below(mean_streak_) == 0;
      std::swap(at(0), at(streak_ends ? random_.below(size_) : size_ - 1));
    }
    warp_this_turn_ = at(0);
    ++front_;
    --size_;
    lanes_this_turn_ = std::exchange(warp_this_turn_->ready, 0);
  }

  std::vector<warp_state*> ring_;
  std::size_t front_ = 0;
  std::size_t size_ = 0;
  warp_state* warp_this_turn_ = nullptr;
  unsigned lanes_this_turn_ = 0;
  bool shuffled_ = false;
  std::size_t mean_streak_ = 1;
  random_bits random_;
};

}  // namespace standin::detail
