// Carves arrays from one block. The routine that carves a workspace also sizes it, by running on
// an arena with no block, so the two cannot disagree.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>

#include <kuhn/detail/support/errors.hpp>
#include <kuhn/detail/support/numbers.hpp>
#include <kuhn/memory.hpp>

// A sanitizer build leaves a poisoned gap after each array.
#ifndef KUHN_CARVE_GAP_BYTES
#define KUHN_CARVE_GAP_BYTES 0
#define KUHN_CARVED_GAP(pointer, bytes)
#endif

namespace kuhn::detail {

template <std::size_t Alignment>
class arena {
 public:
  arena() = default;
  /// `block` must be aligned.
  KUHN_HOST_DEVICE explicit arena(void* block) : block_(static_cast<unsigned char*>(block)) {}

  /// Starts at the first aligned byte of a caller's workspace.
  static arena within(workspace scratch) {
    const auto address = reinterpret_cast<std::uintptr_t>(scratch.data);
    return arena(static_cast<unsigned char*>(scratch.data) + (0 - address) % Alignment);
  }

  template <class T>
  KUHN_HOST_DEVICE T* take(std::size_t count) {
    const std::size_t start = used_;
    const std::size_t end = start + count * sizeof(T);
    used_ = round_up(end + KUHN_CARVE_GAP_BYTES, Alignment);
#ifndef __CUDA_ARCH__
    // On the device this test would hide from the compiler which arrays are in shared memory.
    if (block_ == nullptr) return nullptr;
#endif
    KUHN_CARVED_GAP(block_ + end, used_ - end);
    return reinterpret_cast<T*>(block_ + start);
  }

  KUHN_HOST_DEVICE std::size_t used() const { return used_; }
  /// What a caller must lend, at any alignment.
  std::size_t workspace_bytes() const { return used_ == 0 ? 0 : used_ + Alignment - 1; }

 private:
  unsigned char* block_ = nullptr;
  std::size_t used_ = 0;
};

inline void require_workspace(workspace scratch, std::size_t needed) {
  const std::size_t given = scratch.data == nullptr ? 0 : scratch.bytes;
  if (given >= needed) return;
  char cause[128];
  std::snprintf(cause, sizeof cause,
                "the workspace has %zu bytes, but this call needs %zu (see workspace_bytes)", given,
                needed);
  refuse(cause);
}

}  // namespace kuhn::detail
