// One frame of a tracker: boxes are matched by overlap, but only where they overlap enough.
#include <algorithm>
#include <cstdio>
#include <vector>

#include <kuhn/kuhn.hpp>

namespace {

struct box {
  float left, top, right, bottom;

  float area() const { return std::max(right - left, 0.0F) * std::max(bottom - top, 0.0F); }
};

float intersection_over_union(const box& a, const box& b) {
  const box both{std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
                 std::min(a.bottom, b.bottom)};
  return both.area() / (a.area() + b.area() - both.area());
}

}  // namespace

int main() {
  const std::vector<box> tracks = {{0, 0, 10, 20}, {6, 0, 16, 20}, {50, 0, 60, 20}};
  const std::vector<box> detections = {{7, 1, 17, 21}, {58, 0, 68, 20}, {1, 0, 11, 20}};

  const auto overlap = [&](int track, int detection) {
    return intersection_over_union(tracks[track], detections[detection]);
  };
  kuhn::options options;
  options.maximize = true;
  options.cost_limit = 0.3;  // Only pairs above it are matched.
  const auto matches = kuhn::assign(kuhn::function_view(overlap, 3, 3), options);

  for (int track = 0; track < 3; ++track) {
    const int detection = matches.col_of_row[track];
    if (detection < 0) {
      std::printf("track %d is lost\n", track);
    } else {
      std::printf("track %d continues as detection %d\n", track, detection);
    }
  }
  return matches.col_of_row == std::vector{2, 0, -1} ? 0 : 1;
}
