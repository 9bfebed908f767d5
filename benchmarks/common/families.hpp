// Seeded generators of the cost matrices that the benchmarks solve.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <variant>
#include <vector>

namespace bench {

using rng = std::mt19937_64;

/// Row-major costs.
using cost_array = std::variant<std::vector<float>, std::vector<std::int32_t>>;
using generator = cost_array (*)(rng& random, int rows, int cols);

/// Independent costs in [0, 1).
cost_array uniform(rng& random, int rows, int cols);
/// Independent standard-normal costs.
cost_array normal(rng& random, int rows, int cols);
/// Integers from 1 to 100, so that there are many optima.
cost_array ties(rng& random, int rows, int cols);
/// Distances between two clouds in the unit cube.
cost_array points(rng& random, int rows, int cols);
/// Squared distances from eight 2-D clusters to a regular grid. Augmenting paths are long.
cost_array grid(rng& random, int rows, int cols);
/// Squared distances from noise to data with a decaying spectrum, in 512 dimensions.
cost_array minibatch_ot(rng& random, int rows, int cols);
/// a[i] * b[j]: the worst case of shortest paths.
cost_array rank_one(rng& random, int rows, int cols);
/// DETR's matching cost of queries (rows) against targets that compete for them.
cost_array detr(rng& random, int rows, int cols);
/// 1 - IoU of tracks against jittered detections. Nearly every cost is 1.
cost_array tracking(rng& random, int rows, int cols);

/// In fractions of the image's width and height.
struct box {
  std::array<double, 2> centre;
  std::array<double, 2> size;
};

struct labelled_box {
  box place;
  int label;
};

/// DETR's matching cost of generated queries (rows) against these targets.
cost_array detr_against(rng& random, int rows, const std::vector<labelled_box>& targets);

/// The number of objects in an image, distributed like COCO's.
int target_count(rng& random);

}  // namespace bench
