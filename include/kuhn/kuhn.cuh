// Exact linear sum assignment on the host and on CUDA devices, sm_75 and later.
#pragma once

#include <kuhn/assign.cuh>
#include <kuhn/device_pointers.cuh>
#include <kuhn/kuhn.hpp>
