// The CUDA toolkit's own ways to say that memory is on the device.
#pragma once

#include <cuda_runtime.h>
#include <thrust/device_ptr.h>

#include <type_traits>

#include <kuhn/memory.hpp>
#include <kuhn/views.hpp>

// cuda::device_mdspan came with CCCL 3.1.
#if THRUST_VERSION >= 300100
#include <cuda/mdspan>
#endif

namespace kuhn {

template <class T>
struct pointer_traits<thrust::device_ptr<T>> : pointer_traits<device_side<T*>> {};

#if THRUST_VERSION >= 300100
/// Managed memory counts as the device's too.
template <class Mdspan>
struct mdspan_traits<
    Mdspan, std::enable_if_t<::cuda::is_device_accessible_v<typename Mdspan::accessor_type>>> {
  template <class Pointer>
  static device_side<Pointer> locate(Pointer pointer) {
    return on_device(pointer);
  }
};
#endif

}  // namespace kuhn
