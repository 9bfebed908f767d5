#include "detection_source.hpp"

namespace kuhn::python {
namespace {

const array& as_array(nb::handle value) { return nb::cast<const array&>(value); }

template <class Visitor>
auto visit_floats(const array& values, const Visitor& visitor) {
  if (values.type == dtype::float16) return visitor(half{});
  if (values.type == dtype::bfloat16) return visitor(bfloat16{});
  detail::require(values.type == dtype::float32, "logits and boxes must be floats");
  return visitor(float{});
}

/// Calls `visitor` with the views of the logits and the boxes at `index`.
template <class Visitor>
auto visit_layers(const nb::list& logits, const nb::list& boxes, std::size_t index,
                  const Visitor& visitor) {
  const array& scores = as_array(logits[index]);
  const array& places = as_array(boxes[index]);
  return visit_floats(scores, [&](auto logit) {
    return visit_floats(places, [&](auto coordinate) {
      return visitor(scores.as_batch<decltype(logit)>(), places.as_batch<decltype(coordinate)>());
    });
  });
}

/// The sizes of `[layers, images]`, or of `[images]`.
nb::tuple batch_of(const nb::list& logits) { return as_array(logits[0]).batch; }

count_argument read_counts(nb::handle counts, const nb::tuple& batch) {
  const auto count = nb::cast<std::int64_t>(batch[batch.size() - 1]);
  return {"counts", counts, nb::make_tuple(count), count, detail::max_long_side};
}

predictions<device_memory> read_predictions(const nb::list& logits, const nb::list& boxes) {
  const nb::tuple batch = batch_of(logits);
  const std::int64_t stacked = batch.size() == 2 ? nb::cast<std::int64_t>(batch[0]) : 1;
  auto all = visit_layers(logits, boxes, 0, [&](const auto& scores, const auto& places) {
    return predictions(scores, places, stacked);
  });
  for (std::size_t index = 1; index < logits.size(); ++index) {
    visit_layers(logits, boxes, index,
                 [&](const auto& scores, const auto& places) { all.append(scores, places); });
  }
  return all;
}

targets<device_memory> read_targets(const nb::tuple& wanted, counts per_image) {
  const array& boxes = as_array(wanted[1]);
  detail::require(as_array(wanted[0]).type == dtype::int64, "labels must be int64");
  const auto labels = on_device(static_cast<const std::int64_t*>(as_array(wanted[0]).data));
  return visit_floats(boxes, [&](auto coordinate) {
    using T = decltype(coordinate);
    return boxes.rank == 2 ? targets(labels, boxes.as_matrix<T>(), per_image)
                           : targets(labels, boxes.as_batch<T>(), per_image);
  });
}

detection_cost read_cost(const nb::tuple& values) {
  const auto real = [&](const char* name, int at) {
    return static_cast<float>(read_real(name, values[at]));
  };
  const auto whole = [&](const char* name, int at) {
    return static_cast<std::int32_t>(read_integer(name, values[at], 1, UINT16_MAX));
  };
  return {read_flag("focal", values[0]) ? class_term::focal : class_term::softmax,
          real("cost_class", 1),
          real("cost_bbox", 2),
          real("cost_giou", 3),
          real("focal_alpha", 4),
          real("focal_gamma", 5),
          whole("groups", 6),
          whole("repeats", 7)};
}

}  // namespace

detection_source::detection_source(const nb::list& logits, const nb::list& boxes,
                                   const nb::tuple& wanted, const nb::tuple& cost)
    : counts_(read_counts(wanted[2], batch_of(logits))),
      view_(detection_view(read_predictions(logits, boxes), read_targets(wanted, counts_.get()),
                           read_cost(cost))) {}

outputs detection_source::place_outputs(nb::handle addresses) {
  detail::detection_costs costs = view_.costs();
  outputs out;
  costs.out.pair_layer = read_address<std::int64_t>(addresses[0]);
  costs.out.pair_image = read_address<std::int64_t>(addresses[1]);
  out.pair_row = read_address<std::int64_t>(addresses[2]);
  out.pair_col = read_address<std::int64_t>(addresses[3]);
  out.pair_valid = read_address<bool>(addresses[4]);
  out.status = read_address<status>(addresses[5]);
  costs.out.has_bad_query = read_address<bool>(addresses[6]);
  view_ = {costs, view_.shape()};
  return out;
}

}  // namespace kuhn::python
