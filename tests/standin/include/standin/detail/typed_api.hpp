// The C++ overloads that <cuda_runtime.h> adds to the C interface.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <utility>

namespace standin::detail {

// A kernel with its own copy of the arguments.
struct bound_kernel {
  const void* function;
  std::size_t parameter_bytes;
  void* closure;
  void (*run)(void* closure);
  void (*destroy)(void* closure);
};

// Takes ownership of the closure.
cudaError_t launch(const cudaLaunchConfig_t& config, const bound_kernel& kernel);

template <class... Parameters>
bound_kernel bind_arguments(void (*kernel)(Parameters...), Parameters... arguments) {
  std::size_t bytes = 0;
  ((bytes +=
    (alignof(Parameters) - bytes % alignof(Parameters)) % alignof(Parameters) + sizeof(Parameters)),
   ...);
  auto call = [=] { kernel(arguments...); };
  using closure = decltype(call);
  return {reinterpret_cast<const void*>(kernel), bytes, new closure(call),
          [](void* self) { (*static_cast<closure*>(self))(); },
          [](void* self) { delete static_cast<closure*>(self); }};
}

}  // namespace standin::detail

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               Arguments&&... arguments) {
  return [&](Parameters... converted) {
    return standin::detail::launch(*config, standin::detail::bind_arguments(kernel, converted...));
  }(std::forward<Arguments>(arguments)...);
}

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}

template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Kernel* kernel) {
  return cudaFuncGetAttributes(attributes, reinterpret_cast<const void*>(kernel));
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel* kernel, int threads,
                                                          std::size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      blocks, reinterpret_cast<const void*>(kernel), threads, shared_bytes);
}

template <class T>
cudaError_t cudaMalloc(T** pointer, std::size_t bytes) {
  return cudaMalloc(static_cast<void**>(static_cast<void*>(pointer)), bytes);
}

template <class T>
cudaError_t cudaMallocAsync(T** pointer, std::size_t bytes, cudaStream_t stream) {
  return cudaMallocAsync(static_cast<void**>(static_cast<void*>(pointer)), bytes, stream);
}

template <class T>
cudaError_t cudaMallocFromPoolAsync(T** pointer, std::size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return cudaMallocFromPoolAsync(static_cast<void**>(static_cast<void*>(pointer)), bytes, pool,
                                 stream);
}

template <class T>
cudaError_t cudaMallocAsync(T** pointer, std::size_t bytes, cudaMemPool_t pool,
                            cudaStream_t stream) {
  return cudaMallocFromPoolAsync(pointer, bytes, pool, stream);
}

template <class T>
cudaError_t cudaMallocManaged(T** pointer, std::size_t bytes,
                              unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged(static_cast<void**>(static_cast<void*>(pointer)), bytes, flags);
}

template <class T>
cudaError_t cudaHostAlloc(T** pointer, std::size_t bytes, unsigned flags) {
  return cudaHostAlloc(static_cast<void**>(static_cast<void*>(pointer)), bytes, flags);
}

template <class T>
cudaError_t cudaMallocHost(T** pointer, std::size_t bytes, unsigned flags = 0) {
  return cudaHostAlloc(pointer, bytes, flags);
}
