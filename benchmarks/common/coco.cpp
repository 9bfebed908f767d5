#include "coco.hpp"

#include <array>
#include <cstddef>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

#ifdef KUHN_BENCH_HAS_JSON
#include <nlohmann/json.hpp>
#endif

namespace bench {
namespace {

using image_targets = std::vector<labelled_box>;

#ifdef KUHN_BENCH_HAS_JSON
image_targets targets_in(const nlohmann::json& image, const nlohmann::json& annotations) {
  const auto width = image.at("width").get<double>();
  const auto height = image.at("height").get<double>();
  if (width <= 0 || height <= 0) throw std::runtime_error("an image has no area");
  image_targets targets;
  for (const nlohmann::json& each : annotations) {
    if (each.at("image_id") != image.at("id") || each.at("iscrowd") != 0) continue;
    const auto [left, top, across, down] = each.at("bbox").get<std::array<double, 4>>();
    const box place{{(left + across / 2) / width, (top + down / 2) / height},
                    {across / width, down / height}};
    targets.push_back({place, each.at("category_id").get<int>()});
  }
  return targets;
}

std::vector<image_targets> read_images(const std::filesystem::path& path, int count) {
  const auto file = nlohmann::json::parse(std::ifstream(path));
  const nlohmann::json& listed = file.at("images");
  if (listed.empty()) throw std::runtime_error("it lists no images");
  std::vector<image_targets> images(count);
  for (std::size_t at = 0; at < images.size(); ++at) {
    images[at] = targets_in(listed.at(at % listed.size()), file.at("annotations"));
  }
  return images;
}
#else
std::vector<image_targets> read_images(const std::filesystem::path& /*path*/, int /*count*/) {
  throw std::runtime_error("this build has no JSON parser, so configure with -DKUHN_COCO=ON");
}
#endif

}  // namespace

std::filesystem::path coco_file() { return data_folder() / "instances_val2014_100.json"; }

workload make_coco_detr(rng& random, int layers, int images, int queries) {
  std::vector<image_targets> targets;
  try {
    targets = read_images(coco_file(), images);
  } catch (const std::exception& error) {
    throw std::runtime_error("cannot read " + coco_file().string() + ": " + error.what());
  }
  std::vector<std::int32_t> counts(static_cast<std::size_t>(layers) * images);
  for (std::size_t problem = 0; problem < counts.size(); ++problem) {
    counts[problem] = static_cast<std::int32_t>(targets[problem % images].size());
  }
  return make_ragged(queries, counts, [&](int problem) {
    return detr_against(random, queries, targets[problem % images]);
  });
}

}  // namespace bench
