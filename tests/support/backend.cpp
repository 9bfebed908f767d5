#include "support/backend.hpp"

namespace kuhn::test {
namespace {

guarded_buffer stored(const std::vector<double>& duals) {
  const auto* const first = reinterpret_cast<const std::byte*>(duals.data());
  return guarded_buffer(bytes(first, first + duals.size() * sizeof(double)));
}

result solve_typed(const job& call, const inputs& given) {
  result found = with_type(
      call.type, [&](auto cost) { return backend::solve_as<decltype(cost)>(call, given); });
  given.require_unchanged();
  return found;
}

}  // namespace

result solve_once(const job& call, const inputs& given) {
  if (call.row_hint.empty() || call.col_hint.empty()) return solve_typed(call, given);
  const guarded_buffer row_hint = stored(call.row_hint);
  const guarded_buffer col_hint = stored(call.col_hint);
  job hinted = call;
  hinted.options.warm_start = {reinterpret_cast<const double*>(row_hint.data()),
                               reinterpret_cast<const double*>(col_hint.data())};
  return solve_typed(hinted, given);
}

}  // namespace kuhn::test
