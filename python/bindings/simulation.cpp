#include "feelbench/api/feelbench.hpp"
#include "feelbench/draw/drawing.hpp"
#include "feelbench/kernel/model.hpp"
#include "recorder.hpp"

// Every call lets go of the GIL before it waits for the simulation's lock, since the thread that
// holds that lock takes the GIL to look for Ctrl-C.

namespace feelbench::python {
namespace {

void step_frames(Simulation& simulation, std::int64_t frames) {
  if (frames == 1) return simulation.advance(1);
  Interrupter interrupter;
  simulation.advance(frames, [&](const State& row) { interrupter.observe(row); });
}

py::dict record_frames(Simulation& simulation, const Setup& setup, std::int64_t frames,
                       const Patterns& channels) {
  std::optional<Recorder> recorder;
  {
    const py::gil_scoped_release release;
    Interrupter interrupter;
    simulation.advance(frames, [&](const State& row) {
      if (!recorder) recorder.emplace(setup.model->layout, choose_trace({}, channels, 1), frames);
      recorder->observe(row);
      interrupter.observe(row);
    });
  }
  return recorder ? recorder->release() : py::dict();
}

py::str draw_frames(Simulation& simulation, const Setup& setup, std::int64_t frames, bool level) {
  Drawing drawing(*setup.model, {.level = level, .rounded = true});
  {
    const py::gil_scoped_release release;
    Interrupter interrupter;
    simulation.advance(frames, [&](const State& row) {
      drawing.add_frame(row);
      interrupter.observe(row);
    });
  }
  return to_str(drawing.json());
}

template <Simulation::Value (Simulation::*kRead)(std::string_view) const>
py::object read_value(const Simulation& simulation, const std::string& text_or_name) {
  const Simulation::Value value = [&] {
    const py::gil_scoped_release release;
    return (simulation.*kRead)(text_or_name);
  }();
  if (const auto* text = std::get_if<std::string>(&value)) return to_str(*text);
  if (const auto* parts = std::get_if<std::vector<double>>(&value))
    return py::tuple(py::cast(*parts));
  return py::float_(std::get<double>(value));
}

void set_input_parts(Simulation& simulation, const std::string& actor, const std::string& name,
                     const std::vector<double>& parts) {
  const int size = simulation.input_size(actor, name);
  if (std::ssize(parts) != size)
    fail({}, "the input '{}' is {}", name, size == 2 ? "a 2-vector" : "a single number");
  simulation.set_input(actor, name, parts[0], size == 2 ? parts[1] : 0);
}

std::vector<std::tuple<std::string, bool, std::string>> list_expectations(
    const Simulation& simulation) {
  std::vector<std::tuple<std::string, bool, std::string>> rows;
  for (const auto& [text, passed, detail] : simulation.expect())
    rows.emplace_back(text, passed, detail);
  return rows;
}

}  // namespace

void bind_simulation(py::module_& module) {
  const py::call_guard<py::gil_scoped_release> no_gil;
  py::class_<Simulation>(module, "Simulation")
      .def(py::init([](const Spec& spec, const py::dict& values) {
        const std::vector<Override> overrides = to_overrides(values);
        const py::gil_scoped_release release;
        return std::make_unique<Simulation>(spec, overrides);
      }))
      .def(
          "reset", [](Simulation& simulation) { simulation.reset(); }, no_gil)
      .def("seed", &Simulation::seed, no_gil)
      .def(
          "copy", [](const Simulation& simulation) { return simulation; }, no_gil)
      .def(
          "restore", [](Simulation& simulation, const Simulation& saved) { simulation = saved; },
          no_gil)
      .def("frame", &Simulation::frame, no_gil)
      .def("finished", &Simulation::finished, no_gil)
      .def("advance", step_frames, no_gil)
      .def("record", record_frames)
      .def("draw", draw_frames)
      .def("read", read_value<&Simulation::value>)
      .def("evaluate", read_value<&Simulation::evaluate>)
      .def(
          "set",
          [](Simulation& simulation, const std::string& name, const std::vector<double>& parts) {
            simulation.set(name, parts);
          },
          no_gil)
      .def("set_input", set_input_parts, no_gil)
      .def("set_parameter", &Simulation::set_parameter, no_gil)
      .def("measures", &Simulation::measures, no_gil)
      .def("expect", list_expectations, no_gil);
}

}  // namespace feelbench::python
