#include <array>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <kuhn/kuhn.hpp>

#if defined(__FLT16_MAX__) && (defined(__x86_64__) || defined(__clang__) || __GNUC__ >= 13)
TEST_CASE("The compiler's own _Float16 is a cost") {
  // The largest value, a subnormal, and two that differ in the last bit.
  const std::array<_Float16, 6> costs = {65504, -0x1p-24, 2048, 1025, 4096, 1024};
  const auto found = kuhn::assign(kuhn::matrix_view(costs.data(), 2, 3));
  CHECK(found.col_of_row == std::vector<std::int32_t>{1, 2});
  CHECK(found.total == 1024 - 0x1p-24);
}
#endif
