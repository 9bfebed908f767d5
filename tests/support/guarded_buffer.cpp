#include "support/guarded_buffer.hpp"

#include <algorithm>
#include <stdexcept>

#include "support/backend.hpp"

namespace kuhn::test {
namespace {

constexpr std::size_t guard_size = 256;
constexpr std::byte garbage{0xd7};

}  // namespace

guarded_buffer::guarded_buffer(const bytes& contents, std::size_t misalignment)
    : start_(guard_size + misalignment),
      size_(contents.size()),
      memory_(backend::allocate(start_ + size_ + guard_size)) {
  bytes whole(start_ + size_ + guard_size, garbage);
  std::copy(contents.begin(), contents.end(), whole.data() + start_);
  backend::copy(memory_.get(), whole.data(), whole.size());
}

guarded_buffer::guarded_buffer(std::size_t size, std::size_t misalignment)
    : guarded_buffer(bytes(size, garbage), misalignment) {}

bytes guarded_buffer::read() const {
  bytes whole(start_ + size_ + guard_size);
  backend::copy(whole.data(), memory_.get(), whole.size());
  std::byte* const first = whole.data() + start_;
  std::byte* const last = first + size_;
  const auto is_written = [](std::byte value) { return value != garbage; };
  if (std::any_of(whole.data(), first, is_written) ||
      std::any_of(last, last + guard_size, is_written)) {
    throw std::runtime_error("the call wrote outside a buffer");
  }
  return {first, last};
}

}  // namespace kuhn::test
