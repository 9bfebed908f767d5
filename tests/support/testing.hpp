// What every test file includes.
#pragma once

#include <stdexcept>
#include <string>

#include <catch2/catch_message.hpp>
#include <catch2/catch_test_macros.hpp>

#include "support/backend.hpp"
#include "support/judge.hpp"
#include "support/random_costs.hpp"

// nvcc 13.0 can loop for ever among the diagnostic pragmas that Catch2 puts around every check.
#if defined(__NVCC__)
#undef CATCH_INTERNAL_START_WARNINGS_SUPPRESSION
#undef CATCH_INTERNAL_STOP_WARNINGS_SUPPRESSION
#undef CATCH_INTERNAL_SUPPRESS_UNUSED_VARIABLE_WARNINGS
#define CATCH_INTERNAL_START_WARNINGS_SUPPRESSION
#define CATCH_INTERNAL_STOP_WARNINGS_SUPPRESSION
#define CATCH_INTERNAL_SUPPRESS_UNUSED_VARIABLE_WARNINGS
#pragma nv_diag_suppress 177
#endif

namespace kuhn::test {

using indices = std::vector<std::int64_t>;

/// Fails the test, describing the job, unless its result keeps the whole contract.
inline void check_contract(const job& call) {
  const std::string fault = fault_in(call);
  INFO((fault.empty() ? fault : fault + "\n" + describe(call)));
  CHECK(fault.empty());
}

/// The message with which `action` is refused as misuse.
template <class Action>
std::string refusal_of(Action action) {
  try {
    action();
  } catch (const std::invalid_argument& refusal) {
    return refusal.what();
  }
  return "(accepted)";
}

template <class... Members>
options with(Members options::*... switches) {
  options given;
  ((given.*switches = true), ...);
  return given;
}

inline options with_limit(double limit, options given = {}) {
  given.cost_limit = limit;
  return given;
}

inline constexpr std::array all_methods = {method::automatic, method::shortest_paths,
                                           method::auction};

}  // namespace kuhn::test
