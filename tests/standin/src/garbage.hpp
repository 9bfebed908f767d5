// Fresh memory's contents, and the red zone that shows a write past its end without a sanitizer.
#pragma once

#include <cstddef>

namespace standin::detail {

inline constexpr std::size_t red_zone_bytes = 256;

// Makes the garbage that follows independent of earlier fills, so that a failure repeats.
void restart_garbage();
void fill_with_garbage(unsigned char* memory, std::size_t bytes);
void paint_red_zone(unsigned char* zone);
bool red_zone_is_intact(const unsigned char* zone);

}  // namespace standin::detail
