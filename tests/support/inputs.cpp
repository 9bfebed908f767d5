#include "support/inputs.hpp"

#include <algorithm>
#include <stdexcept>

#include "support/backend.hpp"

namespace kuhn::test {
namespace {

struct placement {
  std::array<std::int64_t, 3> strides{};
  std::int64_t origin = 0;
  std::int64_t length = 1;
};

placement place(const axes& order, std::array<std::int64_t, 3> sizes) {
  placement placed;
  for (int depth = 0; depth < 3; ++depth) {
    for (int at = 0; at < 3; ++at) {
      if (order[at].depth != depth || order[at].is_broadcast) continue;
      const std::int64_t stride = placed.length + order[at].gap;
      const std::int64_t span = stride * std::max<std::int64_t>(sizes[at] - 1, 0);
      placed.strides[at] = order[at].is_reversed ? -stride : stride;
      placed.origin += order[at].is_reversed ? span : 0;
      placed.length += span;
    }
  }
  return placed;
}

number poison(const job& call) {
  if (!is_integer(call.type)) return nan;
  return call.options.maximize ? facts(call.type).highest : facts(call.type).lowest;
}

template <class Count>
counts counts_at(const void* address, bool is_on_device) {
  const auto* const pointer = static_cast<const Count*>(address);
  return is_on_device ? counts(on_device(pointer)) : counts(pointer);
}

}  // namespace

inputs::inputs(const job& call) {
  const auto count = static_cast<std::int64_t>(call.problems.size());
  std::vector<std::int64_t> own_rows;
  std::vector<std::int64_t> own_cols;
  std::vector<block> blocks;
  std::int64_t rows = call.spare_rows;
  std::int64_t cols = call.spare_cols;
  std::int64_t joined_cols = 0;
  for (std::int64_t index = 0; index < count; ++index) {
    const problem& one = call.problems[index];
    if (call.layout == layout::single || call.layout == layout::separate) {
      add_array(call, {1, one.costs.rows, one.costs.cols}, {{&one.costs, 0, 0}});
      continue;
    }
    own_rows.push_back(one.bad_rows.value_or(one.costs.rows));
    own_cols.push_back(one.bad_cols.value_or(one.costs.cols));
    rows = std::max<std::int64_t>(rows, one.costs.rows + call.spare_rows);
    cols = std::max<std::int64_t>(cols, one.costs.cols + call.spare_cols);
    blocks.push_back({&one.costs, call.layout == layout::column_blocks ? 0 : index, joined_cols});
    if (is_joined(call.layout)) joined_cols += one.costs.cols;
  }
  if (call.layout == layout::single || call.layout == layout::separate) return;

  row_counts = add_counts(call, own_rows, rows, call.row_counts_on_device);
  col_counts =
      add_counts(call, own_cols, is_joined(call.layout) ? -1 : cols, call.col_counts_on_device);
  if (is_joined(call.layout)) {
    if (call.spare_cols > 0) max_cols = cols;
    add_array(call, {call.layout == layout::column_blocks ? 1 : count, rows, joined_cols}, blocks);
  } else if (call.layout == layout::distances) {
    const std::int64_t dimensions = count == 0 ? 1 : call.problems[0].row_points.cols;
    for (block& one : blocks) one.values = &call.problems[one.problem].row_points;
    add_array(call, {count, rows, dimensions}, blocks);
    for (block& one : blocks) one.values = &call.problems[one.problem].col_points;
    add_array(call, {count, cols, dimensions}, blocks);
  } else {
    add_array(call, {count, rows, cols}, blocks);
  }
}

void inputs::add_array(const job& call, std::array<std::int64_t, 3> sizes,
                       const std::vector<block>& blocks) {
  const placement placed = place(call.axes, sizes);
  const auto [problem_stride, row_stride, col_stride] = placed.strides;
  const std::int64_t width = facts(call.type).bytes;
  bytes image(placed.length * width);
  encode(call.type, poison(call), image.data());
  for (std::size_t at = width; at < image.size(); ++at) image[at] = image[at - width];
  for (const block& one : blocks) {
    for (int row = 0; row < one.values->rows; ++row) {
      for (int col = 0; col < one.values->cols; ++col) {
        const std::int64_t at = placed.origin + one.problem * problem_stride + row * row_stride +
                                (one.first_col + col) * col_stride;
        encode(call.type, (*one.values)(row, col), &image[at * width]);
      }
    }
  }
  const guarded_buffer buffer(image, call.misalignment * width);
  arrays.push_back({buffer.data() + placed.origin * width, sizes[0], sizes[1], sizes[2],
                    strides(problem_stride, row_stride, col_stride)});
  stored_.emplace_back(std::move(image), buffer);
}

std::optional<counts> inputs::add_counts(const job& call, const std::vector<std::int64_t>& sizes,
                                         std::int64_t padded, bool on_device) {
  const bool is_on_device = on_device && backend::is_device();
  const bool is_uniform = padded >= 0 && std::all_of(sizes.begin(), sizes.end(),
                                                     [&](auto size) { return size == padded; });
  if (is_uniform && !is_on_device) return std::nullopt;

  const cost_type type = call.has_wide_counts ? cost_type::i64 : cost_type::i32;
  const std::size_t width = facts(type).bytes;
  bytes image(sizes.size() * width);
  for (std::size_t at = 0; at < sizes.size(); ++at) encode(type, sizes[at], &image[at * width]);
  const void* const address = is_on_device
                                  ? stored_.emplace_back(image, guarded_buffer(image)).second.data()
                                  : host_counts_.emplace_back(image).data();
  return call.has_wide_counts ? counts_at<std::int64_t>(address, is_on_device)
                              : counts_at<std::int32_t>(address, is_on_device);
}

void inputs::require_unchanged() const {
  for (const auto& [image, buffer] : stored_) {
    if (buffer.read() != image) throw std::runtime_error("the call changed its input");
  }
}

}  // namespace kuhn::test
