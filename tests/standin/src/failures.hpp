// Where every check sends its findings.
#pragma once

#include <string>
#include <string_view>

#include "standin/control.hpp"

namespace standin::detail {

// As on a card, a failed kernel fails every later wait. catch_failures clears it.
inline cudaError_t sticky_error = cudaSuccess;

bool is_catching_failures();

[[noreturn]] void abort_with(std::string_view message);

// Returns only inside catch_failures.
void report(fault kind, const std::string& message);

// Reports, and gives back the error that a card would return.
cudaError_t refuse(fault kind, const std::string& message, cudaError_t error);

}  // namespace standin::detail
