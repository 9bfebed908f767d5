// Exact linear sum assignment on the host. Needs only C++17 and its standard library.
#pragma once

#include <kuhn/assign.hpp>
#include <kuhn/detection_view.hpp>
#include <kuhn/distance_view.hpp>
#include <kuhn/function_view.hpp>
#include <kuhn/half.hpp>
#include <kuhn/verify.hpp>
#include <kuhn/views.hpp>
