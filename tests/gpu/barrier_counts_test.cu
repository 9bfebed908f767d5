// A solve's time on a card goes with its barriers, which the stand-in can count.
#include "gpu/tuned.cuh"

#include <cmath>

#if defined(KUHN_STANDIN)
namespace kuhn::test {
namespace {

/// Box distances less class scores, with the targets bunched so that they compete for queries.
matrix detr_like(dice& random, int queries, int targets) {
  constexpr int classes = 4;
  matrix boxes(targets, 4);
  for (int target = 0; target < targets; ++target) {
    for (int axis = 0; axis < 4; ++axis) {
      boxes(target, axis) = axis < 2 ? 0.3L + 0.4L * random.unit() : 0.2L * random.unit();
    }
  }
  matrix costs(queries, targets);
  for (int query = 0; query < queries; ++query) {
    const std::array box = {random.unit(), random.unit(), 0.4L * random.unit(),
                            0.4L * random.unit()};
    std::array<number, classes> scores{};
    for (number& score : scores) score = std::pow(random.unit(), 8);
    for (int target = 0; target < targets; ++target) {
      number cost = -scores[target % classes];
      for (int axis = 0; axis < 4; ++axis) cost += 5 * std::fabs(box[axis] - boxes(target, axis));
      costs(query, target) = round_to(cost_type::f32, cost);
    }
  }
  return costs;
}

template <family Kind>
matrix of_family(dice& random, int rows, int cols) {
  return chunk(draw_pattern(random, Kind, rows, cols), cost_type::f32, 0, 1);
}

constexpr auto block_barriers = &standin::counters::block_barriers;
/// A group of 8 lanes has no block barrier. Its steps are its own barriers, votes and shuffles.
constexpr auto warp_collectives = &standin::counters::warp_collectives;

struct budget {
  const char* name;
  matrix (*draw)(dice&, int, int);
  int rows;
  int cols;
  std::uint64_t standin::counters::* counted;
  /// For the seeds together.
  std::uint64_t most;
};

constexpr int seeds = 4;
constexpr std::array<budget, 4> budgets = {{
    {"detr", detr_like, 300, 7, block_barriers, 27},
    {"detr", detr_like, 300, 39, block_barriers, 189},
    {"uniform", of_family<family::uniform>, 8, 8, warp_collectives, 242},
    {"rank_one", of_family<family::rank_one>, 40, 40, block_barriers, 1606},
}};

TEST_CASE("Fixed problems keep within their numbers of barriers", "[slow]") {
  for (const budget& allowed : budgets) {
    std::uint64_t count = 0;
    for (int seed = 0; seed < seeds; ++seed) {
      dice random(seed);
      const job call = make_job(cost_type::f32, {allowed.draw(random, allowed.rows, allowed.cols)});
      count += work_done_for(call).*allowed.counted;
    }
    INFO(allowed.name << " " << allowed.rows << "x" << allowed.cols);
    CHECK(count > 0);
    CHECK(count <= allowed.most);
  }
}

}  // namespace
}  // namespace kuhn::test
#endif
