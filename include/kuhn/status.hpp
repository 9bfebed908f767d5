// How a solve ended.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace kuhn {

/// One for each problem. A failed problem has no pairs and does not harm the rest of its batch.
enum class status : std::int32_t {
  optimal,       ///< Solved.
  infeasible,    ///< Every full matching needs a forbidden pair.
  invalid_cost,  ///< A cost is NaN, or the infinity that would always win.
  invalid_size,  ///< A size held on the device is negative or exceeds the padded size.
  cancelled,     ///< The progress callback returned false.
};

constexpr const char* describe(status outcome) {
  switch (outcome) {
    case status::optimal:
      return "optimal";
    case status::infeasible:
      return "infeasible: every full matching needs a forbidden pair";
    case status::invalid_cost:
      return "invalid cost: NaN, or an infinity of the wrong sign";
    case status::invalid_size:
      return "invalid size: a count is negative or exceeds the padded size";
    case status::cancelled:
      return "cancelled";
  }
  return "unknown status";
}

/// What `check()` throws, for the first problem that is not optimal.
class solve_error : public std::runtime_error {
 public:
  solve_error(kuhn::status outcome, std::int64_t problem)
      : std::runtime_error("kuhn: problem " + std::to_string(problem) + ": " + describe(outcome)),
        status_(outcome),
        problem_(problem) {}

  kuhn::status status() const noexcept { return status_; }
  std::int64_t problem() const noexcept { return problem_; }

 private:
  kuhn::status status_;
  std::int64_t problem_;
};

}  // namespace kuhn
