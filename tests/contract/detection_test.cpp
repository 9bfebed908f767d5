#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include <kuhn/verify.hpp>

#include "support/scene.hpp"
#include "support/testing.hpp"

namespace kuhn::test {
namespace {

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float inf = std::numeric_limits<float>::infinity();

scene random_scene(class_term term, int layers, int queries, int classes, const indices& counts) {
  std::mt19937 random(queries);
  const auto draw = [&](std::vector<float>& values, std::int64_t count, float low, float high) {
    std::uniform_real_distribution<float> range(low, high);
    std::generate_n(std::back_inserter(values), count, [&] { return range(random); });
  };
  scene call{layers, queries, classes, counts};
  call.cost.class_term = term;
  const std::int64_t predicted = std::int64_t{layers} * call.images() * queries;
  const std::int64_t wanted = std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
  draw(call.logits, predicted * classes, -9, 9);
  draw(call.boxes, predicted * 4, 0, 1);
  draw(call.target_boxes, wanted * 4, 0, 1);
  std::generate_n(std::back_inserter(call.labels), wanted, [&] { return random() % classes; });
  return call;
}

/// The padding is as wrong as can be.
scene padded(scene call, int length) {
  std::int64_t end = 0;
  for (const std::int64_t count : call.counts) {
    call.labels.insert(call.labels.begin() + end + count, length - count, INT64_MIN);
    call.target_boxes.insert(call.target_boxes.begin() + (end + count) * 4, (length - count) * 4,
                             nan);
    end += length;
  }
  call.padded_to = length;
  return call;
}

/// The published formula, in double.
double reference_cost(const scene& call, std::int64_t prediction, std::int64_t target) {
  const auto logit = [&](std::int64_t label) -> double {
    const auto bits =
        detail::bit_cast<std::uint32_t>(call.logits[prediction * call.classes + label]);
    return detail::bit_cast<float>(call.has_narrow_logits ? bits & 0xffff0000 : bits);
  };
  const double own = logit(call.labels[target]);
  double term = 0;
  if (call.cost.class_term == class_term::softmax) {
    for (int label = 0; label < call.classes; ++label) term += std::exp(logit(label) - own);
    term = -1 / term;
  } else {
    const double p = 1 / (1 + std::exp(-own));
    const double alpha = call.cost.focal_alpha;
    term = (1 - alpha) * std::pow(p, call.cost.focal_gamma) * std::log(1 - p + 1e-8) -
           alpha * std::pow(1 - p, call.cost.focal_gamma) * std::log(p + 1e-8);
  }
  const float* const a = &call.boxes[prediction * 4];
  const float* const b = &call.target_boxes[target * 4];
  double l1 = 0, shared = 1, hull = 1;
  for (const int axis : {0, 1}) {
    l1 += std::fabs(double{a[axis]} - b[axis]) + std::fabs(double{a[axis + 2]} - b[axis + 2]);
    const auto top2 = std::minmax({a[axis] - a[axis + 2] / 2.0, b[axis] - b[axis + 2] / 2.0});
    const auto highs = std::minmax({a[axis] + a[axis + 2] / 2.0, b[axis] + b[axis + 2] / 2.0});
    shared *= std::max(highs.first - top2.second, 0.0);
    hull *= highs.second - top2.first;
  }
  const double covered = double{a[2]} * a[3] + double{b[2]} * b[3] - shared;
  return call.cost.class_weight * term + call.cost.l1_weight * l1 -
         call.cost.giou_weight * (shared / covered - (hull - covered) / hull);
}

/// Every pair names a real query and target, the matching is optimal, and its costs are the
/// formula's: to the bit those of the one-lane form, and to rounding those of the reference.
void check_matches(scene call) {
  call.given.offset_pair_cols = true;
  const matches found = backend::match(call);
  REQUIRE_NOTHROW(found.check());
  const auto view = host_view_of(call);
  CHECK(verify(view, found) < 1e-11);

  std::vector<double> exact(view.count()), reference(view.count());
  std::vector<std::int32_t> pairs(view.count());
  int wrong = 0;
  for (std::size_t slot = 0; slot < found.pair_row.size(); ++slot) {
    const std::int64_t index = found.pair_problem[slot];
    const std::int64_t picture = index / call.cost.groups;
    const std::int64_t image = picture % call.images();
    wrong += found.pair_layer[slot] != picture / call.images() || found.pair_image[slot] != image;
    if (found.pair_valid[slot] == 0) {
      wrong += found.pair_row[slot] != 0 || found.pair_col[slot] != 0;
      continue;
    }
    const auto row =
        static_cast<int>(found.pair_row[slot] - index % call.cost.groups * view.rows());
    const std::int32_t col = found.col_of_row.at(index * view.rows() + row);
    const std::int64_t first =
        call.padded_to > 0
            ? image * call.padded_to
            : std::accumulate(call.counts.begin(), call.counts.begin() + image, std::int64_t{0});
    wrong += col < 0 || found.pair_col[slot] != first + col % call.counts[image];
    exact[index] +=
        view.costs().matrix(detail::extent_cursor(view.shape()).advance_to(index))(row, col);
    reference[index] +=
        reference_cost(call, picture * call.queries + found.pair_row[slot], found.pair_col[slot]);
    ++pairs[index];
  }
  for (std::int64_t index = 0; index < view.count(); ++index) {
    const std::int64_t wanted = call.counts[index / call.cost.groups % call.images()];
    wrong += pairs[index] != std::min(view.rows(), wanted * call.cost.target_repeats);
    wrong += !(std::fabs(found.total[index] - exact[index]) < 1e-12);
    wrong += !(std::fabs(found.total[index] - reference[index]) <= 1e-5 * pairs[index]);
    wrong += found.has_bad_query[index];
  }
  CHECK(wrong == 0);
}

constexpr std::array terms = {class_term::softmax, class_term::focal};

void check_every_layout(int queries, int most) {
  for (const class_term term : terms) {
    scene call = random_scene(term, 2, queries, 41, {most, 0, 3});
    CAPTURE(term, queries);
    check_matches(call);
    check_matches(padded(call, most + 1));
    call.has_separate_layers = call.has_narrow_logits = true;
    call.cost = {term, 2, 3, 1.5F, 0.4F, 1.5F, 3, 2};
    check_matches(call);
    check_matches(padded(call, most));
  }
}

TEST_CASE("Detections are matched in every layout") {
  check_every_layout(6, 3);
  check_every_layout(21, 6);
}

TEST_CASE("Detections may have more classes than a device stores", "[slow]") {
  check_every_layout(69, 28);
}

TEST_CASE("Detections may have more targets than queries", "[slow]") { check_every_layout(18, 50); }

TEST_CASE("An auction matches detections too", "[slow]") {
  scene call = random_scene(class_term::softmax, 1, 66, 30, {40, 0, 70});
  call.given.method = method::auction;
  check_matches(call);
}

TEST_CASE("Single detection costs have the same bits on every path") {
  for (const class_term term : terms) {
    // Each query is a problem of its own, and there are too many for one launch's arguments.
    scene call = random_scene(term, 1, 400, 3, {1, 1});
    for (float& logit : call.logits) logit *= std::fabs(logit) / 4;
    call.cost.groups = call.queries;
    check_matches(call);
  }
}

TEST_CASE("Detections may lack targets, queries or images") {
  check_matches(random_scene(class_term::softmax, 2, 5, 3, {0, 0}));
  check_matches(random_scene(class_term::focal, 2, 0, 3, {2, 1}));
  check_matches(random_scene(class_term::focal, 2, 5, 3, {}));
}

TEST_CASE("Bad queries take the leftover targets in index order") {
  for (const class_term term : terms) {
    for (const int wanted : {3, 9, 12, 40, 60}) {
      CAPTURE(term, wanted);
      scene call = random_scene(term, 1, 45, 1, {wanted, 2});
      // What is left of the first image without its bad queries.
      scene good = call;
      good.queries = 9;
      good.counts = {wanted};
      good.labels.resize(wanted);
      good.target_boxes.resize(std::size_t{4} * wanted);
      indices bad;
      for (std::int64_t query = 0; query < 45; ++query) {
        if (query % 5 == 2) {
          good.logits[query / 5] = call.logits[query];
          std::copy_n(&call.boxes[query * 4], 4, &good.boxes[query / 5 * 4]);
          continue;
        }
        bad.push_back(query);
        if (query % 5 == 0) call.logits[query] = query % 2 == 0 ? nan : inf;
        if (query % 5 != 0) {
          call.boxes[query * 4 + query % 4] = std::array{nan, inf, -inf, 1e30F}[query / 5 % 4];
        }
      }
      const matches alone = backend::match(good);
      std::vector<std::int32_t> expected(45, -1);
      auto next_bad = bad.begin();
      for (std::int32_t col = 0; col < wanted; ++col) {
        if (alone.row_of_col[col] >= 0) {
          expected[alone.row_of_col[col] * 5 + 2] = col;
        } else if (next_bad != bad.end()) {
          expected[*next_bad++] = col;
        }
      }
      matches found = backend::match(call);
      CHECK_NOTHROW(found.check());
      CHECK(found.has_bad_query == std::vector<std::uint8_t>{1, 0});
      found.col_of_row.resize(45);
      CHECK(found.col_of_row == expected);
    }
  }
}

TEST_CASE("A model that is all NaN gives the identity") {
  scene call = random_scene(class_term::softmax, 1, 70, 4, {20});
  std::fill(call.logits.begin(), call.logits.end(), nan);
  std::vector<std::int32_t> identity(20);
  std::iota(identity.begin(), identity.end(), 0);
  const matches found = backend::match(call);
  CHECK(found.pair_row == identity);
  CHECK(found.pair_col == identity);
}

TEST_CASE("Masked classes and boxes of no area have ordinary costs") {
  for (const class_term term : terms) {
    scene call = random_scene(term, 1, 3, 2, {3});
    call.labels = {0, 1, 0};
    call.logits = {-inf, 1, 0, 0, 2, -inf};
    call.boxes = {0.5, 0.5, 0, 0, 0.25, 0.25, 0, 0.5, 0.75, 0.75, -0.1F, 1e-30F};
    call.target_boxes = {0.25, 0.25, 0, 0.5, 0.5, 0.5, 0, 0, 0.75, 0.75, 0, 1e-30F};
    const matches found = backend::match(call);
    CHECK(found.pair_col == std::vector{1, 0, 2});
    CHECK(std::fabs(found.total[0]) < 10);
    CHECK(found.has_bad_query[0] == 0);
  }
}

TEST_CASE("A cost limit leaves the spare slots of detections at zero") {
  scene call = random_scene(class_term::focal, 1, 8, 3, {2, 3});
  std::copy_n(&call.boxes[std::size_t{13} * 4], 4, &call.target_boxes[std::size_t{4} * 4]);
  call.cost = {class_term::focal, 0, 1, 0, 0.25F, 2, 2};
  call.given.cost_limit = 0.01;
  call.given.offset_pair_cols = true;
  const matches found = backend::match(call);
  CHECK(found.pair_row == std::vector{0, 0, 0, 0, 0, 0, 0, 5, 0, 0});
  CHECK(found.pair_col == std::vector{0, 0, 0, 0, 0, 0, 0, 4, 0, 0});
}

TEST_CASE("A bad target fails its own image alone") {
  const auto fails_first = [](const scene& call) {
    const matches found = backend::match(call);
    return found.status == std::vector{status::invalid_cost, status::optimal} &&
           found.pair_count == std::vector{0, 2};
  };
  const scene clean = random_scene(class_term::focal, 1, 20, 7, {3, 2});
  for (const std::int64_t label : indices{-1, 7, INT64_MIN, std::int64_t{1} << 32}) {
    scene call = clean;
    call.labels[1] = label;
    CHECK(fails_first(call));
    std::fill_n(call.boxes.begin(), 80, nan);
    CHECK(fails_first(call));
  }
  for (const float width : {nan, inf, -0.1F}) {
    scene call = clean;
    call.target_boxes[6] = width;
    CHECK(fails_first(call));
  }
}

TEST_CASE("A target count out of range is never used") {
  scene call = padded(random_scene(class_term::focal, 1, 20, 7, {3, 2}), 4);
  call.cost.target_repeats = 4;
  for (const std::int64_t count : indices{-1, 5, std::int64_t{1} << 62}) {
    call.counts[0] = count;
    if (backend::is_device()) {
      CHECK(backend::match(call).status == std::vector{status::invalid_size, status::optimal});
    } else {
      CHECK_THROWS_AS(backend::match(call), std::invalid_argument);
    }
  }
}

TEST_CASE("A detection view refuses what does not fit") {
  const auto refuses = [](const char* cause, void (*spoil)(scene&)) {
    scene call = random_scene(class_term::focal, 25, 4, 2, {1, 2});
    spoil(call);
    return refusal_of([&] { host_view_of(call); }).find(cause) != std::string::npos;
  };
  CHECK(refuses("among the groups", [](scene& call) { call.cost.groups = 3; }));
  CHECK(refuses("target repeats", [](scene& call) { call.cost.target_repeats = 0; }));
  CHECK(refuses("weight is NaN", [](scene& call) { call.cost.l1_weight = nan; }));
  CHECK(refuses("focal_gamma", [](scene& call) { call.cost.focal_gamma = -1; }));
  CHECK(refuses("sum of the target counts", [](scene& call) { call.counts[0] = 2; }));
  CHECK(refuses("separate layers", [](scene& call) { call.has_separate_layers = true; }));
}

}  // namespace
}  // namespace kuhn::test
