// Offsets that need 64 bits, and sizes past the limits.
#include "support/testing.hpp"

namespace kuhn::test {
namespace {

constexpr std::int64_t past_32_bits = (std::int64_t{1} << 31) + 5;

TEST_CASE("Strides and offsets may pass 2^31") {
  // Only the pages that hold a cost are ever touched.
  const auto memory = backend::allocate(past_32_bits + 64);
  const matrix first{{9, 1}, {2, 8}};
  const matrix second{{1, 7}, {6, 3}};
  const job call = make_job(cost_type::u8, {first, second});
  for (const strides steps :
       {strides(past_32_bits, 2, 1), strides(2, past_32_bits, 1), strides(2, 1, past_32_bits),
        strides(-past_32_bits, 2, 1), strides(2, -past_32_bits, 1)}) {
    CAPTURE(steps.problem, steps.row, steps.col);
    std::byte* const origin =
        memory.get() + (steps.problem < 0 || steps.row < 0 ? past_32_bits : 0);
    for (int entry = 0; entry < 8; ++entry) {
      const int index = entry / 4;
      const int row = entry / 2 % 2;
      const int col = entry % 2;
      const auto cost = static_cast<std::uint8_t>(call.problems[index].costs(row, col));
      backend::copy(origin + index * steps.problem + row * steps.row + col * steps.col, &cost, 1);
    }
    const inputs given(strided_array{origin, 2, 2, 2, steps});
    CHECK(fault_in(call, solve_once(call, given)) == "");
  }
}

TEST_CASE("A size past the limits is refused before any work") {
  const auto memory = backend::allocate(4);
  const auto refusal = [&](std::int64_t count, std::int64_t rows, std::int64_t cols) {
    const inputs given(strided_array{memory.get(), count, rows, cols, {0, 0, 0}});
    job call;
    std::string message = refusal_of([&] { solve_once(call, given); });
    call.is_simple_call = true;
    CHECK(refusal_of([&] { solve_once(call, given); }) == message);
    return message;
  };
  CHECK(refusal(1LL << 31, 1, 1) ==
        "kuhn: the number of problems is 2147483648, but must be from 0 to 2147483647");
  CHECK(refusal(1, (1 << 30) + 1, 1) ==
        "kuhn: the number of rows is 1073741825, but must be from 0 to 1073741824");
  CHECK(refusal(1, 1, 1LL << 32) ==
        "kuhn: the number of columns is 4294967296, but must be from 0 to 1073741824");
  CHECK(refusal(1, 1 << 30, (1 << 20) + 1) ==
        "kuhn: the shorter side is 1048577, but must be from 0 to 1048576");
  CHECK(refusal(1, -1, 1) == "kuhn: the number of rows is -1, but must be from 0 to 1073741824");
}

}  // namespace
}  // namespace kuhn::test
