// The host back end's numbers. None of them affects whether a result is optimal.
#pragma once

#include <cstdint>

namespace kuhn::detail::cpu::tuning {

/// Starting and joining a thread takes about as long as solving this many costs.
inline constexpr std::int64_t costs_per_thread = 200'000;
/// The costs in one task that a thread claims.
inline constexpr std::int64_t task_costs = 1 << 16;

/// Contiguous lines that need converting are copied only if the copy stays in the L2 cache.
inline constexpr std::int64_t converted_copy_bytes = 256 << 10;
/// Computed costs are stored up to this size, and recomputed a line at a time beyond it.
inline constexpr std::int64_t computed_copy_bytes = 272 << 20;

inline constexpr std::int32_t bid_rounds = 4;

}  // namespace kuhn::detail::cpu::tuning
