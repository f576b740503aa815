#include "feelbench/sweep/sweep.hpp"

#include <pybind11/numpy.h>

#include "bindings.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/sweep/summary.hpp"
#include "feelbench/sweep/sweep_file.hpp"

namespace feelbench::python {
namespace {

/// The table's columns, in order, from the lines of its first runs.
py::list decode_sweep(const Sweep& sweep, std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  lines.pop_back();
  const py::ssize_t count = std::ssize(lines);
  std::vector<py::list> values(sweep.plan().axes().size());
  std::vector<py::array_t<double>> measures;
  while (measures.size() < sweep.measures().size()) measures.emplace_back(count);
  py::array_t<bool> passed(count);
  py::list errors;
  for (py::ssize_t run = 0; run < count; ++run) {
    const std::optional<SweepRow> row = sweep.decode(run, lines[static_cast<std::size_t>(run)]);
    if (!row) fail({}, "row {} is not of this sweep", run);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i].append(to_python(row->values[i].value));
    for (std::size_t i = 0; i < measures.size(); ++i)
      measures[i].mutable_data()[run] = row->measures[i];
    passed.mutable_data()[run] = row->passed;
    errors.append(to_str(row->error));
  }
  py::list columns;
  for (const py::list& column : values) columns.append(column);
  for (const py::array_t<double>& column : measures) columns.append(column);
  columns.append(passed);
  columns.append(errors);
  return columns;
}

void run_sweep(const Sweep& sweep, std::int64_t first, std::int64_t end, std::int64_t threads,
               const py::function& take) {
  const py::gil_scoped_release release;
  sweep.run(first, end, threads, [&](std::string_view lines) {
    check_signals();
    const py::gil_scoped_acquire gil;
    if (!lines.empty()) take(py::bytes(lines));
  });
}

/// A traceback can keep a Python object alive, so the table's lock is given up by `close`.
struct OpenTable {
  std::unique_ptr<SweepFile> file;
};

void resume_table(const OpenTable& table, std::int64_t threads, const py::function& kept) {
  const py::gil_scoped_release release;
  table.file->resume(threads, [&](std::string_view line) {
    check_signals();
    const py::gil_scoped_acquire gil;
    if (!line.empty()) kept(py::bytes(line));
  });
}

using Samples = py::array_t<double, py::array::c_style | py::array::forcecast>;

/// `values` and `measured` have a row for each run. Gives the summary's columns, and its rows.
py::tuple summarise_runs(const std::vector<std::string>& varied, const py::list& values,
                         const std::vector<std::string>& measures, const Samples& measured,
                         double confidence, const std::string& baseline) {
  SweepSummary summary(varied, measures, {confidence, baseline});
  const double* row = measured.data();
  for (const py::handle run : values) {
    summary.add(to_json(run, {}).items(), {row, measures.size()});
    row += measures.size();
  }
  py::list rows;
  for (const std::vector<Json>& cells : summary.rows()) {
    py::list converted;
    for (const Json& cell : cells) converted.append(to_python(cell));
    rows.append(converted);
  }
  return py::make_tuple(summary.columns(), rows);
}

py::tuple estimate_mean(const Samples& sample, double confidence) {
  const Estimate estimate =
      Estimator(confidence)({sample.data(), static_cast<std::size_t>(sample.size())});
  return py::make_tuple(estimate.mean, estimate.low, estimate.high);
}

}  // namespace

void bind_sweep(py::module_& module) {
  module.def("summarise", summarise_runs);
  module.def("estimate", estimate_mean);
  using Texts = std::vector<std::string>;
  py::class_<Sweep>(module, "Sweep")
      .def(py::init([](const Spec& spec, const Texts& vary, std::int64_t samples,
                       const std::string& sampling, std::int64_t sample_seed, std::int64_t seeds,
                       const Texts& measures) {
        return Sweep(spec, {vary, samples, sampling, sample_seed, seeds, measures});
      }))
      .def("runs", [](const Sweep& sweep) { return sweep.plan().runs(); })
      .def("varied", [](const Sweep& sweep) { return sweep.plan().axes().size(); })
      .def("warnings", &Sweep::warnings)
      .def("columns", &Sweep::columns)
      .def("work_per_run", &Sweep::work_per_run)
      .def("run", &run_sweep)
      .def("decode", &decode_sweep);
  py::class_<OpenTable>(module, "SweepFile")
      .def(py::init([](const std::string& path, const Sweep& sweep, bool force) {
             return OpenTable{std::make_unique<SweepFile>(path, sweep, force)};
           }),
           py::keep_alive<1, 3>())
      .def("start", [](const OpenTable& table) { table.file->start(); })
      .def("resume", resume_table)
      .def("append",
           [](const OpenTable& table, std::string_view lines) { table.file->append(lines); })
      .def("close", [](OpenTable& table) { table.file.reset(); });
}

}  // namespace feelbench::python
