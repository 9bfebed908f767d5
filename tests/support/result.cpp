#include "support/result.hpp"

#include <algorithm>

namespace kuhn::test {

bool agrees_with(const result& some, const result& all) {
  const auto is_same = [](auto a, auto b) { return a == b || (a != a && b != b); };
  bool agrees = true;
  for_each_member(
      [&](const auto& a, const auto& b) {
        agrees &= a.empty() || std::equal(a.begin(), a.end(), b.begin(), b.end(), is_same);
      },
      some, all);
  return agrees;
}

}  // namespace kuhn::test
