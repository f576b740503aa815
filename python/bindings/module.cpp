#include "bindings.hpp"
#include "feelbench/api/feelbench.hpp"
#include "feelbench/api/services.hpp"
#include "feelbench/game/progress.hpp"

namespace feelbench::python {

namespace {

void translate_error(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const Error& error) {
    py::set_error(py::module_::import("feelbench.errors").attr("Error"), to_str(error.what()));
  }
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  module.doc() = "The native half of feelbench. Private: use the package.";
  module.attr("__version__") = version();
  py::register_local_exception_translator(translate_error);
  install_services();
  check_while_waiting(check_signals);
  bind_scenario(module);
  bind_overrides(module);
  bind_simulation(module);
  bind_batch(module);
  bind_sweep(module);
  bind_export(module);
  bind_files(module);
  bind_game(module);
  bind_machine(module);
  bind_paths(module);
  bind_audit(module);
  bind_projection(module);
  bind_profile(module);
  bind_reach(module);
  bind_functions(module);
  bind_learning(module);
}

}  // namespace feelbench::python
