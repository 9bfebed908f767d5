// A small set predictor and its training loop, for the host or a device.
//
// An image is a row of cells, each of which may hold an object. Every query has a linear head of
// its own, and only the matching tells it which cell to look after.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <vector>

#include <kuhn/kuhn.hpp>

namespace set_predictor {

constexpr int steps = 120;
constexpr int images = 16;
constexpr int cells = 4;
constexpr int queries = 8;
constexpr int classes = 3;
constexpr int width = classes + 4;  // What describes an object: its class, and then its box.
constexpr int inputs = cells * width + 1;
constexpr int outputs = queries * width;
constexpr float box_weight = 5;
constexpr float learning_rate = 0.3F;

struct arrays {
  float* features;       // [images, inputs]
  int* labels;           // [images, cells], padded
  float* boxes;          // [images, cells, 4], padded
  int* counts;           // [images]
  float* weights;        // [outputs, inputs]
  float* predicted;      // [images, queries, width]
  int* target_of_query;  // [images, queries]
  float* gradients;      // [images, queries, width]
  float* losses;         // [steps, images, queries]
};

KUHN_HOST_DEVICE inline float random_share(std::uint32_t seed) {
  for (int round = 0; round < 3; ++round) seed = (seed ^ seed >> 15) * 0x9e3779b9U + 1;
  return static_cast<float>(seed >> 8) * 0x1p-24F;
}

KUHN_HOST_DEVICE inline float sigmoid(float value) { return 1 / (1 + std::exp(-value)); }

struct draw_image {
  arrays data;
  int step;

  KUHN_HOST_DEVICE void operator()(int image) const {
    std::uint32_t seed = (step * images + image) * inputs;
    int count = 0;
    for (int cell = 0; cell < cells; ++cell) {
      const bool has_object = random_share(++seed) < 0.6F;
      const auto label = static_cast<int>(random_share(++seed) * classes);
      const int target = image * cells + count;
      for (int at = 0; at < width; ++at) {
        const float value = at < classes ? at == label : random_share(++seed) - 0.5F;
        data.features[image * inputs + cell * width + at] = has_object ? value : 0;
        const float usual = at == classes ? (cell + 0.5F) / cells : 0.25F;
        if (at >= classes) data.boxes[target * 4 + at - classes] = usual + 0.1F * value;
      }
      data.labels[target] = label;
      count += has_object ? 1 : 0;
    }
    data.features[image * inputs + inputs - 1] = 1;
    data.counts[image] = count;
  }
};

struct initialise {
  arrays data;

  KUHN_HOST_DEVICE void operator()(int at) const {
    data.weights[at] = (random_share(~at) - 0.5F) * (at % inputs == inputs - 1 ? 2 : 0.1F);
  }
};

struct forward {
  arrays data;

  KUHN_HOST_DEVICE void operator()(int at) const {
    float sum = 0;
    for (int input = 0; input < inputs; ++input) {
      sum += data.weights[at % outputs * inputs + input] *
             data.features[at / outputs * inputs + input];
    }
    data.predicted[at] = at % width < classes ? sum : sigmoid(sum);
  }
};

/// Binary cross-entropy for every query, and L1 for the matched ones.
struct loss_and_gradient {
  arrays data;
  int step;

  KUHN_HOST_DEVICE void operator()(int query) const {
    const bool is_matched = data.target_of_query[query] >= 0;
    const int target = query / queries * cells + data.target_of_query[query];
    float loss = 0;
    for (int at = 0; at < width; ++at) {
      const float value = data.predicted[query * width + at];
      float slope = 0;
      if (at < classes) {
        const bool is_true = is_matched && data.labels[target] == at;
        loss -= std::log(sigmoid(is_true ? value : -value));
        slope = sigmoid(value) - (is_true ? 1 : 0);
      } else if (is_matched) {
        const float miss = value - data.boxes[target * 4 + at - classes];
        loss += box_weight * std::fabs(miss);
        slope = std::copysign(box_weight, miss) * value * (1 - value);
      }
      data.gradients[query * width + at] = slope;
    }
    data.losses[step * images * queries + query] = loss;
  }
};

struct backward_and_update {
  arrays data;

  KUHN_HOST_DEVICE void operator()(int at) const {
    float slope = 0;
    for (int image = 0; image < images; ++image) {
      slope += data.gradients[image * outputs + at / inputs] *
               data.features[image * inputs + at % inputs];
    }
    data.weights[at] -= learning_rate * slope / images;
  }
};

/// `place` does its work, in order, where a `Vector` lies. Returns every loss.
template <template <class> class Vector, class Place>
std::vector<float> train(const Place& place) {
  Vector<float> features(images * inputs), boxes(images * cells * 4), weights(outputs * inputs);
  Vector<float> predicted(images * outputs), gradients(images * outputs);
  Vector<float> losses(steps * images * queries);
  Vector<int> labels(images * cells), counts(images), target_of_query(images * queries);
  const auto raw = [](auto& values) { return Place::raw(values.data()); };
  const arrays data{raw(features),  raw(labels),          raw(boxes),     raw(counts), raw(weights),
                    raw(predicted), raw(target_of_query), raw(gradients), raw(losses)};

  const kuhn::strides packed(outputs, width, 1);
  const kuhn::predictions model(
      kuhn::batch_view(predicted.data(), images, queries, classes, packed),
      kuhn::batch_view(predicted.data() + classes, images, queries, 4, packed));
  const kuhn::targets truth(labels.data(), kuhn::batch_view(boxes.data(), images, cells, 4),
                            counts.data());
  const auto view = kuhn::detection_view(model, truth, {kuhn::class_term::focal});
  kuhn::outputs out;
  out.col_of_row = target_of_query.data();
  Vector<char> scratch(workspace_bytes(view));

  place.for_each(outputs * inputs, initialise{data});
  for (int step = 0; step < steps; ++step) {
    place.for_each(images, draw_image{data, step});
    place.for_each(images * outputs, forward{data});
    place.assign(view, out, kuhn::workspace(scratch.data(), scratch.size()));
    place.for_each(images * queries, loss_and_gradient{data, step});
    place.for_each(outputs * inputs, backward_and_update{data});
  }
  return place.to_host(losses);
}

/// Prints the loss of an image, early and late, and returns an exit status.
inline int report(const std::vector<float>& losses) {
  constexpr int span = 5;
  const auto mean_from = [&](int step) {
    const auto first = losses.begin() + std::int64_t{step} * images * queries;
    return std::accumulate(first, first + std::int64_t{span} * images * queries, 0.0) /
           (span * images);
  };
  const double early = mean_from(0);
  const double late = mean_from(steps - span);
  std::printf("The loss went from %.2f to %.2f in %d steps\n", early, late, steps);
  return late < early / 3 ? 0 : 1;
}

}  // namespace set_predictor
