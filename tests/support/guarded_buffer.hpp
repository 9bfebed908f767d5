// Memory of the linked back end that notices stray writes.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace kuhn::test {

using bytes = std::vector<std::byte>;

class guarded_buffer {
 public:
  /// `data()` lies `misalignment` bytes past an aligned address.
  explicit guarded_buffer(const bytes& contents, std::size_t misalignment = 0);
  /// Filled with garbage.
  explicit guarded_buffer(std::size_t size, std::size_t misalignment = 0);

  std::byte* data() const { return memory_.get() + start_; }
  std::size_t size() const { return size_; }

  /// Throws if the bytes on either side have changed.
  bytes read() const;

 private:
  std::size_t start_;
  std::size_t size_;
  std::shared_ptr<std::byte> memory_;
};

}  // namespace kuhn::test
