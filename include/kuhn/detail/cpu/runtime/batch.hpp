// Plans a host call's memory and threads, and takes each problem through the pipeline.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>

#include <kuhn/detail/core/dual_hint.hpp>
#include <kuhn/detail/core/pipeline.hpp>
#include <kuhn/detail/cpu/rows/lay_out.hpp>
#include <kuhn/detail/cpu/runtime/storage_size.hpp>
#include <kuhn/detail/cpu/runtime/thread_pool.hpp>
#include <kuhn/detail/cpu/solver.hpp>
#include <kuhn/detail/cpu/tuning.hpp>
#include <kuhn/detail/sources/host_traits.hpp>

namespace kuhn::detail::cpu {

template <class Costs>
class batch_plan {
  using T = typename Costs::value_type;
  using Line = line_t<T>;

 public:
  KUHN_NOINLINE batch_plan(const Costs& costs, const batch_shape& shape, const options& given,
                           threads pool)
      : costs_(costs),
        shape_(shape),
        rules_(make_rules(given)),
        hint_(make_hint<host_memory>(given, shape)),
        progress_(given.progress) {
    require_range("the thread count", pool.count, 1, 4096);
    validate(shape);
    size_ = size_storage(costs, shape);
    // Small problems cost more in overhead than in entries.
    problem_costs_ = (std::int64_t{size_.rows} + 24) * (std::int64_t{size_.cols} + 24);
    const double worthwhile =
        static_cast<double>(problem_costs_) * static_cast<double>(shape.count) / tuning::task_costs;
    const int useful = static_cast<int>(lesser<double>(pool.count, greater(worthwhile, 1.0)));
    slots_ = static_cast<int>(lesser<std::int64_t>(useful, shape.count));
    threads_per_problem_ = slots_ == 0 ? 1 : useful / slots_;
    host_arena sizer;
    temp_storage{sizer, *this};
    storage_bytes_ = sizer.used();
  }

  std::size_t workspace_bytes() const {
    host_arena sizer;
    sizer.take<std::byte>(slots_ * storage_bytes_);
    return sizer.workspace_bytes();
  }

  /// Returns the work that it took, as `work_meter` counts it.
  KUHN_NOINLINE std::int64_t run(const outputs& out, workspace scratch) const {
    validate<T>(out, shape_, rules_);
    if (shape_.count == 0) return 0;
    require_workspace(scratch, workspace_bytes());
    std::byte* const memory = host_arena::within(scratch).take<std::byte>(slots_ * storage_bytes_);

    call_progress progress(progress_, shape_.count);
    std::atomic<std::int64_t> next_problem{0};
    thread_pool(slots_, &progress).for_each(slots_, [&](std::int64_t index, int /*member*/) {
      work_meter meter(progress);
      work(memory + index * storage_bytes_, out, next_problem, progress, meter);
      progress.count_work(meter.spent());
    });
    return progress.work();
  }

 private:
  struct temp_storage {
    matrix_maker<Costs> matrices;
    solver<Line> core;
    double* saved_duals;
    Line* line;
    Line* copy;

    KUHN_NOINLINE temp_storage(host_arena& memory, const batch_plan& plan)
        : matrices(memory, plan.costs_, plan.shape_),
          core(memory, plan.size_.rows, plan.size_.cols, plan.rules_.method,
               plan.threads_per_problem_),
          saved_duals(
              memory.take<double>(saved_dual_count<T>(plan.size_.rows, plan.size_.cols, false))),
          line(memory.take<Line>(plan.size_.cols)),
          copy(memory.take<Line>(plan.size_.copy)) {}
  };

  /// Claims runs of problems until none is left.
  void work(std::byte* memory, const outputs& out, std::atomic<std::int64_t>& next_problem,
            call_progress& progress, work_meter& meter) const {
    host_arena carver(memory);
    temp_storage own(carver, *this);
    thread_pool helpers(threads_per_problem_, &progress);
    extent_cursor cursor(shape_);
    const std::int64_t claim = divide_up(tuning::task_costs, problem_costs_);
    for (std::int64_t first = 0; (first = next_problem.fetch_add(claim)) < shape_.count;) {
      const std::int64_t last = lesser(first + claim, shape_.count);
      for (std::int64_t index = first; index < last; ++index) {
        solve(cursor.advance_to(index), out, own, helpers, meter);
      }
      progress.count_finished(last - first);
      if (progress.is_abandoned()) return;
    }
  }

  /// What the pipeline asks of a back end, for one problem.
  template <class Problem>
  struct attempts {
    const Problem& costs;
    const batch_plan& plan;
    std::int64_t index;
    temp_storage& own;
    thread_pool& helpers;
    work_meter& meter;

    attempt operator()(const cost_transform& read) const {
      line_maker lines(costs, read, own.copy, plan.size_.copy, helpers, meter);
      return own.core.solve(lines, task(read), helpers, meter);
    }
    slack_bounds slack_pass(const cost_transform& read) const {
      return line_maker(costs, read, own.copy, 0, helpers, meter).slack_pass(own.line);
    }
    solver_task task(const cost_transform& read) const {
      return {costs.rows,
              costs.cols,
              read.limit,
              read.may_drop_rows,
              std::is_integral_v<T>,
              plan.hint_.of_problem(plan.shape_, index, costs.is_transposed, read)};
    }
  };

  void solve(const extent& place, const outputs& out, temp_storage& own, thread_pool& helpers,
             work_meter& meter) const {
    lone_thread pool;
    const destination to{out, place, shape_.rows, shape_.cols};
    if (meter.is_cancelled()) return write_cancelled(to);
    try {
      meter.begin_problem(std::int64_t{place.rows} * place.cols);
      const auto costs =
          short_side_first(own.matrices.make(costs_, place, rules_, meter.call()), place);
      const attempts<decltype(costs)> back_end{costs, *this, place.index, own, helpers, meter};
      solve_problem(pool, costs, rules_, back_end, own.core.found(), own.saved_duals, to);
    } catch (const cancellation&) {
      write_cancelled(to);
    }
  }

  KUHN_COLD void write_cancelled(const destination& to) const {
    lone_thread pool;
    write_failure<T>(pool, to, status::cancelled, rules_);
    finish_cancelled_outputs(costs_, to.place);
  }

  const Costs& costs_;
  const batch_shape& shape_;
  rules rules_;
  batch_hint hint_;
  const std::function<bool(double)>& progress_;
  storage_size size_;
  std::int64_t problem_costs_;
  int slots_;
  int threads_per_problem_;
  std::size_t storage_bytes_;
};

}  // namespace kuhn::detail::cpu
