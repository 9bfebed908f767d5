// A detection call as plain data, and how it is laid out for either back end.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include <kuhn/detection_view.hpp>
#include <kuhn/solution.hpp>
#include <kuhn/views.hpp>

#include "support/backend.hpp"

namespace kuhn::test {

struct scene {
  int layers, queries, classes;
  std::vector<std::int64_t> counts;
  std::vector<float> logits{};  ///< [layers, images, queries, classes]
  std::vector<float> boxes{};
  std::vector<std::int64_t> labels{};  ///< Joined, unless `padded_to` is set.
  std::vector<float> target_boxes{};
  detection_cost cost{};
  options given{};
  int padded_to = 0;
  bool has_separate_layers = false;
  /// The logits are read as bfloat16, in place, from the upper half of each float.
  bool has_narrow_logits = false;

  int images() const { return static_cast<int>(counts.size()); }
};

struct matches : batch_solution<> {
  std::vector<std::int32_t> pair_layer;
  std::vector<std::int32_t> pair_image;
  std::vector<std::uint8_t> has_bad_query;
};

namespace backend {
/// On a device, the counts of padded targets lie there too.
matches match(const scene& call);
}  // namespace backend

/// `place(values)` gives a pointer to them in the back end's memory.
template <class Place>
auto view_of(const scene& call, const Place& place, const detection_outputs& out = {}) {
  const auto logits = place(call.logits);
  const auto boxes = place(call.boxes);
  using memory = detail::memory_t<std::decay_t<decltype(logits)>>;
  const auto at = [](const auto* address) {
    if constexpr (std::is_same_v<memory, device_memory>) {
      return on_device(address);
    } else {
      return address;
    }
  };
  const std::int64_t layers = call.has_separate_layers ? 1 : call.layers;
  const std::int64_t count = layers * call.images();
  const auto predict = [&](auto element) {
    constexpr std::int64_t step = sizeof element == 2 ? 2 : 1;
    const auto logits_of = [&](std::int64_t layer) {
      const float* start = detail::address_of(logits) + layer * count * call.queries * call.classes;
      const std::int64_t row = step * call.classes;
      return batch_view(at(reinterpret_cast<const decltype(element)*>(start) + step - 1), count,
                        call.queries, call.classes, {row * call.queries, row, step});
    };
    const auto boxes_of = [&](std::int64_t layer) {
      return batch_view(at(detail::address_of(boxes) + layer * count * call.queries * 4), count,
                        call.queries, 4);
    };
    predictions all(logits_of(0), boxes_of(0), layers);
    for (std::int64_t layer = layers; layer < call.layers; ++layer) {
      all.append(logits_of(layer), boxes_of(layer));
    }
    return all;
  };
  const auto labels = place(call.labels);
  const auto wanted = place(call.target_boxes);
  return detection_view(
      call.has_narrow_logits ? predict(bfloat16{}) : predict(float{}),
      call.padded_to > 0 ? targets(labels, batch_view(wanted, call.images(), call.padded_to, 4),
                                   place(call.counts))
                         : targets(labels, matrix_view(wanted, call.labels.size(), 4), call.counts),
      call.cost, out);
}

inline auto host_view_of(const scene& call, const detection_outputs& out = {}) {
  return view_of(call, [](const auto& values) { return values.data(); }, out);
}

/// Lays `call` out in the back end's memory, marks pointers with `locate`, and calls `solve(view)`.
template <class Locate, class Solve>
matches match_with(const scene& call, const Locate& locate, const Solve& solve) {
  std::vector<std::shared_ptr<std::byte>> held;
  const auto place = [&](const auto& values) {
    using T = std::decay_t<decltype(values[0])>;
    held.push_back(backend::allocate(std::max<std::size_t>(values.size(), 1) * sizeof(T)));
    if (!values.empty()) backend::copy(held.back().get(), values.data(), values.size() * sizeof(T));
    return locate(reinterpret_cast<T*>(held.back().get()));
  };
  const auto fetch = [](auto& values, const void* from) {
    if (!values.empty()) backend::copy(values.data(), from, values.size() * sizeof(values[0]));
  };
  matches found;
  const auto sizes = view_of(call, place);
  found.pair_layer.assign(sizes.slots(), -1);
  found.pair_image.assign(sizes.slots(), -1);
  found.has_bad_query.assign(sizes.count(), 2);
  const detection_outputs out{place(found.pair_layer), place(found.pair_image),
                              place(found.has_bad_query)};
  static_cast<batch_solution<>&>(found) = solve(view_of(call, place, out));
  fetch(found.pair_layer, out.pair_layer.data);
  fetch(found.pair_image, out.pair_image.data);
  fetch(found.has_bad_query, out.has_bad_query.data);
  return found;
}

}  // namespace kuhn::test
