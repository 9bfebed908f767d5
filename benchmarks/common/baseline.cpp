#include "baseline.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <numeric>
#include <utility>

namespace bench {
namespace {

using index = std::ptrdiff_t;
constexpr index nobody = -1;
constexpr double infinity = std::numeric_limits<double>::infinity();

struct matrix {
  index rows;
  index cols;
  std::vector<double> costs;
};

template <class T>
matrix widened(const T* costs, index rows, index cols, index row_stride) {
  matrix copy{rows, cols, {}};
  copy.costs.reserve(rows * cols);
  for (index row = 0; row < rows; ++row) {
    copy.costs.insert(copy.costs.end(), costs + row * row_stride, costs + row * row_stride + cols);
  }
  return copy;
}

matrix transposed(const matrix& tall) {
  matrix wide{tall.cols, tall.rows, std::vector<double>(tall.costs.size())};
  for (index row = 0; row < tall.rows; ++row) {
    for (index col = 0; col < tall.cols; ++col) {
      wide.costs[col * tall.rows + row] = tall.costs[row * tall.cols + col];
    }
  }
  return wide;
}

/// Matches the rows of a matrix that is not tall, one at a time.
class crouse_solver {
 public:
  explicit crouse_solver(const matrix& wide)
      : wide_(wide),
        u_(wide.rows),
        v_(wide.cols),
        distance_(wide.cols),
        reached_from_(wide.cols),
        open_(wide.cols),
        col_of_row_(wide.rows, nobody),
        row_of_col_(wide.cols, nobody),
        is_row_reached_(wide.rows),
        is_col_settled_(wide.cols) {}

  /// Returns false if no matching covers `start` and the rows before it.
  bool add_row(index start) {
    const index sink = find_path(start);
    if (sink == nobody) return false;
    update_duals(start, distance_[sink]);
    for (index col = sink; col != nobody;) {
      const index row = reached_from_[col];
      row_of_col_[col] = row;
      std::swap(col, col_of_row_[row]);
    }
    return true;
  }

  const std::vector<index>& col_of_row() const { return col_of_row_; }

 private:
  /// Dijkstra's search from `row`. Returns the nearest free column.
  index find_path(index row) {
    std::iota(open_.rbegin(), open_.rend(), 0);
    std::fill(distance_.begin(), distance_.end(), infinity);
    std::fill(is_row_reached_.begin(), is_row_reached_.end(), false);
    std::fill(is_col_settled_.begin(), is_col_settled_.end(), false);
    double radius = 0;
    for (index open_count = wide_.cols;; --open_count) {
      is_row_reached_[row] = true;
      const index place = relax_and_pick(row, radius, open_count);
      const index col = open_[place];
      radius = distance_[col];
      if (radius == infinity) return nobody;
      is_col_settled_[col] = true;
      open_[place] = open_[open_count - 1];
      row = row_of_col_[col];
      if (row == nobody) return col;
    }
  }

  /// Returns the place in `open_` of the nearest column, a free one if there is a tie.
  index relax_and_pick(index row, double radius, index open_count) {
    const double* line = wide_.costs.data() + row * wide_.cols;
    const double row_dual = u_[row];
    double nearest = infinity;
    index nearest_place = 0;
    for (index place = 0; place < open_count; ++place) {
      const index col = open_[place];
      const double through_row = radius + line[col] - row_dual - v_[col];
      if (through_row < distance_[col]) {
        reached_from_[col] = row;
        distance_[col] = through_row;
      }
      if (distance_[col] < nearest || (distance_[col] == nearest && row_of_col_[col] == nobody)) {
        nearest = distance_[col];
        nearest_place = place;
      }
    }
    return nearest_place;
  }

  void update_duals(index start, double length) {
    u_[start] += length;
    for (index row = 0; row < wide_.rows; ++row) {
      if (is_row_reached_[row] && row != start) u_[row] += length - distance_[col_of_row_[row]];
    }
    for (index col = 0; col < wide_.cols; ++col) {
      if (is_col_settled_[col]) v_[col] -= length - distance_[col];
    }
  }

  const matrix& wide_;
  std::vector<double> u_;
  std::vector<double> v_;
  std::vector<double> distance_;
  std::vector<index> reached_from_;
  std::vector<index> open_;
  std::vector<index> col_of_row_;
  std::vector<index> row_of_col_;
  std::vector<bool> is_row_reached_;
  std::vector<bool> is_col_settled_;
};

kuhn::status solve_one(matrix problem, std::int64_t* pair_row, std::int64_t* pair_col) {
  const bool is_tall = problem.rows > problem.cols;
  if (is_tall) problem = transposed(problem);
  const auto is_invalid = [](double cost) { return !(cost > -infinity); };  // NaN too.
  if (std::any_of(problem.costs.begin(), problem.costs.end(), is_invalid)) {
    return kuhn::status::invalid_cost;
  }
  crouse_solver solver(problem);
  for (index row = 0; row < problem.rows; ++row) {
    if (!solver.add_row(row)) return kuhn::status::infeasible;
  }
  const std::vector<index>& partner = solver.col_of_row();
  std::int64_t* short_side = is_tall ? pair_col : pair_row;
  std::int64_t* long_side = is_tall ? pair_row : pair_col;
  std::iota(short_side, short_side + problem.rows, 0);
  if (is_tall) {
    std::sort(short_side, short_side + problem.rows,
              [&](index a, index b) { return partner[a] < partner[b]; });
  }
  for (index pair = 0; pair < problem.rows; ++pair) long_side[pair] = partner[short_side[pair]];
  return kuhn::status::optimal;
}

}  // namespace

void solve_baseline(const workload& work, answer& out) {
  std::size_t slot = 0;
  for (int problem = 0; problem < work.count; ++problem) {
    const int cols = work.cols_of(problem);
    const auto widen = [&](const auto& costs) {
      return widened(costs.data() + work.offset_of(problem), work.rows, cols, work.cols);
    };
    out.status[problem] = solve_one(std::visit(widen, work.costs), out.pair_row.data() + slot,
                                    out.pair_col.data() + slot);
    slot += std::min(work.rows, cols);
  }
}

}  // namespace bench
