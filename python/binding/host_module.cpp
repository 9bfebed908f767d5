// kuhn._host: the host back end, and the types that both back ends share.
#include <cstddef>
#include <cstdint>

#include "host_back_end.hpp"
#include "host_bindings.hpp"
#include "numpy.hpp"

namespace kuhn::python {
namespace {

void describe_foreign(array* self, nb::object owner, std::uintptr_t address, std::uint8_t type,
                      const nb::tuple& shape, const nb::tuple& steps) {
  array described;
  described.owner = std::move(owner);
  described.data = reinterpret_cast<const void*>(address);
  described.type = static_cast<dtype>(type);
  described.set_shape(static_cast<int>(shape.size()),
                      [&](int axis) { return nb::cast<std::int64_t>(shape[axis]); });
  described.set_strides(static_cast<int>(steps.size()),
                        [&](int axis) { return nb::cast<std::int64_t>(steps[axis]); });
  new (self) array(std::move(described));
}

nb::object view_output(nb::pointer_and_handle<host_outputs> self, std::size_t index) {
  const output_field& field = self.p->layout[index];
  return numpy::view(self.h, self.p->address_of(field), field.type, self.p->layout.batch_of(field),
                     field.last);
}

/// An output with no dimensions is a Python number.
nb::object get_output(nb::pointer_and_handle<host_outputs> self, std::size_t index) {
  const output_field& field = self.p->layout[index];
  if (field.last || self.p->layout.batch_of(field).size() > 0) return view_output(self, index);
  const void* const value = self.p->address_of(field);
  if (field.type == dtype::float64) return nb::float_(*static_cast<const double*>(value));
  if (field.type == dtype::int32) return nb::int_(*static_cast<const std::int32_t*>(value));
  return nb::int_(*static_cast<const std::int64_t*>(value));
}

nb::tuple locate_output(const output_layout& layout, std::size_t index) {
  const output_field& field = layout[index];
  const nb::tuple shape = layout.shape_of(field);
  nb::list steps;
  std::int64_t step = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    steps.insert(0, step);
    step *= detail::greater<std::int64_t>(nb::cast<std::int64_t>(shape[axis]), 1);
  }
  return nb::make_tuple(static_cast<int>(field.type), shape, nb::tuple(steps),
                        field.offset / width_of(field.type));
}

nb::tuple describe_schema() {
  const auto name_of = [](dtype type) { return dtype_names.at(static_cast<std::size_t>(type)); };
  nb::list kinds;
  for (const output_kind& kind : output_schema) {
    kinds.append(nb::make_tuple(kind.name, per_names.at(static_cast<std::size_t>(kind.unit)),
                                name_of(kind.type), name_of(kind.type_for_integers)));
  }
  return nb::tuple(kinds);
}

void bind_host(nb::module_& module) {
  numpy::import_api();
  // PyTorch's registry can hold results until after this module has gone.
  nb::set_leak_warnings(false);

  module.attr("__version__") = KUHN_VERSION;
  nb::list names;
  for (const char* name : dtype_names) names.append(name);
  module.attr("DTYPE_NAMES") = nb::tuple(names);
  module.attr("OUTPUT_SCHEMA") = describe_schema();
  module.def("describe", [](int outcome) { return describe(static_cast<status>(outcome)); });
  module.def("require_size", &require_size);
  nb::class_<array>(module, "ForeignArray").def("__init__", &describe_foreign);
  nb::class_<host_outputs>(module, "Outputs")
      .def("__getitem__", &get_output)
      .def("array", &view_output);
  nb::class_<output_layout>(module, "OutputLayout").def("locate", &locate_output);

  bind_host_solvers(module);
  bind_drop_ins(module);
}

}  // namespace
}  // namespace kuhn::python

NB_MODULE(_host, module) { kuhn::python::bind_host(module); }
