// The memory that the simple call allocates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#if defined(__linux__)
#include <sys/mman.h>
#endif

#include <kuhn/detail/support/config.hpp>
#include <kuhn/memory.hpp>

namespace kuhn::detail::cpu {

class owned_workspace {
 public:
  explicit owned_workspace(std::size_t bytes) : bytes_(bytes) {
    if (bytes <= sizeof local_) return;
    heap_.reset(new std::byte[bytes]);  // NOLINT(modernize-make-unique): it would touch every page
#if defined(MADV_HUGEPAGE)
    // Faulting in a large copy 4 KB at a time costs more than most solves.
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    if (bytes >= 2 * huge_page) {
      const std::size_t skip = (0 - reinterpret_cast<std::uintptr_t>(heap_.get())) % huge_page;
      ::madvise(heap_.get() + skip, (bytes - skip) / huge_page * huge_page, MADV_HUGEPAGE);
    }
#endif
  }

  workspace get() { return {heap_ ? heap_.get() : local_, bytes_}; }

 private:
  std::size_t bytes_;
  std::unique_ptr<std::byte[]> heap_;
  std::byte local_[8192];
};

struct allocate_output {
  template <class T, class Pointer>
  KUHN_NOINLINE void operator()(std::size_t length, std::vector<T>& values,
                                Pointer& pointer) const {
    values = std::vector<T>(length);
    pointer = values.data();
  }
};

}  // namespace kuhn::detail::cpu
