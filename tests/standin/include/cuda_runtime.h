// Takes the place of NVIDIA's <cuda_runtime.h>, so that g++ builds CUDA source for the CPU.
#pragma once

#define __CUDA_RUNTIME_H__  // keeps the real header out if a toolkit header asks for it
#define KUHN_STANDIN 1

#include <cuda_runtime_api.h>
#include <vector_functions.h>

#include "standin/detail/atomics.hpp"
#include "standin/detail/collectives.hpp"
#include "standin/detail/intrinsics.hpp"
#include "standin/detail/language.hpp"
#include "standin/detail/library_hooks.hpp"
#include "standin/detail/rounding.hpp"
#include "standin/detail/typed_api.hpp"
