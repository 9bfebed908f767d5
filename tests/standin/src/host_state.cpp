#include "host_state.hpp"

#include <cstdlib>
#include <string>

#include "barrier_sites.hpp"
#include "failures.hpp"
#include "garbage.hpp"
#include "kernel_limits.hpp"
#include "scheduler.hpp"
#include "streams.hpp"

namespace standin {
namespace detail {
namespace {

const char* environment(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr && *text != '\0' ? text : nullptr;
}

std::uint64_t number_from_environment(const char* name, std::uint64_t otherwise) {
  const char* text = environment(name);
  if (text == nullptr) return otherwise;
  char* end = nullptr;
  const std::uint64_t number = std::strtoull(text, &end, 10);
  if (*end != '\0') abort_with(std::string(name) + " is not a number");
  return number;
}

profile profile_named(const std::string& name) {
  for (const profile& card : profiles) {
    if (name == card.name) return card;
  }
  abort_with("unknown profile '" + name + "': use t4, rtx4090, a100 or h100");
}

struct chosen_settings : settings {
  chosen_settings() {
    if (const char* name = environment("KUHN_STANDIN_PROFILE")) card = profile_named(name);
    if (const char* site = environment("KUHN_STANDIN_DROP_BARRIER")) dropped_barrier = site;
    seed = number_from_environment("KUHN_STANDIN_SEED", seed);
    step_budget = number_from_environment("KUHN_STANDIN_STEP_BUDGET", step_budget);
    driver_version =
        static_cast<int>(number_from_environment("KUHN_STANDIN_DRIVER_VERSION", CUDART_VERSION));
    drop_barrier(dropped_barrier);
  }
};

}  // namespace

std::unique_lock<std::recursive_mutex> lock_runtime() {
  return std::unique_lock(immortal<std::recursive_mutex>());
}

const settings& active_settings() { return immortal<chosen_settings>(); }

cudaError_t check_driver() {
  const auto lock = lock_runtime();
  const bool suffices = active_settings().driver_version >= 12000;
  return remember(suffices ? cudaSuccess : cudaErrorInsufficientDriver);
}

}  // namespace detail

settings current_settings() {
  const auto lock = detail::lock_runtime();
  return detail::active_settings();
}

void configure(const settings& wanted) {
  const auto lock = detail::lock_runtime();
  if (wanted.sm_count < 1) detail::abort_with("sm_count must be positive");
  detail::run_all_streams();
  settings& active = detail::immortal<detail::chosen_settings>();
  if (std::string(wanted.card.name) != active.card.name) detail::forget_opt_ins();
  active = wanted;
  detail::drop_barrier(wanted.dropped_barrier);
  detail::restart_thread_orders();
  detail::restart_garbage();
}

counters read_counters() {
  const auto lock = detail::lock_runtime();
  return detail::executed;
}

void reset_counters() {
  const auto lock = detail::lock_runtime();
  detail::executed = {};
}

}  // namespace standin
