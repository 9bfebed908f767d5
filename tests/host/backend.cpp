#include <cstring>
#include <stdexcept>
#include <utility>

#include "support/backend.hpp"
#include "support/dispatch.hpp"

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

class forced_isa {
 public:
  explicit forced_isa(isa set) : before_(std::exchange(detail::cpu::active_isa(), set)) {}
  forced_isa(const forced_isa&) = delete;
  forced_isa& operator=(const forced_isa&) = delete;
  ~forced_isa() { detail::cpu::active_isa() = before_; }

 private:
  isa before_;
};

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
  const inputs given(call);
  result widest = solve_once(call, given);
  for (const isa set : {isa::scalar, isa::neon, isa::avx2}) {
    if (set == detail::cpu::active_isa() || !detail::cpu::is_supported(set)) continue;
    const forced_isa forced(set);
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
