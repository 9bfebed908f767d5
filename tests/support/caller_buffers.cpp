#include "support/caller_buffers.hpp"

#include <cstring>

namespace kuhn::test {
namespace {

template <class Narrow, class Wide>
std::size_t element_bytes(const output_pointer<Narrow, Wide>& pointer) {
  return pointer.is_wide ? sizeof(Wide) : sizeof(Narrow);
}

template <class Stored, class T>
void decode(const bytes& image, std::vector<T>& values) {
  for (std::size_t at = 0; at < image.size(); at += sizeof(Stored)) {
    Stored value;
    std::memcpy(&value, &image[at], sizeof value);
    values.push_back(value);
  }
}

template <class Narrow, class Wide, class T>
void decode(const bytes& image, const output_pointer<Narrow, Wide>& pointer,
            std::vector<T>& values) {
  pointer.is_wide ? decode<Wide>(image, values) : decode<Narrow>(image, values);
}

}  // namespace

caller_buffers::caller_buffers(const job& call, const detail::batch_shape& shape,
                               std::int64_t slots, std::size_t workspace_bytes)
    : shape_(shape), workspace_(workspace_bytes - call.missing_workspace_bytes, call.misalignment) {
  for (index_pointer* indices : {&outputs_.col_of_row, &outputs_.row_of_col, &outputs_.pair_problem,
                                 &outputs_.pair_row, &outputs_.pair_col, &outputs_.pair_count}) {
    indices->is_wide = call.has_wide_indices;
  }
  outputs_.total.is_wide = is_integer(call.type);

  int bit = 0;
  const auto allocate = [&](std::size_t length, auto& pointer) {
    if ((call.wanted_outputs >> bit++ & 1) == 0) return;
    pointer.data = buffers_.emplace_back(length * element_bytes(pointer)).data();
  };
  detail::for_each_output(shape, slots, allocate, outputs_);
}

result caller_buffers::read() const {
  workspace_.read();
  result found;
  found.rows = shape_.rows;
  found.cols = shape_.cols;
  auto buffer = buffers_.begin();
  for_each_member(
      [&](const auto& pointer, auto& values) {
        if (pointer) decode((buffer++)->read(), pointer, values);
      },
      outputs_, found);
  return found;
}

}  // namespace kuhn::test
