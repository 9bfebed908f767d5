// The shapes and types of a call's outputs, and their places in one allocation.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include <kuhn/outputs.hpp>
#include <kuhn/solution.hpp>
#include "array.hpp"

namespace kuhn::python {

inline constexpr std::size_t output_count = 11;

struct output_field {
  dtype type;
  bool is_batched;                   ///< Its shape starts with the batch dimensions.
  std::optional<std::int64_t> last;  ///< The dimension after those.
  std::size_t offset = 0;            ///< In bytes.
};

class output_layout {
 public:
  template <class View>
  output_layout(const View& view, nb::tuple batch)
      : output_layout(view.shape(), view.slots(), std::is_integral_v<typename View::value_type>,
                      std::move(batch)) {}

  /// In the order of `kuhn::outputs`. Throws `std::out_of_range`, which ends an iteration.
  const output_field& operator[](std::size_t index) const { return fields_.at(index); }
  nb::tuple batch_of(const output_field& field) const {
    return field.is_batched ? batch_ : nb::tuple();
  }
  nb::tuple shape_of(const output_field& field) const {
    if (!field.last) return batch_of(field);
    return nb::steal<nb::tuple>((batch_of(field) + nb::make_tuple(*field.last)).release());
  }
  std::size_t bytes() const { return bytes_; }

  /// `address_of(field)` says where each output goes.
  template <class AddressOf>
  outputs place(const AddressOf& address_of) const {
    outputs out;
    const output_field* field = fields_.data();
    const auto point = [&](std::size_t /*length*/, auto& pointer) {
      pointer.data = address_of(*field);
      pointer.is_wide = field->type == dtype::int64;
      ++field;
    };
    detail::for_each_output({}, 0, point, out);
    return out;
  }

 private:
  output_layout(const detail::batch_shape& shape, std::int64_t slots, bool has_integer_costs,
                nb::tuple batch)
      : batch_(std::move(batch)),
        fields_{{{dtype::int64, true, shape.rows},
                 {dtype::int64, true, shape.cols},
                 {dtype::int64, false, slots},
                 {dtype::int64, false, slots},
                 {dtype::int64, false, slots},
                 {dtype::boolean, false, slots},
                 {dtype::int64, true, std::nullopt},
                 {has_integer_costs ? dtype::int64 : dtype::float64, true, std::nullopt},
                 {dtype::float64, true, shape.rows},
                 {dtype::float64, true, shape.cols},
                 {dtype::int32, true, std::nullopt}}} {
    // A broadcast array can be far larger than any memory.
    if (shape.count * detail::greater(shape.rows, shape.cols) >= std::int64_t{1} << 50) {
      throw std::bad_alloc();
    }
    constexpr std::size_t alignment = 16;  // What PyTorch's compiler assumes.
    for (output_field& field : fields_) {
      const std::size_t width = width_of(field.type);
      const std::size_t length = (field.is_batched ? shape.count : 1) * field.last.value_or(1);
      field.offset = bytes_;
      bytes_ += (length * width + alignment - 1) / alignment * alignment;
    }
  }

  nb::tuple batch_;
  std::array<output_field, output_count> fields_;
  std::size_t bytes_ = 0;
};

}  // namespace kuhn::python
