#include "device/backend.cuh"
#include "support/scene.hpp"

namespace kuhn::test {

matches backend::match(const scene& call) {
  return match_with(
      call, [](auto* pointer) { return on_device(pointer); },
      [&](const auto& view) {
        const auto solve = [&](cudaStream_t stream) { return assign(view, call.given, stream); };
        return enqueue_only(true, solve).to_host();
      });
}

}  // namespace kuhn::test
