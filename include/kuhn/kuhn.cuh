// Exact linear sum assignment on the host and on CUDA devices, sm_75 and later.
#pragma once

#include <kuhn/detail/gpu/toolkit.cuh>
#include <kuhn/detail/support/hide_user_settings.inl>
// The library.
#include <kuhn/assign.cuh>
#include <kuhn/block_assign.cuh>
#include <kuhn/device_pointers.cuh>
#include <kuhn/kuhn.hpp>
#include <kuhn/warp_assign.cuh>
// The end of the library.
#include <kuhn/detail/support/restore_user_settings.inl>
