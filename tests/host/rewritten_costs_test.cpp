// Costs that change during a solve. The result may be anything, but the solve must end, and stay
// within its memory. The sanitizers see the stray accesses that do not crash.
#include <sys/time.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <csignal>
#include <cstring>
#include <vector>

#include <kuhn/detail/cpu/tuning.hpp>

#include "host/float_calls.hpp"
#include "support/testing.hpp"

namespace kuhn::test {
namespace {

/// A matrix that turns from one version into the other and back.
class changing_matrix {
 public:
  changing_matrix(dice& random, family kind, int rows, int cols, number replacement)
      : rows_(rows), cols_(cols) {
    matrix costs = ordinary_costs(random, cost_type::f32, rows, cols, kind);
    versions_[0].assign(costs.values.begin(), costs.values.end());
    sprinkle(random, costs, replacement, 0.3);
    versions_[1].assign(costs.values.begin(), costs.values.end());
    values_ = versions_[0];
  }

  matrix_view<float> view() const { return {values_.data(), rows_, cols_}; }

  void flip() {
    std::memcpy(values_.data(), versions_[++flips_ % 2].data(), values_.size() * sizeof(float));
  }

 private:
  int rows_;
  int cols_;
  std::vector<float> versions_[2];
  std::vector<float> values_;
  int flips_ = 0;
};

/// Flips a matrix between any two instructions of this thread, as another thread would. A real one
/// seldom runs at the right moment on a busy machine, and ThreadSanitizer would report its race.
class interrupting_writer {
 public:
  explicit interrupting_writer(changing_matrix& costs) {
    target_ = &costs;
    previous_ = std::signal(SIGALRM, [](int /*signal*/) {
      changing_matrix* const target = target_;
      if (target == nullptr) return;
      target->flip();
      set_timer(pause);
    });
    set_timer(pause);
  }
  interrupting_writer(const interrupting_writer&) = delete;
  interrupting_writer& operator=(const interrupting_writer&) = delete;

  ~interrupting_writer() {
    target_ = nullptr;
    set_timer(0);
    std::signal(SIGALRM, previous_);
  }

 private:
  static constexpr int pause = 200;

  static void set_timer(int microseconds) {
    const itimerval once{{0, 0}, {0, microseconds}};
    setitimer(ITIMER_REAL, &once, nullptr);
  }

  static inline std::atomic<changing_matrix*> target_{nullptr};
  void (*previous_)(int);
};

/// Callers index their arrays with the result.
template <class Solution>
bool stays_in_range(const Solution& found, std::int64_t rows, std::int64_t cols) {
  const auto within = [](const auto& values, std::int64_t low, std::int64_t end) {
    return std::all_of(values.begin(), values.end(),
                       [&](std::int64_t value) { return low <= value && value < end; });
  };
  return within(found.col_of_row, -1, cols) && within(found.row_of_col, -1, rows) &&
         within(found.pair_row, 0, rows) && within(found.pair_col, 0, cols);
}

/// Calls `check(costs, options)` for many kinds of problem and of change.
template <class Check>
void for_each_change(const Check& check) {
  dice random(51);
  const std::array ways = {options{}, with_limit(0), with(&options::partial)};
  std::size_t turn = 0;
  for (const family kind : {family::ties, family::points, family::rank_one}) {
    for (const number replacement : {NAN, INFINITY, -1e30F}) {
      changing_matrix costs(random, kind, 437, random.one_of({437, 437, 400, 480}), replacement);
      options given = ways[turn++ % ways.size()];
      given.method = all_methods[random.bits() % all_methods.size()];
      check(costs, given);
    }
    ++turn;
  }
}

/// Calls `between_polls` during the solve, and cancels one that seems never to end.
template <class Action>
status check_ends_in_range(const matrix_view<float>& view, options given, Action between_polls) {
  constexpr int most_polls = 20'000;
  int polls = 0;
  given.progress = [&](double /*share*/) {
    between_polls();
    return ++polls < most_polls;
  };
  const solution<> found = solve_floats(view, given);
  CHECK(found.status != status::cancelled);
  CHECK(stays_in_range(found, view.rows(), view.cols()));
  return found.status;
}

TEST_CASE("A solve survives a progress callback that rewrites the costs") {
  for_each_change([](changing_matrix& costs, const options& given) {
    check_ends_in_range(costs.view(), given, [&] { costs.flip(); });
  });
}

TEST_CASE("A solve survives costs that are rewritten at any moment") {
  for_each_change([](changing_matrix& costs, const options& given) {
    const interrupting_writer writer(costs);
    // A solve that meets NaN at once is soon over, so those get many tries.
    for (int tries = 0; tries < 100; ++tries) {
      if (check_ends_in_range(costs.view(), given, [] {}) != status::invalid_cost) break;
    }
  });
}

/// Rows want the same few columns. After `steady_calls` calls, the costs never repeat, and at
/// times are `oddity`.
batch_solution<> solve_fickle(int rows, int cols, std::int64_t steady_calls, float oddity) {
  dice random(52);
  const cost_function cost = [&](int /*problem*/, int row, int col) {
    const auto steady = static_cast<float>(std::abs(col - row / 3 * 50));
    if (--steady_calls >= 0) return steady;
    const std::uint64_t bits = random.bits();
    return bits % 10 < 3 ? oddity : steady + static_cast<float>(bits >> 58);
  };
  return solve_function(cost, 1, rows, cols, threads(1));
}

TEST_CASE("A solve survives a cost function that changes its mind") {
  for (const float oddity : {NAN, INFINITY, 1e30F, -1e30F}) {
    for (const std::int64_t passes : {0, 1, 2}) {
      CHECK(stays_in_range(solve_fickle(90, 100, passes * 90 * 100, oddity), 90, 100));
    }
  }
}

TEST_CASE("A solve survives a changing cost function that is too large to store", "[slow]") {
  constexpr int rows = 600;
  constexpr int cols = detail::cpu::tuning::computed_copy_bytes / sizeof(float) / rows + 1;
  CHECK(stays_in_range(solve_fickle(rows, cols, std::int64_t{rows} * cols, NAN), rows, cols));
}

}  // namespace
}  // namespace kuhn::test
