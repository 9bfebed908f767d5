// Exact linear sum assignment on the host. Needs only C++17 and its standard library.
#pragma once

#include <kuhn/detail/support/hide_user_settings.inl>
// The library.
#include <kuhn/assign.hpp>
#include <kuhn/detection_view.hpp>
#include <kuhn/distance_view.hpp>
#include <kuhn/function_view.hpp>
#include <kuhn/half.hpp>
#include <kuhn/verify.hpp>
#include <kuhn/views.hpp>
// The end of the library.
#include <kuhn/detail/support/restore_user_settings.inl>
