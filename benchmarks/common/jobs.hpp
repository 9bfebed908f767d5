// The workloads that both back ends are measured on.
#pragma once

#include <vector>

#include "suite.hpp"

namespace bench {

/// Batches as training code has them. The first is the main job on COCO's boxes, if they are there.
std::vector<job> batch_jobs(const settings& chosen);

/// Those of the batches that fit `own_kernel_trial`.
std::vector<job> own_kernel_jobs(const settings& chosen);

/// The generated batches, and the sizes between them at which the device changes its groups.
std::vector<job> tuning_jobs(const settings& chosen);

/// One square problem of each family, at sides of 16, 64, 256 and so on.
std::vector<job> family_jobs(const settings& chosen, int largest_side);

/// Problems that can fill a large GPU.
std::vector<job> large_jobs(const settings& chosen);

/// The OR-Library files under `$KUHN_DATA`. None, with a message, if they are absent.
std::vector<job> or_library_jobs(const settings& chosen);

}  // namespace bench
