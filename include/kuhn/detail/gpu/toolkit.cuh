// Refuses a toolkit or an architecture that is too old, before it fails less clearly.
#pragma once

#include <cuda_runtime.h>

#if CUDART_VERSION < 12040
#error "kuhn needs CUDA 12.4 or later"
#endif

// With no -arch, nvcc 12 compiles for sm_52.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 750
#error "kuhn needs sm_75 or later: pass -arch=sm_75 or newer, or set CMAKE_CUDA_ARCHITECTURES"
#endif
