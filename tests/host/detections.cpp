#include <cstring>
#include <utility>

#include <kuhn/assign.hpp>

#include "support/complaint.hpp"
#include "support/scene.hpp"

namespace kuhn::test {

matches backend::match(const scene& call) {
  using detail::cpu::isa;
  const auto match_on = [&](isa set, int thread_count) {
    const isa before = std::exchange(detail::cpu::active_isa(), set);
    matches found = match_with(
        call, [](auto* pointer) { return pointer; },
        [&](const auto& view) { return assign(view, call.given, threads(thread_count)); });
    detail::cpu::active_isa() = before;
    return found;
  };
  const auto is_same = [](const auto& a, const auto& b) {
    return a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(a[0])) == 0;
  };
  matches first = match_on(detail::cpu::active_isa(), 1);
  // How far a call gets before it is cancelled depends on its threads.
  if (call.given.progress) return first;
  for (const isa set : {isa::scalar, isa::neon, isa::avx2, isa::avx512}) {
    if (!detail::cpu::is_supported(set)) continue;
    const matches other = match_on(set, 2);
    expect(is_same(first.col_of_row, other.col_of_row) && is_same(first.total, other.total) &&
               is_same(first.has_bad_query, other.has_bad_query),
           "instruction set ", static_cast<int>(set), " gives another result");
  }
  return first;
}

}  // namespace kuhn::test
