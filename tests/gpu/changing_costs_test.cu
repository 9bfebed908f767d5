// Costs that are rewritten during a solve may give any result, but no stray access and no hang. The
// stand-in fails a kernel that writes outside its memory or spends its budget of steps.
#include <cuda_runtime.h>

#if defined(KUHN_STANDIN)
#include "gpu/on_card.cuh"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace kuhn::test {
namespace {

/// Gives a new value at every call. The stand-in runs one thread at a time.
struct erratic_costs {
  int rows;
  int cols;
  /// The calls that are still to give ordinary values, so that later stages are reached too.
  int calm_calls;
  double wild_share;
  dice random;
  int stray_calls = 0;

  float next(int row, int col) {
    if (row < 0 || row >= rows || col < 0 || col >= cols) ++stray_calls;
    if (calm_calls-- < 0 && random.chance(wild_share))
      return random.one_of({NAN, INFINITY, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 0.0F});
    return static_cast<float>(row * col + 4 * random.unit());
  }
};

TEST_CASE("Costs that change at every read end in some matching, within bounds") {
  dice random(1);
  for (int trial = 0; trial < 60; ++trial) {
    tuning numbers = trial % 3 == 0 ? several_blocks() : blocks_of(32);
    numbers.shared_bytes = numbers.computed_copy_bytes = 0;
    const scoped_tuning tuned(numbers);
    const int rows = random.between(1, 18);
    const int cols = random.between(12, 19);
    erratic_costs costs{rows, cols, random.between(0, 30) * rows * cols,
                        random.one_of({0.01, 0.1, 0.9}), dice(trial)};
    options given = random.one_of({options{}, with(&options::partial), with_limit(40)});
    given.nan_is_forbidden = random.chance(0.5);
    given.method = random.one_of({method::automatic, method::auction});

    const auto cost = [source = &costs](int row, int col) { return source->next(row, col); };
    const auto found =
        assign(function_view(on_device(cost), rows, cols), given, data_stream()).to_host();
    INFO("trial " << trial);
    CHECK(costs.stray_calls == 0);
    CHECK(std::all_of(found.col_of_row.begin(), found.col_of_row.end(),
                      [&](int col) { return col >= -1 && col < cols; }));
  }
}

}  // namespace
}  // namespace kuhn::test
#endif
