#include "failures.hpp"

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <utility>

#include "host_state.hpp"
#include "protection.hpp"
#include "streams.hpp"

namespace standin {
namespace detail {
namespace {

std::vector<failure>* caught = nullptr;

}  // namespace

bool is_catching_failures() { return caught != nullptr; }

void abort_with(std::string_view message) {
  std::fprintf(stderr, "CUDA stand-in: %.*s\n", static_cast<int>(message.size()), message.data());
  std::abort();
}

void report(fault kind, const std::string& message) {
  if (caught != nullptr) {
    caught->push_back({kind, message});
    return;
  }
  const settings& active = active_settings();
  abort_with(message + " (profile " + active.card.name + ", seed " + std::to_string(active.seed) +
             ")");
}

cudaError_t refuse(fault kind, const std::string& message, cudaError_t error) {
  report(kind, message);
  return remember(error);
}

}  // namespace detail

std::vector<failure> catch_failures(const std::function<void()>& body) {
  using namespace detail;
  std::vector<failure> failures;
  auto lock = lock_runtime();
  run_all_streams();
  watch_for_forbidden_access();
  std::vector<failure>* const outer = std::exchange(caught, &failures);
  lock.unlock();

  std::exception_ptr thrown;
  try {
    body();
  } catch (...) {
    thrown = std::current_exception();
  }

  lock.lock();
  run_all_streams();
  report_forbidden_accesses();
  caught = outer;
  sticky_error = last_error = cudaSuccess;
  if (thrown && failures.empty()) std::rethrow_exception(thrown);
  return failures;
}

}  // namespace standin
