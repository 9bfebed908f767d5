// The limits of the cards that the stand-in imitates. Plain C++ with no other dependency, so that
// a program built by nvcc can compare them with a real card.
#pragma once

namespace standin {

inline constexpr int kibibyte = 1024;

// The self-tests check the blocks and shared memory of an SM against NVIDIA's cuda_occupancy.h.
struct profile {
  const char* name;
  int major;
  int minor;
  int max_threads_per_sm;
  int max_blocks_per_sm;
  int shared_bytes_per_sm;
  int shared_bytes_per_block_opt_in;
  int reserved_shared_bytes_per_block;

  int shared_bytes_per_block = 48 * kibibyte;
  int max_threads_per_block = 1024;
  int registers_per_sm = 65536;
  int registers_per_block = 65536;
  int max_block_size[3] = {1024, 1024, 64};
  int max_grid_size[3] = {2147483647, 65535, 65535};
};

inline constexpr profile t4{"t4", 7, 5, 1024, 16, 64 * kibibyte, 64 * kibibyte, 0};
inline constexpr profile rtx4090{"rtx4090",     8,       9, 1536, 24, 100 * kibibyte,
                                 99 * kibibyte, kibibyte};
inline constexpr profile a100{"a100", 8, 0, 2048, 32, 164 * kibibyte, 163 * kibibyte, kibibyte};
inline constexpr profile h100{"h100", 9, 0, 2048, 32, 228 * kibibyte, 227 * kibibyte, kibibyte};

inline constexpr profile profiles[] = {t4, rtx4090, a100, h100};

}  // namespace standin
