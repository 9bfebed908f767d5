#include "support/job.hpp"

#include <cmath>
#include <iomanip>
#include <sstream>

namespace kuhn::test {
namespace {

template <class T>
T distance(const problem& clouds, int row, int col, bool is_squared) {
  T sum = 0;
  for (int at = 0; at < clouds.row_points.cols; ++at) {
    const T step =
        static_cast<T>(clouds.row_points(row, at)) - static_cast<T>(clouds.col_points(col, at));
    sum = std::fma(step, step, sum);
  }
  return is_squared ? sum : std::sqrt(sum);
}

void print(std::ostream& out, const problem& one) {
  out << one.costs.rows << "x" << one.costs.cols;
  if (one.bad_rows) out << " bad_rows=" << *one.bad_rows;
  if (one.bad_cols) out << " bad_cols=" << *one.bad_cols;
  out << "\n";
  if (one.costs.values.empty() || one.costs.values.size() > 150) return;
  for (int row = 0; row < one.costs.rows; ++row) {
    for (int col = 0; col < one.costs.cols; ++col) {
      out << (col == 0 ? "  {" : ", ") << one.costs(row, col);
    }
    out << "},\n";
  }
}

}  // namespace

matrix::matrix(int row_count, int col_count, number value)
    : rows(row_count), cols(col_count), values(std::int64_t{rows} * cols, value) {}

matrix::matrix(std::initializer_list<std::initializer_list<number>> lines) {
  for (const auto& line : lines) {
    ++rows;
    cols = static_cast<int>(line.size());
    values.insert(values.end(), line);
  }
}

job make_job(cost_type type, const std::vector<matrix>& costs, const kuhn::options& options) {
  job call;
  call.type = type;
  call.options = options;
  for (const matrix& one : costs) call.problems.push_back({one});
  return call;
}

problem cloud_problem(cost_type type, const matrix& row_points, const matrix& col_points,
                      bool is_squared) {
  problem clouds{matrix(row_points.rows, col_points.rows), {}, {}, row_points, col_points};
  for (int row = 0; row < row_points.rows; ++row) {
    for (int col = 0; col < col_points.rows; ++col) {
      clouds.costs(row, col) = type == cost_type::f64
                                   ? distance<double>(clouds, row, col, is_squared)
                                   : distance<float>(clouds, row, col, is_squared);
    }
  }
  return clouds;
}

std::string describe(const job& call) {
  constexpr std::array layouts = {"single",   "padded",   "diagonal_blocks", "column_blocks",
                                  "separate", "function", "distances"};
  constexpr std::array methods = {"automatic", "shortest_paths", "auction"};
  std::ostringstream out;
  out << std::setprecision(20) << facts(call.type).name << " "
      << layouts[static_cast<int>(call.layout)] << " "
      << methods[static_cast<int>(call.options.method)];
  const auto setting = [&](const char* name, std::int64_t value, std::int64_t usual = 0) {
    if (value != usual) out << " " << name << "=" << value;
  };
  if (call.options.cost_limit) out << " cost_limit=" << *call.options.cost_limit;
  setting("maximize", call.options.maximize);
  setting("partial", call.options.partial);
  setting("nan_is_forbidden", call.options.nan_is_forbidden);
  setting("offset_pair_cols", call.options.offset_pair_cols);
  setting("misalignment", call.misalignment);
  setting("spare_rows", call.spare_rows);
  setting("spare_cols", call.spare_cols);
  setting("squares_distances", call.squares_distances);
  setting("has_wide_counts", call.has_wide_counts);
  setting("row_counts_on_device", call.row_counts_on_device);
  setting("col_counts_on_device", call.col_counts_on_device);
  setting("is_simple_call", call.is_simple_call);
  setting("has_wide_indices", call.has_wide_indices);
  setting("wanted_outputs", call.wanted_outputs, all_outputs);
  setting("threads", call.threads, 1);
  setting("prefers_own_kernel", call.prefers_own_kernel);
  setting("has_hint", !call.row_hint.empty());
  setting("tuning_seed", call.tuning_seed);
  out << " axes=";
  for (const axis& one : call.axes) {
    out << "{" << one.depth << "," << one.gap << "," << one.is_reversed << "," << one.is_broadcast
        << "}";
  }
  out << "\n" << call.problems.size() << " problems\n";
  for (std::size_t index = 0; index < call.problems.size() && index < 12; ++index) {
    out << "problem " << index << ": ";
    print(out, call.problems[index]);
  }
  return out.str();
}

}  // namespace kuhn::test
