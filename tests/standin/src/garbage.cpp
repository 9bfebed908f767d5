#include "garbage.hpp"

#include <cstdint>

#include "random.hpp"

namespace standin::detail {
namespace {

// Loops, since the sanitizers would take memset and memcmp for the program's own accesses.
constexpr unsigned char red_zone_byte = 0xd7;

random_bits garbage_source;  // NOLINT(bugprone-throwing-static-initialization): it only seeds

}  // namespace

void restart_garbage() { garbage_source = random_bits(); }

void fill_with_garbage(unsigned char* memory, std::size_t bytes) {
  std::uint64_t word = garbage_source.next();
  const std::uint64_t stride = garbage_source.next() | 1;
  std::size_t at = 0;
  for (; at + sizeof word <= bytes; at += sizeof word, word += stride) {
    __builtin_memcpy(memory + at, &word, sizeof word);
  }
  for (; at < bytes; ++at, word >>= 8) memory[at] = static_cast<unsigned char>(word);
}

void paint_red_zone(unsigned char* zone) {
  for (std::size_t at = 0; at < red_zone_bytes; ++at) zone[at] = red_zone_byte;
}

bool red_zone_is_intact(const unsigned char* zone) {
  unsigned char differences = 0;
  for (std::size_t at = 0; at < red_zone_bytes; ++at) differences |= zone[at] ^ red_zone_byte;
  return differences == 0;
}

}  // namespace standin::detail
