// What every host method is given for one attempt at one problem.
#pragma once

#include <cstdint>

#include <kuhn/detail/cpu/crew.hpp>
#include <kuhn/detail/cpu/line_source.hpp>
#include <kuhn/detail/cpu/market.hpp>
#include <kuhn/detail/cpu/progress.hpp>

namespace kuhn::detail::cpu {

struct solver_task {
  std::int32_t rows;
  std::int32_t cols;
  double limit;
  bool may_drop_rows;
  bool is_integer;
};

template <class Line>
struct job {
  market& state;
  const solver_task& task;
  const line_source<Line>& lines;
  Line* buffer;  ///< Room for one line, for the calling thread.
  crew& team;
  work_meter& meter;
};

}  // namespace kuhn::detail::cpu
