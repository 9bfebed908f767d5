// Plans a host call's memory and threads, and takes each problem through the pipeline.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <kuhn/detail/cpu/crew.hpp>
#include <kuhn/detail/cpu/lay_out.hpp>
#include <kuhn/detail/cpu/matrix_maker.hpp>
#include <kuhn/detail/cpu/solver.hpp>
#include <kuhn/detail/cpu/tuning.hpp>
#include <kuhn/detail/pipeline.hpp>

namespace kuhn::detail::cpu {

/// What one thread needs room for.
struct desk_size {
  std::int32_t rows = 0;
  std::int32_t cols = 0;
  std::size_t copy = 0;
};

template <class Costs>
desk_size size_desk(const Costs& /*costs*/, const batch_shape& shape) {
  const std::int32_t rows = lesser(shape.rows, shape.cols);
  const std::int32_t cols = greater(shape.rows, shape.cols);
  using Line = line_t<typename Costs::value_type>;
  const std::size_t whole = copy_room<Line>(rows, cols, INT64_MAX);
  // Of a padded batch, the smaller problems may fit even if the largest does not.
  const bool is_any_use = shape.is_ragged() || whole * sizeof(Line) <= tuning::computed_copy_bytes;
  return {rows, cols, is_any_use ? copy_room<Line>(rows, cols, tuning::computed_copy_bytes) : 0};
}

/// Of lines whose entries lie `along` apart, the lines themselves `between`.
inline bool is_slow_to_read(std::int64_t along, std::int64_t between) {
  return between != 0 && (along < -1 || along > 1);
}

template <class T>
desk_size size_desk(const stored_costs<T>& costs, const batch_shape& shape) {
  desk_size size;
  const auto include = [&](const extent& place, bool has_either_shape) {
    const stored_matrix<T> matrix = costs.matrix(place);
    const auto oriented = short_side_first(matrix, place);
    const bool rows_are_slow = is_slow_to_read(matrix.col_stride, matrix.row_stride);
    const bool cols_are_slow = is_slow_to_read(matrix.row_stride, matrix.col_stride);
    const bool must_copy = has_either_shape
                               ? rows_are_slow || cols_are_slow
                               : (oriented.is_transposed ? cols_are_slow : rows_are_slow);
    size.rows = greater(size.rows, oriented.rows);
    size.cols = greater(size.cols, oriented.cols);
    size.copy = greater(size.copy,
                        copy_room<line_t<T>>(oriented.rows, oriented.cols,
                                             must_copy ? INT64_MAX : tuning::converted_copy_bytes));
  };
  if (costs.separate == nullptr) {
    include({0, shape.rows, shape.cols, 0, 0, 0, true}, shape.is_ragged());
    return size;
  }
  extent_cursor cursor(shape);
  for (std::int64_t index = 0; index < shape.count; ++index) {
    include(cursor.advance_to(index), false);
  }
  return size;
}

template <class Costs>
class batch_plan {
  using T = typename Costs::value_type;
  using Line = line_t<T>;

 public:
  KUHN_NOINLINE batch_plan(const Costs& costs, const batch_shape& shape, const options& given,
                           threads team)
      : costs_(costs), shape_(shape), rules_(make_rules(given)), progress_(given.progress) {
    require_range("the thread count", team.count, 1, 4096);
    validate(shape);
    size_ = size_desk(costs, shape);
    // Small problems cost more in overhead than in entries.
    problem_costs_ = (std::int64_t{size_.rows} + 24) * (std::int64_t{size_.cols} + 24);
    const double worthwhile = static_cast<double>(problem_costs_) *
                              static_cast<double>(shape.count) / tuning::costs_per_thread;
    const int useful = static_cast<int>(lesser<double>(team.count, greater(worthwhile, 1.0)));
    desks_ = static_cast<int>(lesser<std::int64_t>(useful, shape.count));
    threads_per_desk_ = desks_ == 0 ? 1 : useful / desks_;
    host_arena sizer;
    desk{sizer, *this};
    desk_bytes_ = sizer.used();
  }

  std::size_t workspace_bytes() const {
    host_arena sizer;
    sizer.take<std::byte>(desks_ * desk_bytes_);
    return sizer.workspace_bytes();
  }

  KUHN_NOINLINE void run(const outputs& out, workspace scratch) const {
    validate<T>(out, shape_, rules_);
    if (shape_.count == 0) return;
    require_workspace(scratch, workspace_bytes());
    std::byte* const memory = host_arena::within(scratch).take<std::byte>(desks_ * desk_bytes_);

    call_progress progress(progress_, shape_.count);
    std::atomic<std::int64_t> next_problem{0};
    crew(desks_).for_each(
        desks_,
        [&](std::int64_t index, int member) {
          work_meter meter(progress, member == 0);
          work(memory + index * desk_bytes_, out, next_problem, progress, meter);
        },
        [&] { progress.report(0); });
  }

 private:
  struct desk {
    matrix_maker<Costs> matrices;
    solver<Line> core;
    double* saved_duals;
    Line* copy;

    KUHN_NOINLINE desk(host_arena& memory, const batch_plan& plan)
        : matrices(memory, plan.costs_, plan.shape_),
          core(memory, plan.size_.rows, plan.size_.cols, plan.rules_.method,
               plan.threads_per_desk_),
          saved_duals(memory.take<double>(saved_dual_count<T>(plan.size_.rows, plan.size_.cols))),
          copy(memory.take<Line>(plan.size_.copy)) {}
  };

  /// Claims runs of problems until none is left.
  void work(std::byte* memory, const outputs& out, std::atomic<std::int64_t>& next_problem,
            call_progress& progress, work_meter& meter) const {
    host_arena carver(memory);
    desk own(carver, *this);
    crew helpers(threads_per_desk_);
    extent_cursor cursor(shape_);
    const std::int64_t claim = divide_up(tuning::task_costs, problem_costs_);
    for (std::int64_t first = 0; (first = next_problem.fetch_add(claim)) < shape_.count;) {
      const std::int64_t last = lesser(first + claim, shape_.count);
      for (std::int64_t index = first; index < last; ++index) {
        solve(cursor.advance_to(index), out, own, helpers, meter);
      }
      progress.count_finished(last - first);
    }
  }

  /// What the pipeline asks of a back end, for one problem.
  template <class Problem>
  struct attempts {
    const Problem& costs;
    desk& own;
    std::size_t copy_room;
    crew& helpers;
    work_meter& meter;

    attempt operator()(const reading& read) const {
      const line_maker maker(costs, read);
      return own.core.solve(maker.lay_out(own.copy, copy_room, helpers, meter), task(read), helpers,
                            meter);
    }
    top_two survey(const reading& read) const {
      const line_maker maker(costs, read);
      return own.core.survey(maker.lay_out(own.copy, copy_room, helpers, meter), task(read), meter);
    }
    solver_task task(const reading& read) const {
      return {costs.rows, costs.cols, read.limit, read.may_drop_rows, std::is_integral_v<T>};
    }
  };

  void solve(const extent& place, const outputs& out, desk& own, crew& helpers,
             work_meter& meter) const {
    lone_thread team;
    const destination to{out, place, shape_.rows, shape_.cols};
    if (meter.is_cancelled()) return write_failure<T>(team, to, status::cancelled, rules_);
    try {
      meter.begin_problem(std::int64_t{place.rows} * place.cols);
      const auto costs = short_side_first(own.matrices.make(costs_, place), place);
      const attempts<decltype(costs)> back_end{costs, own, size_.copy, helpers, meter};
      solve_problem(team, costs, rules_, back_end, own.core.found(), own.saved_duals, to);
    } catch (const cancellation&) {
      write_failure<T>(team, to, status::cancelled, rules_);
    }
  }

  const Costs& costs_;
  const batch_shape& shape_;
  rules rules_;
  const std::function<bool(double)>& progress_;
  desk_size size_;
  std::int64_t problem_costs_;
  int desks_;
  int threads_per_desk_;
  std::size_t desk_bytes_;
};

}  // namespace kuhn::detail::cpu
