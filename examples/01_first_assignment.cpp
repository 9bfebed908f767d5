// Gives each of three workers one of four jobs, at the least total cost.
#include <cstdio>
#include <vector>

#include <kuhn/kuhn.hpp>

int main() {
  const std::vector<float> costs = {4, 1, 7, 9,  //
                                    2, 0, 8, 6,  //
                                    5, 3, 9, 4};
  const auto solution = kuhn::assign(kuhn::matrix_view(costs.data(), 3, 4));
  solution.check();  // Throws unless the status is optimal.
  for (int worker = 0; worker < 3; ++worker) {
    std::printf("worker %d takes job %d\n", worker, solution.col_of_row[worker]);
  }
  std::printf("total cost %g\n", solution.total);

  return solution.col_of_row == std::vector{1, 0, 3} && solution.total == 7 ? 0 : 1;
}
