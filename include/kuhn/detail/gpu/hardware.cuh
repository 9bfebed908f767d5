// What the supported cards have, and the launch geometry that follows from it.
#pragma once

#include <cstdint>

namespace kuhn::detail::gpu {

/// No card has more.
inline constexpr int most_sms = 192;
/// What every card lets a block have.
inline constexpr std::int64_t least_shared_bytes = 64 << 10;

inline constexpr int sm_registers = 64 << 10;
/// Leaves each thread 128 registers, and so this is also what one SM holds.
inline constexpr int max_block_threads = sm_registers / 128;
/// A multi-block group's blocks have an SM each, and all the registers that a thread can have.
inline constexpr int multi_block_threads = sm_registers / 256;

}  // namespace kuhn::detail::gpu
