#include <cstring>
#include <stdexcept>
#include <utility>

#include "support/backend.hpp"
#include "support/dispatch.hpp"
#include "support/random_costs.hpp"

namespace kuhn::test {
namespace {

struct host {
  using memory = host_memory;

  template <class T>
  static T locate(T pointer_or_function) {
    return pointer_or_function;
  }

  template <class View>
  static std::size_t workspace_bytes(const View& view, const job& call) {
    return kuhn::workspace_bytes(view, call.options, threads(call.threads));
  }

  template <class View>
  static void assign(const View& view, const caller_buffers& lent, const job& call) {
    kuhn::assign(view, lent.outputs(), lent.workspace(), call.options, threads(call.threads));
  }

  template <class Index, class View>
  static result assign_simply(const View& view, const job& call) {
    return to_result(kuhn::assign<Index>(view, call.options, threads(call.threads)));
  }
};

using detail::cpu::isa;

/// Gives a setting another value until the end of the scope.
template <class T>
class scoped {
 public:
  scoped(T& setting, T value) : setting_(setting), before_(std::exchange(setting, value)) {}
  scoped(const scoped&) = delete;
  scoped& operator=(const scoped&) = delete;
  ~scoped() { setting_ = before_; }

 private:
  T& setting_;
  T before_;
};

/// Sends small problems down the paths of large ones.
detail::cpu::stage_thresholds random_tuning(std::uint32_t seed) {
  dice random(seed);
  detail::cpu::stage_thresholds numbers;
  numbers.driver_rows = random.one_of({0, 0, 0, 32});
  numbers.step_work = random.one_of({1, 1, 600});
  numbers.crowded_share = random.one_of({0.0, 0.2, 0.62, 1.0});
  numbers.auction_passes = random.one_of({0.001, 0.05, 0.5, 4.0});
  numbers.scaling_passes = random.one_of({0.0, 0.5, 40.0, 1e6});
  numbers.phase_passes = random.one_of({0.0, 0.2, 2.0});
  return numbers;
}

}  // namespace

backend::kind backend::linked() { return kind::host; }

std::string backend::obstacle() { return {}; }

std::shared_ptr<std::byte> backend::allocate(std::size_t size) {
  return {new std::byte[size], std::default_delete<std::byte[]>()};
}

void backend::copy(void* to, const void* from, std::size_t size) { std::memcpy(to, from, size); }

template <class T>
result backend::solve_as(const job& call, const inputs& given) {
  return typed_call<host, T>(call, given).run();
}

result solve(const job& call) {
  using detail::cpu::active_tuning;
  const scoped tuned(active_tuning,
                     call.tuning_seed == 0 ? active_tuning : random_tuning(call.tuning_seed));
  const inputs given(call);
  result widest = solve_once(call, given);
  for (const isa set : {isa::scalar, isa::neon, isa::avx2}) {
    if (set == detail::cpu::active_isa() || !detail::cpu::is_supported(set)) continue;
    const scoped forced(detail::cpu::active_isa(), set);
    if (!agrees_with(solve_once(call, given), widest)) {
      throw std::runtime_error("the instruction sets give different results");
    }
  }
  return widest;
}

}  // namespace kuhn::test

KUHN_INSTANTIATE_SOLVE_AS(kuhn::half);
KUHN_INSTANTIATE_SOLVE_AS(kuhn::bfloat16);
KUHN_INSTANTIATE_SOLVE_AS(float);
KUHN_INSTANTIATE_SOLVE_AS(double);
KUHN_INSTANTIATE_SOLVE_AS(std::int8_t);
KUHN_INSTANTIATE_SOLVE_AS(std::uint8_t);
KUHN_INSTANTIATE_SOLVE_AS(std::int16_t);
KUHN_INSTANTIATE_SOLVE_AS(std::uint16_t);
KUHN_INSTANTIATE_SOLVE_AS(std::int32_t);
KUHN_INSTANTIATE_SOLVE_AS(std::uint32_t);
KUHN_INSTANTIATE_SOLVE_AS(std::int64_t);
KUHN_INSTANTIATE_SOLVE_AS(std::uint64_t);
