// windows.h and Qt define these, and they must still hold after kuhn's header.
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define slots
#include <kuhn/kuhn.hpp>

double slots clamped_total(const float* costs) {
  return min(max(kuhn::assign(kuhn::matrix_view(costs, 2, 2)).total, 0.0), 1.0);
}
