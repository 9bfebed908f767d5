// Holds the stand-in runtime's profile of the first card against the card itself.
#include <cuda_runtime_api.h>

#include <cstdio>
#include <initializer_list>

#include "../standin/include/standin/profiles.hpp"

namespace {

struct limit {
  const char* name;
  int imitated;
  int real;
};

bool agrees(const standin::profile& profile, const cudaDeviceProp& card) {
  const auto narrow = [](std::size_t bytes) { return static_cast<int>(bytes); };
  const std::initializer_list<limit> limits{
      {"Threads an SM", profile.max_threads_per_sm, card.maxThreadsPerMultiProcessor},
      {"Blocks an SM", profile.max_blocks_per_sm, card.maxBlocksPerMultiProcessor},
      {"Registers an SM", profile.registers_per_sm, card.regsPerMultiprocessor},
      {"Shared bytes an SM", profile.shared_bytes_per_sm, narrow(card.sharedMemPerMultiprocessor)},
      {"Threads a block", profile.max_threads_per_block, card.maxThreadsPerBlock},
      {"Registers a block", profile.registers_per_block, card.regsPerBlock},
      {"Shared bytes a block", profile.shared_bytes_per_block, narrow(card.sharedMemPerBlock)},
      {"The same, opted in", profile.shared_bytes_per_block_opt_in,
       narrow(card.sharedMemPerBlockOptin)},
      {"The same, reserved", profile.reserved_shared_bytes_per_block,
       narrow(card.reservedSharedMemPerBlock)},
      {"Block x", profile.max_block_size[0], card.maxThreadsDim[0]},
      {"Block y", profile.max_block_size[1], card.maxThreadsDim[1]},
      {"Block z", profile.max_block_size[2], card.maxThreadsDim[2]},
      {"Grid x", profile.max_grid_size[0], card.maxGridSize[0]},
      {"Grid y", profile.max_grid_size[1], card.maxGridSize[1]},
      {"Grid z", profile.max_grid_size[2], card.maxGridSize[2]},
      {"Cooperative launches", 1, card.cooperativeLaunch}};

  std::printf("| Limit | Profile %s | %s | |\n|---|---|---|---|\n", profile.name, card.name);
  bool is_same = true;
  for (const auto& [name, imitated, real] : limits) {
    std::printf("| %s | %d | %d | %s |\n", name, imitated, real, imitated == real ? "" : "differs");
    is_same &= imitated == real;
  }
  return is_same;
}

}  // namespace

int main() {
  cudaDeviceProp card{};
  if (const cudaError_t code = cudaGetDeviceProperties(&card, 0); code != cudaSuccess) {
    std::printf("No usable GPU: %s\n", cudaGetErrorString(code));
    return 1;
  }
  for (const standin::profile& profile : standin::profiles) {
    if (profile.major == card.major && profile.minor == card.minor) {
      return agrees(profile, card) ? 0 : 1;
    }
  }
  std::printf("The stand-in has no profile of sm_%d%d to compare.\n", card.major, card.minor);
}
