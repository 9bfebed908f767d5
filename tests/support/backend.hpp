// What a test program gets from the one back end that it is linked with.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "support/inputs.hpp"
#include "support/job.hpp"
#include "support/result.hpp"

namespace kuhn::test {
namespace backend {

enum class kind : std::uint8_t { host, emulated, gpu };

kind linked();
inline bool is_device() { return linked() != kind::host; }

/// Why this back end cannot run here, or nothing.
std::string obstacle();

std::shared_ptr<std::byte> allocate(std::size_t size);
/// Between the host and allocated memory, either way. It waits for earlier calls.
void copy(void* to, const void* from, std::size_t size);

/// The only place where `assign` is instantiated.
template <class T>
result solve_as(const job& call, const inputs& given);

}  // namespace backend

/// Makes the call. Throws `std::runtime_error` if it changed its input or wrote outside its
/// buffers.
result solve_once(const job& call, const inputs& given);

/// The same. The host also forces each instruction set in turn, and throws if they disagree.
result solve(const job& call);

}  // namespace kuhn::test
