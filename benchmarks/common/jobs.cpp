#include "jobs.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <iostream>
#include <string>
#include <utility>

#include "coco.hpp"

namespace bench {
namespace {

struct family {
  const char* name;
  generator make;
};

struct shape {
  int count;
  int rows;
  int cols;
};

int scaled_count(const settings& chosen, int count) {
  return chosen.is_smoke_test ? std::min(count, 3) : count;
}

int scaled_side(const settings& chosen, int side) {
  return chosen.is_smoke_test ? std::min(side, 8 + side / 128) : side;
}

job generated(const settings& chosen, family kind, shape full) {
  const shape size{scaled_count(chosen, full.count), scaled_side(chosen, full.rows),
                   scaled_side(chosen, full.cols)};
  std::string name = std::string(kind.name) + '_';
  if (size.count > 1) name += std::to_string(size.count) + 'x';
  name += std::to_string(size.rows) + 'x' + std::to_string(size.cols);
  const auto make = [=](rng& random) {
    return make_batch(random, kind.make, size.count, size.rows, size.cols);
  };
  return {name, make, std::min(size.rows, size.cols) > 1024};
}

std::vector<job> generated_batches(const settings& chosen) {
  const int images = scaled_count(chosen, 96);
  const int queries = scaled_side(chosen, 300);
  return {{"ragged_detr_" + std::to_string(images) + 'x' + std::to_string(queries) + "xT",
           [=](rng& random) { return make_ragged_detr(random, images, queries); }},
          generated(chosen, {"detr", detr}, {32, 900, 100}),
          generated(chosen, {"normal", normal}, {208, 300, 100}),
          generated(chosen, {"normal", normal}, {208, 300, 300}),
          generated(chosen, {"normal", normal}, {208, 300, 600}),
          generated(chosen, {"uniform", uniform}, {10'000, 8, 8})};
}

}  // namespace

std::vector<job> batch_jobs(const settings& chosen) {
  std::vector<job> jobs = generated_batches(chosen);
  if (!std::filesystem::exists(coco_file())) {
    std::cerr << "Skipping COCO's boxes: set KUHN_DATA to the folder that holds "
              << coco_file().filename().string() << '\n';
    return jobs;
  }
  const int layers = scaled_count(chosen, 6);
  const int images = scaled_count(chosen, 16);
  const int queries = scaled_side(chosen, 300);
  jobs.insert(
      jobs.begin(),
      {"coco_detr_" + std::to_string(layers * images) + 'x' + std::to_string(queries) + "xT",
       [=](rng& random) { return make_coco_detr(random, layers, images, queries); }});
  return jobs;
}

std::vector<job> own_kernel_jobs(const settings& chosen) {
  return {generated_batches(chosen).front(), generated(chosen, {"normal", normal}, {208, 300, 100}),
          generated(chosen, {"uniform", uniform}, {10'000, 8, 8})};
}

std::vector<job> tuning_jobs(const settings& chosen) {
  std::vector<job> jobs = generated_batches(chosen);
  if (chosen.is_smoke_test) return {jobs.front()};
  for (const int side : {16, 32, 64}) {
    jobs.push_back(generated(chosen, {"uniform", uniform}, {2048, side, side}));
  }
  return jobs;
}

std::vector<job> family_jobs(const settings& chosen, int largest_side) {
  constexpr std::array<family, 8> families{{{"uniform", uniform},
                                            {"ties", ties},
                                            {"points", points},
                                            {"grid", grid},
                                            {"minibatch_ot", minibatch_ot},
                                            {"rank_one", rank_one},
                                            {"detr", detr},
                                            {"tracking", tracking}}};
  std::vector<job> jobs;
  for (int side = chosen.is_smoke_test ? largest_side : 16; side <= largest_side; side *= 4) {
    for (const family& kind : families) jobs.push_back(generated(chosen, kind, {1, side, side}));
  }
  return jobs;
}

std::vector<job> large_jobs(const settings& chosen) {
  return {generated(chosen, {"uniform", uniform}, {64, 1024, 1024}),
          generated(chosen, {"uniform", uniform}, {1, 2048, 2048}),
          generated(chosen, {"points", points}, {1, 2048, 2048}),
          generated(chosen, {"uniform", uniform}, {1, 8192, 8192}),
          generated(chosen, {"points", points}, {1, 8192, 8192})};
}

std::vector<job> or_library_jobs(const settings& chosen) {
  const auto folder = data_folder() / "orlib";
  if (!std::filesystem::is_directory(folder)) {
    std::cerr << "Skipping the OR-Library files: set KUHN_DATA to the folder that holds orlib/\n";
    return {};
  }
  std::vector<job> jobs;
  int side = 0;
  for (const double optimum : {305, 475, 626, 804, 991, 1176, 1362, 1552}) {
    side += 100;
    const std::string name = "assign" + std::to_string(side);
    const std::string path = (folder / (name + ".txt")).string();
    jobs.push_back({name, [=](rng&) { return read_or_library(path, optimum); }});
    if (chosen.is_smoke_test) break;
  }
  return jobs;
}

}  // namespace bench
