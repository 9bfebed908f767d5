// Each device's address range, closed to everything but that device's kernels and to copies.
#pragma once

#include <cstddef>

namespace standin::detail {

inline constexpr std::size_t device_memory_bytes = std::size_t{16} << 30;

// Pinned and managed memory come from one more range, which is never closed.
inline constexpr int host_range = 2;

// Takes addresses from a range for good. Null when it is used up.
unsigned char* take_addresses(int range, std::size_t bytes);

// Whether the address is in a device's range, allocated or not.
bool is_device_address(const void* address);

// Opens one device's memory, or every device's, while it lives. Does not nest.
class device_access {
 public:
  static constexpr int all_devices = -1;
  explicit device_access(int device = all_devices);
  device_access(const device_access&) = delete;
  device_access& operator=(const device_access&) = delete;
  ~device_access();

 private:
  int device_;
};

// Installs the fault handler. Called again and again, as test frameworks keep replacing it.
void watch_for_forbidden_access();

// Reports what the fault handler noted, and closes what it opened to let the access finish.
void report_forbidden_accesses();

}  // namespace standin::detail
