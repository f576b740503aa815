#include "feelbench/audit/audit.hpp"

#include "bindings.hpp"
#include "feelbench/audit/timing.hpp"

namespace feelbench::python {
namespace {

py::object released(FunctionRef<Json(Observer*)> work) {
  Json result;
  {
    const py::gil_scoped_release release;
    Interrupter interrupter;
    result = work(&interrupter);
  }
  return to_python(result);
}

}  // namespace

void bind_audit(py::module_& module) {
  module.def("audit", [](const Spec& spec) {
    return released([&](Observer* onlooker) { return audit(spec, onlooker).to_json(); });
  });
  module.def("timing_windows", [](const Spec& spec, py::handle window) {
    const Json asked = to_json(window, Place::in(spec.name()));
    return released([&](Observer* onlooker) { return timing_windows(spec, asked, {onlooker}); });
  });
}

}  // namespace feelbench::python
