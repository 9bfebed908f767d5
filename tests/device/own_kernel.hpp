// A user's kernel around `block_assign` or `warp_assign`. Each is slow to compile, so every cost
// type gets a different group.
#pragma once

#include <array>
#include <vector>

#include "support/job.hpp"
#include "support/result.hpp"

namespace kuhn::test {

struct own_kernel {
  cost_type type;
  bool is_block;
  /// The threads of a group, and the groups of the one block.
  int threads;
  int groups;
  int most_rows;
  int most_cols;

  bool fits(const matrix& costs) const {
    return costs.rows <= most_rows && costs.cols <= most_cols;
  }
};

inline constexpr std::array<own_kernel, 6> own_kernels = {{
    {cost_type::f32, true, 96, 1, 70, 45},
    {cost_type::i64, true, 64, 1, 30, 40},
    {cost_type::i16, true, 1024, 1, 5, 140},
    {cost_type::f64, false, 32, 2, 34, 34},
    {cost_type::f16, false, 8, 8, 9, 12},
    {cost_type::i32, false, 1, 3, 6, 5},
}};

/// One launch, whose groups take the jobs in turn. Each job has one problem, and may report a bad
/// size for it. Throws if a thread sees another status or matching than the outputs hold.
/// With `wobbles`, odd threads read floats and doubles with the last bit flipped.
std::vector<result> solve_in(const own_kernel& kernel, const std::vector<job>& calls,
                             bool wobbles = false);

}  // namespace kuhn::test
