// Lets Thrust code run against the stand-in. Thrust's C++ system gets its "device" memory from the
// aligned `operator new`, and managed memory is open both to its loops and to kernels.
#include <cuda_runtime.h>

#include <cstddef>
#include <new>

void* operator new(std::size_t size, std::align_val_t /*alignment*/) {
  void* memory = nullptr;
  return cudaMallocManaged(&memory, size) == cudaSuccess ? memory : throw std::bad_alloc();
}

void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { cudaFree(memory); }

void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  cudaFree(memory);
}
