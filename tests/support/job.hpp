// One call of `assign` as plain data, so that tests need no templates and suit every back end.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include <kuhn/options.hpp>

#include "support/cost_type.hpp"

namespace kuhn::test {

struct matrix {
  int rows = 0;
  int cols = 0;
  std::vector<number> values;

  matrix() = default;
  matrix(int row_count, int col_count, number value = 0);
  matrix(std::initializer_list<std::initializer_list<number>> lines);

  number& operator()(int row, int col) { return values[std::int64_t{row} * cols + col]; }
  number operator()(int row, int col) const { return values[std::int64_t{row} * cols + col]; }
};

struct problem {
  matrix costs;
  /// Out-of-range counts to report instead of the real ones. A bad column count needs no columns.
  std::optional<std::int64_t> bad_rows = std::nullopt;
  std::optional<std::int64_t> bad_cols = std::nullopt;
  /// For `layout::distances`: `costs` must be the distances between these.
  matrix row_points = {};
  matrix col_points = {};
};

enum class layout : std::uint8_t {
  single,  ///< A `matrix_view` of the one problem.
  padded,
  diagonal_blocks,
  column_blocks,
  separate,
  function,   ///< A `function_view` that reads a padded array.
  distances,  ///< A `distance_view` of two padded arrays of points.
};

/// How one axis of an array lies in memory.
struct axis {
  int depth;    ///< The axis of the lowest depth varies fastest.
  int gap = 0;  ///< Unused elements between neighbours.
  bool is_reversed = false;
  bool is_broadcast = false;  ///< Stride 0. The values must not vary along it.
};

/// Problem, row and column.
using axes = std::array<axis, 3>;
inline constexpr axes row_major = {{{2}, {1}, {0}}};
inline constexpr axes column_major = {{{2}, {0}, {1}}};

inline constexpr int output_count = 11;
inline constexpr unsigned all_outputs = (1U << output_count) - 1;

struct job {
  cost_type type = cost_type::f32;
  std::vector<problem> problems;
  kuhn::options options;
  /// Unless they are empty, a warm start, padded as the outputs are.
  std::vector<double> row_hint;
  std::vector<double> col_hint;

  test::layout layout = layout::padded;
  test::axes axes = row_major;
  int misalignment = 0;  ///< Of the costs, in elements, and of the workspace, in bytes.
  int spare_rows = 0;    ///< Padding beyond the largest problem.
  int spare_cols = 0;
  bool squares_distances = false;
  bool has_wide_counts = false;
  bool row_counts_on_device = false;  ///< Ignored on the host, as is the next.
  bool col_counts_on_device = false;

  /// The call that returns its result. It gives every output, with indices as wide as the costs.
  bool is_simple_call = false;
  bool has_wide_indices = false;
  unsigned wanted_outputs = all_outputs;  ///< A bit each, in the order of `kuhn::outputs`.
  int threads = 1;                        ///< Ignored on a device.
  /// A device solves a `single` problem with `block_assign` or `warp_assign`, if one here suits it.
  bool prefers_own_kernel = false;
  /// Unless it is 0, a device draws its groups, memory and work budgets from this.
  std::uint32_t tuning_seed = 0;
  std::int64_t missing_workspace_bytes = 0;
};

job make_job(cost_type type, const std::vector<matrix>& costs, const kuhn::options& options = {});

inline bool is_joined(layout kind) {
  return kind == layout::diagonal_blocks || kind == layout::column_blocks;
}

/// To save build time, some calls are compiled for only a few types.
inline bool is_compiled(const job& call) {
  const bool is_main_type = call.type == cost_type::f32 || call.type == cost_type::i64;
  if (call.layout == layout::distances) {
    return !call.is_simple_call && (call.type == cost_type::f32 || call.type == cost_type::f64);
  }
  return is_main_type || (!call.is_simple_call && call.layout != layout::function);
}

/// The problem of matching two clouds of `[points, dimensions]`, as `distance_view` defines it.
problem cloud_problem(cost_type type, const matrix& row_points, const matrix& col_points,
                      bool is_squared);

/// Everything about the job, with the costs of its small problems.
std::string describe(const job& call);

}  // namespace kuhn::test
