#include "support/backend.hpp"

namespace kuhn::test {

result solve_once(const job& call, const inputs& given) {
  result found = with_type(
      call.type, [&](auto cost) { return backend::solve_as<decltype(cost)>(call, given); });
  given.require_unchanged();
  return found;
}

}  // namespace kuhn::test
