// The device back end, for nvcc and for the stand-in alike.
#pragma once

#include <kuhn/kuhn.cuh>

#include "device/runtime.cuh"
#include "support/dispatch.hpp"

namespace kuhn::test {

struct device {
  using memory = device_memory;

  template <class T>
  static device_side<T> locate(T pointer_or_function) {
    return on_device(pointer_or_function);
  }

  template <class View>
  static std::size_t workspace_bytes(const View& view, const job& call) {
    return kuhn::workspace_bytes(view, call.options);
  }

  template <class View>
  static void assign(const View& view, const caller_buffers& lent, const job& call) {
    enqueue_only(false, [&](cudaStream_t stream) {
      kuhn::assign(view, lent.outputs(), lent.workspace(), call.options, stream);
    });
  }

  template <class Index, class View>
  static result assign_simply(const View& view, const job& call) {
    const auto solved = enqueue_only(
        true, [&](cudaStream_t stream) { return kuhn::assign<Index>(view, call.options, stream); });
    return to_result(solved.to_host());
  }
};

template <class T>
result backend::solve_as(const job& call, const inputs& given) {
  return typed_call<device, T>(call, given).run();
}

}  // namespace kuhn::test
