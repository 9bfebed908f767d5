#include "protection.hpp"

#include <sys/mman.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "failures.hpp"
#include "host_state.hpp"
#include "scheduler.hpp"

namespace standin::detail {
namespace {

static_assert(host_range == device_count);

constexpr std::size_t range_bytes = 4 * device_memory_bytes;  // room for rounded-up sizes
constexpr std::size_t growth_bytes = std::size_t{1} << 20;
constexpr int read_write = PROT_READ | PROT_WRITE;
constexpr int no_key = -1;

// A protection key opens and closes a range without a system call. Where the processor has none,
// mprotect does the same more slowly.
struct address_range {
  unsigned char* base = nullptr;
  std::size_t taken = 0;
  std::size_t mapped = 0;
  int key = no_key;
  std::optional<fault> forbidden_access;

  bool contains(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(base) <
           mapped;
  }

  void protect() const {
    if (key != no_key) pkey_mprotect(base, mapped, read_write, key);
    set_open(false);
  }

  void set_open(bool open) const {
    if (key != no_key) {
      pkey_set(key, open ? 0 : PKEY_DISABLE_ACCESS);
    } else if (mapped != 0) {
      mprotect(base, mapped, open ? read_write : PROT_NONE);
    }
  }

  // pkey_set would be undone when the signal handler returns.
  void open_from_signal_handler() const {
    if (key != no_key)
      pkey_mprotect(base, mapped, read_write, 0);
    else
      set_open(true);
  }
};

address_range ranges[device_count + 1];
struct sigaction previous_handler;

void reserve(address_range& range, bool wants_key) {
  void* base =
      mmap(nullptr, range_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (base == MAP_FAILED) abort_with("cannot reserve addresses for a device");
  range.base = static_cast<unsigned char*>(base);
  if (wants_key && std::getenv("KUHN_STANDIN_NO_PROTECTION_KEYS") == nullptr) {
    range.key = pkey_alloc(0, PKEY_DISABLE_ACCESS);
  }
}

const char* describe(fault access) {
  return access == fault::host_access ? "host code touched device memory"
                                      : "a kernel touched the memory of another device";
}

// A signal handler may not allocate, so a caught access is only noted here, and reported later.
void on_segmentation_fault(int /*signal*/, siginfo_t* details, void* /*context*/) {
  for (int device = 0; device < device_count; ++device) {
    if (!ranges[device].contains(details->si_addr)) continue;
    const fault access = inside_kernel ? fault::other_device_access : fault::host_access;
    if (!is_catching_failures()) abort_with(describe(access));
    if (inside_kernel) sticky_error = cudaErrorIllegalAddress;
    ranges[device].forbidden_access = access;
    ranges[device].open_from_signal_handler();
    return;
  }
  sigaction(SIGSEGV, &previous_handler, nullptr);  // not ours: the access repeats and goes there
}

void set_open(int chosen, bool open) {
  for (int device = 0; device < device_count; ++device) {
    if (chosen == device || chosen == device_access::all_devices) ranges[device].set_open(open);
  }
}

}  // namespace

unsigned char* take_addresses(int range_index, std::size_t bytes) {
  address_range& range = ranges[range_index];
  if (range.base == nullptr) reserve(range, range_index != host_range);
  if (bytes > range_bytes - range.taken) return nullptr;
  unsigned char* addresses = range.base + range.taken;
  range.taken += bytes;
  if (range.taken > range.mapped) {
    range.mapped = (range.taken + growth_bytes - 1) / growth_bytes * growth_bytes;
    if (range_index == host_range)
      range.set_open(true);
    else
      range.protect();
  }
  return addresses;
}

bool is_device_address(const void* address) {
  for (int device = 0; device < device_count; ++device) {
    if (ranges[device].contains(address)) return true;
  }
  return false;
}

device_access::device_access(int device) : device_(device) { set_open(device_, true); }

device_access::~device_access() { set_open(device_, false); }

void watch_for_forbidden_access() {
  struct sigaction handler{};
  handler.sa_sigaction = on_segmentation_fault;
  handler.sa_flags = SA_SIGINFO | SA_ONSTACK;
  struct sigaction replaced{};
  sigaction(SIGSEGV, &handler, &replaced);
  if (replaced.sa_sigaction != on_segmentation_fault) previous_handler = replaced;
}

void report_forbidden_accesses() {
  for (address_range& range : ranges) {
    if (!range.forbidden_access) continue;
    report(*range.forbidden_access, describe(*range.forbidden_access));
    range.forbidden_access.reset();
    range.protect();
  }
}

}  // namespace standin::detail
