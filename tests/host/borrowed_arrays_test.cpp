// The forms in which users have their counts and strides.
#include <array>
#include <cstddef>
#include <vector>

#include "host/float_calls.hpp"
#include "support/testing.hpp"

namespace kuhn::test {
namespace {

/// Two 2x2 problems. Their first columns alone cost 2 and 5, and both columns cost 3 and 11.
constexpr std::array<float, 8> costs = {4, 1, 2, 7, 5, 9, 8, 6};

template <class T>
struct span_like {
  T* first;
  std::size_t length;

  T* data() const { return first; }
  std::size_t size() const { return length; }
};

TEST_CASE("Counts may be unsigned, and may lie behind a temporary span") {
  const batch_view batch(costs.data(), 2, 2, 2);
  std::vector<unsigned> narrow = {1, 2};
  const std::vector<std::size_t> wide = {2, 1};
  const auto spanned = batch.with_col_counts(span_like<unsigned>{narrow.data(), narrow.size()});
  CHECK(solve_floats(spanned).total == std::vector<double>{2, 11});
  CHECK(solve_floats(batch.with_col_counts(wide)).total == std::vector<double>{3, 5});
}

TEST_CASE("Separate matrices may lie behind a temporary span") {
  using matrix = matrix_view<float>;
  const std::array<matrix, 2> matrices = {matrix(costs.data(), 2, 2), matrix(&costs[4], 2, 2)};
  const batch_view batch(span_like<const matrix>{matrices.data(), matrices.size()});
  CHECK(solve_floats(batch).total == std::vector<double>{3, 11});
}

TEST_CASE("A batch repeats its first problem only if its strides say so") {
  CHECK(refusal_of([] { return batch_view(costs.data(), 2, 2, 2, strides(2, 1)); }) ==
        "kuhn: a batch needs three strides: problem, row and column");
  CHECK(solve_floats(batch_view(costs.data(), 2, 2, 2, strides(0, 2, 1))).total ==
        std::vector<double>{3, 3});
}

}  // namespace
}  // namespace kuhn::test
