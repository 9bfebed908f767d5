#include "host_trials.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <utility>

#include <kuhn/kuhn.hpp>

#include "baseline.hpp"

namespace bench {
namespace {

namespace cpu = kuhn::detail::cpu;

constexpr std::array<std::pair<cpu::isa, std::string_view>, 4> isa_names{
    {{cpu::isa::scalar, "scalar"},
     {cpu::isa::neon, "neon"},
     {cpu::isa::avx2, "avx2"},
     {cpu::isa::avx512, "avx512"}}};

template <class Use>
auto with_view(const workload& work, Use use) {
  return std::visit([&](const auto& costs) { return use(work.view(costs.data())); }, work.costs);
}

/// Times `solve(result)`.
template <class Result, class Solve>
trial trial_into(Result empty, Solve solve) {
  const auto result = std::make_shared<Result>(std::move(empty));
  return {[=] { return wall_seconds([&] { solve(*result); }); }, [=] { return answer(*result); }};
}

}  // namespace

trial baseline_trial(const workload& work) {
  return trial_into(answer(work), [&work](answer& out) { solve_baseline(work, out); });
}

trial caller_owned_trial(const workload& work, int threads) {
  return with_view(work, [&](const auto& view) {
    const kuhn::threads pool(threads);
    const auto scratch =
        std::make_shared<std::vector<std::byte>>(kuhn::workspace_bytes(view, {}, pool));
    return trial_into(answer(work), [=](answer& out) {
      kuhn::assign(view,
                   pairs_and_status(out.pair_row.data(), out.pair_col.data(), out.status.data()),
                   {scratch->data(), scratch->size()}, {}, pool);
    });
  });
}

trial simple_trial(const workload& work) {
  return with_view(work, [](const auto& view) {
    return trial_into(decltype(kuhn::assign(view)){}, [=](auto& out) { out = kuhn::assign(view); });
  });
}

trial read_once_trial(const workload& work) {
  const auto read = [&work] { [[maybe_unused]] const volatile auto kept = read_once(work); };
  return {[=] { return wall_seconds(read); }, nullptr};
}

std::vector<double> proven_optima(const workload& work) {
  return with_view(work, [](const auto& view) {
    const auto solved = kuhn::assign(view);
    solved.check();
    std::vector<double> optima(solved.total.begin(), solved.total.end());
    double scale = 1;
    for (const double total : optima) scale = std::max(scale, std::abs(total));
    const double gap = kuhn::verify(view, solved);
    if (gap > 1e-10 * scale) {
      throw std::runtime_error("kuhn's duals leave a gap of " + std::to_string(gap));
    }
    return optima;
  });
}

std::string active_isa() {
  for (const auto& [set, name] : isa_names) {
    if (set == cpu::active_isa()) return std::string(name);
  }
  throw std::logic_error("an instruction set has no name");
}

void force_isa(const std::string& name) {
  for (const auto& [set, its_name] : isa_names) {
    if (its_name == name && cpu::is_supported(set)) {
      cpu::active_isa() = set;
      return;
    }
  }
  throw std::invalid_argument("this CPU has no instruction set called " + name);
}

}  // namespace bench
