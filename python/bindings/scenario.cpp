#include "feelbench/draw/drawing.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/kernel/scene.hpp"
#include "feelbench/trace/trace_hash.hpp"
#include "recorder.hpp"

namespace feelbench::python {
namespace {

using FileTexts = std::map<std::string, std::string>;

Spec load_spec(const std::string& path, FileTexts texts) {
  const py::gil_scoped_release release;
  return Spec::load(path, std::make_shared<FileStore>(std::move(texts)));
}

Spec spec_from_document(py::handle document, const std::string& name, FileTexts texts) {
  Json json = to_json(document, Place::in(name));
  const py::gil_scoped_release release;
  return Spec::from_json(std::move(json), name, std::make_shared<FileStore>(std::move(texts)));
}

/// As bytes, since a level or a recording may be in another encoding than UTF-8.
py::dict file_texts(const Spec& spec) {
  py::dict texts;
  for (const auto& [path, text] : spec.files()->texts()) texts[to_str(path)] = py::bytes(text);
  return texts;
}

Setup bind_spec(const Spec& spec, const py::dict& values) {
  const std::vector<Override> overrides = to_overrides(values);
  const py::gil_scoped_release release;
  return spec.bind(overrides);
}

Spec spec_with_values(const Spec& spec, const py::dict& values) {
  const std::vector<Override> overrides = to_overrides(values);
  const py::gil_scoped_release release;
  return spec.with(overrides);
}

RunResult run_released(const Setup& setup, Observer* observer) {
  const py::gil_scoped_release release;
  Interrupter interrupter;
  std::vector<Observer*> observers{&interrupter};
  if (observer != nullptr) observers.push_back(observer);
  return run(setup, observers);
}

/// Keeps the trace and its hash as well, unless the trace is large.
py::tuple measure_run(const Setup& setup, bool keep_trace) {
  constexpr std::int64_t kMostValuesKept = 1 << 20;
  const Model& model = *setup.model;
  std::optional<Recorder> recorder;
  TraceHash hash(model.layout);
  if (keep_trace && (model.clock.frames() / model.trace.every + 1) *
                            std::ssize(trace_columns(model.layout, model.trace)) <=
                        kMostValuesKept)
    recorder.emplace(model.layout, model.trace, model.clock.frames());
  RowCallback keep([&](const State& state) {
    recorder->observe(state);
    hash.add_row(state);
  });
  const RunResult result = run_released(setup, recorder ? &keep : nullptr);
  py::list measures;
  for (const MeasureResult& measure : result.measures) {
    const auto value = std::isnan(measure.value) ? std::nullopt : std::optional(measure.value);
    measures.append(py::make_tuple(measure.name, value, measure.unit));
  }
  py::list expect;
  for (const ExpectResult& check : result.expect) {
    expect.append(py::make_tuple(check.text, check.passed, check.detail));
  }
  const py::object kept =
      recorder ? py::object(py::make_tuple(recorder->release(), hash.text())) : py::none();
  return py::make_tuple(result.frames, measures, expect, kept);
}

py::dict record_run(const Setup& setup, const Patterns& channels,
                    std::optional<std::int64_t> every) {
  const Model& model = *setup.model;
  Recorder recorder(model.layout, choose_trace(model.trace, channels, every), model.clock.frames());
  run_released(setup, &recorder);
  return recorder.release();
}

py::str draw_run(const Setup& setup, std::int64_t every, bool rounded) {
  Drawing drawing(*setup.model, {.every = std::max<std::int64_t>(every, 1), .rounded = rounded});
  RowCallback add_frame([&](const State& state) { drawing.add_frame(state); });
  run_released(setup, &add_frame);
  return to_str(drawing.json());
}

std::string hash_run(const Setup& setup) {
  TraceHash hash(setup.model->layout);
  RowCallback add_row([&](const State& state) { hash.add_row(state); });
  run_released(setup, &add_row);
  return hash.text();
}

py::list list_parameters(const Setup& setup) {
  py::list parameters;
  for (const Parameter& parameter : setup.model->parameters) {
    const Place& place = parameter.place;
    parameters.append(py::make_tuple(
        parameter.name, setup.start[parameter.slot], parameter.min, parameter.max, parameter.unit,
        parameter.description, to_str(place.file ? *place.file : ""), place.line, place.column,
        parameter.in_settings, parameter.whole, parameter.tunable));
  }
  return parameters;
}

std::vector<std::string> list_columns(const Setup& setup) {
  return column_names(all_columns(setup.model->layout));
}

}  // namespace

void bind_scenario(py::module_& module) {
  py::class_<Setup>(module, "Setup")
      .def("run", measure_run)
      .def("record", record_run)
      .def("draw", draw_run)
      .def("geoms_in_a_frame",
           [](const Setup& setup) { return draw_frame(*setup.model, setup.start).geoms.size(); })
      .def("hash", hash_run)
      .def("seed", [](const Setup& setup) { return setup.start.seed; })
      .def("parameters", list_parameters)
      .def("columns", list_columns)
      .def("warnings", [](const Setup& setup) { return setup.model->warnings; })
      .def("scene", [](const Setup& setup) { return to_python(describe_scene(*setup.model)); });

  py::class_<Spec>(module, "Spec")
      .def_static("load", load_spec)
      .def_static("from_document", spec_from_document)
      .def("bind", bind_spec)
      .def("with_values", spec_with_values)
      .def("document", [](const Spec& spec) { return to_python(spec.document()); })
      .def("files", file_texts);

  module.def("plain", [](py::handle value, const std::string& name) {
    return to_python(to_json(value, Place::in(name)));
  });
  module.def("suggest", suggest);
}

}  // namespace feelbench::python
