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

/// What an output has one value for.
enum class per : std::uint8_t { row, col, slot, problem };
inline constexpr std::array per_names{"row", "col", "slot", "problem"};

struct output_kind {
  const char* name;
  per unit;
  dtype type;
  dtype type_for_integers = type;  ///< When the costs are integers.
};

/// The one statement of the outputs, in the order of `kuhn::outputs`. Python reads it as
/// `_host.OUTPUT_SCHEMA`. Pickles and exported programs depend on the order.
inline constexpr std::array output_schema{
    output_kind{"col_of_row", per::row, dtype::int64},
    output_kind{"row_of_col", per::col, dtype::int64},
    output_kind{"pair_problem", per::slot, dtype::int64},
    output_kind{"pair_row", per::slot, dtype::int64},
    output_kind{"pair_col", per::slot, dtype::int64},
    output_kind{"pair_valid", per::slot, dtype::boolean},
    output_kind{"pair_count", per::problem, dtype::int64},
    output_kind{"total", per::problem, dtype::float64, dtype::int64},
    output_kind{"row_duals", per::row, dtype::float64},
    output_kind{"col_duals", per::col, dtype::float64},
    output_kind{"status", per::problem, dtype::int32},
};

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
      : batch_(std::move(batch)) {
    // A broadcast array can be far larger than any memory.
    if (shape.count * detail::greater(shape.rows, shape.cols) >= std::int64_t{1} << 50) {
      throw std::bad_alloc();
    }
    constexpr std::size_t alignment = 16;  // What PyTorch's compiler assumes.
    // In the order of `per`.
    const std::array<std::optional<std::int64_t>, per_names.size()> lasts{shape.rows, shape.cols,
                                                                          slots, std::nullopt};
    for (std::size_t index = 0; index < fields_.size(); ++index) {
      const output_kind& kind = output_schema[index];
      output_field& field = fields_[index];
      field = {has_integer_costs ? kind.type_for_integers : kind.type, kind.unit != per::slot,
               lasts[static_cast<std::size_t>(kind.unit)], bytes_};
      const std::size_t width = width_of(field.type);
      const std::size_t length = (field.is_batched ? shape.count : 1) * field.last.value_or(1);
      bytes_ += (length * width + alignment - 1) / alignment * alignment;
    }
  }

  nb::tuple batch_;
  std::array<output_field, output_schema.size()> fields_;
  std::size_t bytes_ = 0;
};

}  // namespace kuhn::python
