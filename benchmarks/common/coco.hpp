// The main job on real targets: COCO's annotations (Lin et al., 2014, and its annotators).
#pragma once

#include <filesystem>

#include "workload.hpp"

namespace bench {

/// Where the annotations are looked for. They need not be there.
std::filesystem::path coco_file();

/// Each of the file's first `images` images against new queries for each decoder layer. A file
/// with fewer images is gone through again.
workload make_coco_detr(rng& random, int layers, int images, int queries);

}  // namespace bench
