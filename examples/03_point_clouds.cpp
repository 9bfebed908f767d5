// Matches two point clouds with no cost matrix of the caller's: distances are computed on demand.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

#include <kuhn/kuhn.hpp>

int main() {
  constexpr int points = 500;
  std::mt19937 random(1);
  std::uniform_real_distribution<float> coordinate;

  // y is x, moved and shuffled. Under squared distances, a move does not change the best matching.
  std::vector<int> shuffled(points);
  std::iota(shuffled.begin(), shuffled.end(), 0);
  std::shuffle(shuffled.begin(), shuffled.end(), random);
  std::vector<float> x(points * 3);
  std::vector<float> y(points * 3);
  for (int at = 0; at < points * 3; ++at) {
    x[at] = coordinate(random);
    y[shuffled[at / 3] * 3 + at % 3] = x[at] + 0.1F;
  }

  const auto distances =
      kuhn::distance_view(kuhn::matrix_view(x.data(), points, 3),
                          kuhn::matrix_view(y.data(), points, 3), kuhn::metric::squared_euclidean);
  const auto matching = kuhn::assign(distances, kuhn::threads(2));
  const double gap = kuhn::verify(distances, matching);

  std::printf("mean squared distance %g, proven within %g\n", matching.total / points, gap);
  return matching.col_of_row == shuffled && gap < 1e-9 ? 0 : 1;
}
