#include "families.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <map>

namespace bench {
namespace {

double draw_unit(rng& random) { return std::uniform_real_distribution<>()(random); }
double draw_normal(rng& random) { return std::normal_distribution<>()(random); }
int draw_below(rng& random, int bound) {
  return std::uniform_int_distribution<>(0, bound - 1)(random);
}

double draw_beta(rng& random, double alpha, double beta) {
  const double part = std::gamma_distribution<>(alpha)(random);
  return part / (part + std::gamma_distribution<>(beta)(random));
}

template <class T, class Entry>
std::vector<T> tabulate(int rows, int cols, Entry entry) {
  std::vector<T> table(static_cast<std::size_t>(rows) * cols);
  auto next = table.begin();
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) *next++ = static_cast<T>(entry(row, col));
  }
  return table;
}

template <class Draw>
auto repeat(int count, Draw draw) {
  std::vector<decltype(draw())> values(count);
  std::generate(values.begin(), values.end(), draw);
  return values;
}

template <std::size_t Dimensions>
using point = std::array<double, Dimensions>;

template <std::size_t Dimensions, class Coordinate>
std::vector<point<Dimensions>> make_cloud(int count, Coordinate coordinate) {
  std::vector<point<Dimensions>> cloud(count);
  for (int index = 0; index < count; ++index) {
    for (std::size_t axis = 0; axis < Dimensions; ++axis) {
      cloud[index][axis] = coordinate(index, axis);
    }
  }
  return cloud;
}

template <std::size_t Dimensions>
std::vector<point<Dimensions>> unit_cloud(rng& random, int count) {
  return make_cloud<Dimensions>(count, [&](int, std::size_t) { return draw_unit(random); });
}

template <std::size_t Dimensions>
double squared_distance(const point<Dimensions>& from, const point<Dimensions>& to) {
  // Separate sums let the compiler vectorise a long loop.
  constexpr std::size_t lanes = std::min<std::size_t>(Dimensions, 8);
  static_assert(Dimensions % lanes == 0);
  point<lanes> sums{};
  for (std::size_t first = 0; first < Dimensions; first += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const double step = from[first + lane] - to[first + lane];
      sums[lane] += step * step;
    }
  }
  double total = 0;
  for (const double sum : sums) total += sum;
  return total;
}

template <std::size_t Dimensions>
cost_array squared_distances(const std::vector<point<Dimensions>>& from,
                             const std::vector<point<Dimensions>>& to) {
  return tabulate<float>(static_cast<int>(from.size()), static_cast<int>(to.size()),
                         [&](int row, int col) { return squared_distance(from[row], to[col]); });
}

std::vector<box> scatter_boxes(rng& random, int count, double typical_size) {
  const auto side = [&] {
    return std::clamp(typical_size * std::exp(0.7 * draw_normal(random)), 0.005, 0.9);
  };
  return repeat(count,
                [&] { return box{{draw_unit(random), draw_unit(random)}, {side(), side()}}; });
}

struct overlap {
  double iou;
  double generalised_iou;
};

overlap overlap_of(const box& a, const box& b) {
  double shared = 1;
  double hull = 1;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const double reach = (a.size[axis] + b.size[axis]) / 2;
    const double apart = std::abs(a.centre[axis] - b.centre[axis]);
    shared *= std::clamp(reach - apart, 0.0, std::min(a.size[axis], b.size[axis]));
    hull *= std::max({reach + apart, a.size[axis], b.size[axis]});
  }
  const double either = a.size[0] * a.size[1] + b.size[0] * b.size[1] - shared;
  return {shared / either, shared / either - (hull - either) / hull};
}

double l1_distance(const box& a, const box& b) {
  double sum = 0;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    sum += std::abs(a.centre[axis] - b.centre[axis]) + std::abs(a.size[axis] - b.size[axis]);
  }
  return sum;
}

/// A query's probability for one class. Most are near 0.
double draw_score(rng& random) { return draw_beta(random, 0.3, 3); }

double detr_cost(const box& query, const box& target, double score) {
  return 5 * l1_distance(query, target) - 2 * overlap_of(query, target).generalised_iou - score;
}

}  // namespace

cost_array uniform(rng& random, int rows, int cols) {
  return tabulate<float>(rows, cols,
                         [&](int, int) { return static_cast<float>(random() >> 40) * 0x1p-24F; });
}

cost_array normal(rng& random, int rows, int cols) {
  std::normal_distribution<float> draw;
  return tabulate<float>(rows, cols, [&](int, int) { return draw(random); });
}

cost_array ties(rng& random, int rows, int cols) {
  return tabulate<std::int32_t>(rows, cols, [&](int, int) { return 1 + draw_below(random, 100); });
}

cost_array points(rng& random, int rows, int cols) {
  const auto from = unit_cloud<3>(random, rows);
  const auto to = unit_cloud<3>(random, cols);
  return tabulate<float>(rows, cols, [&](int row, int col) {
    return std::sqrt(squared_distance(from[row], to[col]));
  });
}

cost_array grid(rng& random, int rows, int cols) {
  constexpr int clusters = 8;
  const auto centres = unit_cloud<2>(random, clusters);
  const auto cluster_of = repeat(rows, [&] { return draw_below(random, clusters); });
  const auto cloud = make_cloud<2>(rows, [&](int row, std::size_t axis) {
    return centres[cluster_of[row]][axis] + 0.04 * draw_normal(random);
  });
  const int side = static_cast<int>(std::ceil(std::sqrt(cols)));
  const auto cells = make_cloud<2>(cols, [&](int col, std::size_t axis) {
    const int step = axis == 0 ? col / side : col % side;
    return static_cast<double>(step) / side;
  });
  return squared_distances(cloud, cells);
}

cost_array minibatch_ot(rng& random, int rows, int cols) {
  constexpr std::size_t dimensions = 512;
  const auto noise =
      make_cloud<dimensions>(rows, [&](int, std::size_t) { return draw_normal(random); });
  const auto data = make_cloud<dimensions>(cols, [&](int, std::size_t axis) {
    return 8 * draw_normal(random) / std::pow(static_cast<double>(axis + 1), 0.8);
  });
  return squared_distances(noise, data);
}

cost_array rank_one(rng& random, int rows, int cols) {
  const auto left = repeat(rows, [&] { return draw_unit(random); });
  const auto right = repeat(cols, [&] { return draw_unit(random); });
  return tabulate<float>(rows, cols, [&](int row, int col) { return left[row] * right[col]; });
}

cost_array detr(rng& random, int rows, int cols) {
  constexpr int classes = 4;
  const auto queries = scatter_boxes(random, rows, 0.15);
  auto targets = scatter_boxes(random, cols, 0.08);
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const double spot = 0.25 + 0.5 * draw_unit(random);
    for (box& target : targets) target.centre[axis] = spot + 0.15 * draw_normal(random);
  }
  const auto scores =
      make_cloud<classes>(rows, [&](int, std::size_t) { return draw_score(random); });
  const auto class_of = repeat(cols, [&] { return draw_below(random, classes); });
  return tabulate<float>(rows, cols, [&](int row, int col) {
    return detr_cost(queries[row], targets[col], scores[row][class_of[col]]);
  });
}

cost_array detr_against(rng& random, int rows, const std::vector<labelled_box>& targets) {
  const auto queries = scatter_boxes(random, rows, 0.15);
  std::map<int, std::vector<double>> scores;
  for (const labelled_box& target : targets) {
    std::vector<double>& of_label = scores[target.label];
    if (of_label.empty()) of_label = repeat(rows, [&] { return draw_score(random); });
  }
  return tabulate<float>(rows, static_cast<int>(targets.size()), [&](int row, int col) {
    return detr_cost(queries[row], targets[col].place, scores[targets[col].label][row]);
  });
}

cost_array tracking(rng& random, int rows, int cols) {
  const int objects = std::max(rows, cols);
  const auto tracks = scatter_boxes(random, objects, 0.4 / std::sqrt(objects));
  auto detections = tracks;
  std::shuffle(detections.begin(), detections.end(), random);
  for (box& seen : detections) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
      seen.centre[axis] += 0.15 * seen.size[axis] * draw_normal(random);
    }
  }
  return tabulate<float>(rows, cols, [&](int row, int col) {
    return 1 - overlap_of(tracks[row], detections[col]).iou;
  });
}

int target_count(rng& random) {
  const double count = std::clamp(std::round(std::exp(1.5 + draw_normal(random))), 1.0, 93.0);
  return draw_unit(random) < 0.01 ? 0 : static_cast<int>(count);
}

}  // namespace bench
