#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <chrono>
#include <string>
#include <vector>

#include "feelbench/scenario/spec.hpp"

namespace feelbench::python {

namespace py = pybind11;

/// Takes dicts, sequences, texts, paths and numbers, NumPy's included. A function becomes a
/// smoothing model. Every value is given
/// `place`.
Json to_json(py::handle value, const Place& place);
/// Whole numbers become `int`.
py::object to_python(const Json& value);
/// Bytes that are not UTF-8 are replaced.
py::str to_str(std::string_view text);
std::vector<Override> to_overrides(const py::dict& values);

/// Throws Python's `KeyboardInterrupt` if Ctrl-C has been pressed. Call it without the GIL.
void check_signals();

/// Lets Ctrl-C stop a run that has released the GIL.
class Interrupter : public Observer {
 public:
  static constexpr std::chrono::milliseconds kInterval{50};

  void observe(const State& state) override;
  [[nodiscard]] bool sees_every_pass() const override { return true; }

 private:
  std::uint32_t rows_ = 0;
  std::chrono::steady_clock::time_point checked_ = std::chrono::steady_clock::now();
};

// Each is defined in the file of its name, and typed in feelbench/_core.pyi.
void bind_scenario(py::module_& module);
void bind_overrides(py::module_& module);
void bind_simulation(py::module_& module);
void bind_batch(py::module_& module);
void bind_sweep(py::module_& module);
void bind_export(py::module_& module);
void bind_files(py::module_& module);
void bind_game(py::module_& module);
void bind_machine(py::module_& module);
void bind_paths(py::module_& module);
void bind_audit(py::module_& module);
void bind_projection(py::module_& module);
void bind_profile(py::module_& module);
void bind_reach(py::module_& module);
void bind_functions(py::module_& module);
void bind_learning(py::module_& module);

}  // namespace feelbench::python
