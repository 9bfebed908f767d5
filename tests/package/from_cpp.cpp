#include "from_cpp.hpp"

#include <kuhn/kuhn.hpp>

std::vector<float> products() {
  std::vector<float> costs;
  for (int row = 0; row < side; ++row) {
    for (int col = 0; col < side; ++col) costs.push_back(static_cast<float>(row * col));
  }
  return costs;
}

bool is_reversal(const std::vector<int>& col_of_row) {
  int expected = side;
  for (const int col : col_of_row) {
    if (col != --expected) return false;
  }
  return expected == 0;
}

bool solves_from_cpp() {
  return is_reversal(kuhn::assign(kuhn::matrix_view(products().data(), side, side)).col_of_row);
}
