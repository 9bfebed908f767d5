#include <catch2/catch_test_macros.hpp>

#include <kuhn/detail/cpu/simd/isa.hpp>

TEST_CASE("The widest instruction set of this program is AVX-512") {
  CHECK(kuhn::detail::cpu::active_isa() == kuhn::detail::cpu::isa::avx512);
}
