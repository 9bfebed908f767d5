// What to solve, and with what.
#pragma once

#include <functional>
#include <optional>

#include <kuhn/warm_start.hpp>

namespace kuhn {

/// Every method is exact: only the time differs.
enum class method {
  automatic,       ///< Chosen from the shape and the data.
  shortest_paths,  ///< Jonker-Volgenant: bids, then shortest augmenting paths.
  auction,         ///< An epsilon-scaling auction finds prices; shortest paths finish.
};

struct options {
  /// Find the largest total. The infinities swap roles, and `cost_limit` keeps pairs above it.
  bool maximize = false;
  /// Minimise the sum of (cost - limit) over any number of pairs. Never infeasible.
  std::optional<double> cost_limit = std::nullopt;
  /// Find the largest matching that avoids forbidden pairs, and the cheapest of those.
  bool partial = false;
  /// Treat NaN and the wrong-signed infinity as forbidden pairs instead of as errors.
  bool nan_is_forbidden = false;
  /// Add to each `pair_col` the columns of all earlier problems, to index joined targets.
  bool offset_pair_cols = false;
  kuhn::method method = method::automatic;
  /// Host only. Called now and then during long solves, on the calling thread, with an estimate of
  /// the share that is done. Returning false cancels what is left.
  std::function<bool(double)> progress = nullptr;
  /// Duals to start from: an earlier solution, or two pointers. They must outlive the solve.
  kuhn::warm_start warm_start{};
};

/// How many host threads a call may use, the calling one included.
struct threads {
  int count;
  constexpr explicit threads(int thread_count = 1) : count(thread_count) {}
};

}  // namespace kuhn
