#include <catch2/generators/catch_generators.hpp>

#include "support.hpp"

using standin::fault;

namespace {

// Runs `actual` in each of a warp's first `lanes` lanes.
void check_lanes(int (*actual)(int lane), int (*expected)(int lane), unsigned lanes = 32) {
  const device_ints results(lanes);
  launch(
      {1, lanes},
      [](int (*compute)(int), int* out) { out[thread_rank()] = compute(thread_rank()); }, actual,
      results.data());
  std::vector<int> wanted(lanes);
  for (unsigned lane = 0; lane < lanes; ++lane) wanted[lane] = expected(static_cast<int>(lane));
  CHECK(results.to_host() == wanted);
}

unsigned same_parity(int lane) { return 0x55555555U << lane % 2; }

}  // namespace

TEST_CASE("shuffles read the lanes that CUDA's do") {
  const standin::scoped_settings settings(standin::t4, GENERATE(0U, 1U));
  check_lanes([](int l) { return __shfl_sync(all_lanes, l, -1); }, [](int) { return 31; });
  check_lanes([](int l) { return __shfl_sync(all_lanes, l, 11, 8); },
              [](int l) { return l / 8 * 8 + 3; });
  check_lanes([](int l) { return __shfl_up_sync(all_lanes, l, 3, 16); },
              [](int l) { return l % 16 < 3 ? l : l - 3; });
  check_lanes([](int l) { return __shfl_down_sync(all_lanes, l, 3); },
              [](int l) { return l > 28 ? l : l + 3; });
  check_lanes([](int l) { return __shfl_xor_sync(all_lanes, l, 16, 16); },
              [](int l) { return l % 16; });
  check_lanes(
      [](int l) { return static_cast<int>(__shfl_xor_sync(same_parity(l), l + 0.5, 2) * 2); },
      [](int l) { return 2 * (l ^ 2) + 1; });
  check_lanes([](int l) { return __shfl_xor_sync(same_parity(l), 0, 1) != 0 ? 1 : 0; },
              [](int) { return 1; });
}

TEST_CASE("votes and reductions cover the lanes of their mask") {
  const standin::scoped_settings settings(standin::a100, GENERATE(0U, 1U, 2U));
  check_lanes([](int l) { return static_cast<int>(__ballot_sync(same_parity(l), l < 4)); },
              [](int l) { return 5 << l % 2; });
  check_lanes([](int l) { return __any_sync(same_parity(l), l == 7); },
              [](int l) { return l % 2; });
  check_lanes([](int l) { return __all_sync(same_parity(l), l != 7); },
              [](int l) { return 1 - l % 2; });
  check_lanes([](int l) { return static_cast<int>(__match_any_sync(all_lanes, l / 4)); },
              [](int l) { return static_cast<int>(15U << l / 4 * 4); });
  check_lanes([](int l) { return __reduce_min_sync(all_lanes, l - 5); }, [](int) { return -5; });
  check_lanes(
      [](int l) {
        return static_cast<int>(__reduce_max_sync(all_lanes, static_cast<unsigned>(l - 5)));
      },
      [](int) { return -1; });
  check_lanes([](int l) { return __reduce_add_sync(same_parity(l), l); },
              [](int l) { return 240 + l % 2 * 16; });
  check_lanes([](int l) { return static_cast<int>(__reduce_or_sync(all_lanes, 1U << l % 3)); },
              [](int) { return 7; });
  check_lanes(
      [](int l) { return static_cast<int>(__reduce_and_sync(all_lanes, 8U | 1U << l % 3)); },
      [](int) { return 8; });
}

TEST_CASE("collectives do not wait for lanes that have returned or never existed") {
  check_lanes([](int l) { return l < 3 ? __popc(__ballot_sync(all_lanes, 1)) : 3; },
              [](int) { return 3; });
  check_lanes([](int) { return __popc(__ballot_sync(all_lanes, 1)); }, [](int) { return 5; }, 5);
}

TEST_CASE("a divergent collective is reported with both its lines") {
  const auto failures = standin::catch_failures([] {
    launch({1, 32}, [] {
      if (thread_rank() < 16) __any_sync(all_lanes, 1);
      if (thread_rank() >= 16) __any_sync(all_lanes, 0);
    });
  });
  constexpr int first_line = __LINE__ - 4;
  REQUIRE(failures.size() == 1);
  CHECK(failures[0].kind == fault::divergent_collective);
  CHECK(mentions(failures[0].message, "warp_test.cpp:" + std::to_string(first_line)));
  CHECK(mentions(failures[0].message, "warp_test.cpp:" + std::to_string(first_line + 1)));
}

TEST_CASE("wrong masks and widths are reported") {
  CHECK(causes(fault::divergent_collective, [] { launch({1, 32}, [] { __syncwarp(0xffff); }); }));
  CHECK(causes(fault::deadlock,
               [] { launch({1, 32}, [] { __syncwarp(thread_rank() == 0 ? 3 : all_lanes); }); }));
  CHECK(causes(fault::illegal_instruction,
               [] { launch({1, 32}, [] { __shfl_sync(all_lanes, 0, 0, 3); }); }));
}

TEST_CASE("sm_75 has no warp reductions") {
  const standin::scoped_settings settings(standin::t4);
  check_lanes([](int) { return KUHN_HAS_WARP_REDUCE ? 1 : 0; }, [](int) { return 0; });
  CHECK(causes(fault::illegal_instruction,
               [] { launch({1, 32}, [] { __reduce_min_sync(all_lanes, 1); }); }));
  const standin::scoped_settings newer(standin::rtx4090);
  check_lanes([](int) { return KUHN_HAS_WARP_REDUCE ? 1 : 0; }, [](int) { return 1; });
}
