#include "feelbench/export/export.hpp"

#include "bindings.hpp"
#include "feelbench/export/typed_actor.hpp"

namespace feelbench::python {

void bind_export(py::module_& module) {
  module.def("export",
             [](const Spec& spec, const std::string& out, const std::string& format, double scale,
                const std::string& y, const std::vector<std::string>& negate,
                const std::string& actor, const std::string& name, bool force) {
               const Exported exported =
                   export_parameters(spec, out, {format, scale, y, negate, actor, name, force});
               return py::make_tuple(to_str(exported.text), exported.warnings);
             });
  module.def("typed_actor", [](const Spec& spec, const std::string& actor) {
    return describe_typed_actor(spec, actor).dump();
  });
}

}  // namespace feelbench::python
