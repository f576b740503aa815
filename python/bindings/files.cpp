#include <pybind11/numpy.h>

#include "bindings.hpp"
#include "feelbench/base/limits.hpp"
#include "feelbench/base/maths.hpp"
#include "feelbench/base/output_file.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/scenario/overwrite.hpp"
#include "feelbench/trace/table.hpp"
#include "feelbench/trace/trace_reader.hpp"

namespace feelbench::python {
namespace {

/// A column's cells as CSV, in the same form as the program writes.
std::vector<std::string> csv_cells(const py::array& column) {
  std::vector<std::string> cells;
  if (column.dtype().kind() == 'O') {
    for (const py::handle text : column) {
      append_csv_text(cells.emplace_back(), text.cast<std::string>());
    }
    return cells;
  }
  const py::array_t<double, py::array::forcecast> numbers(column);
  for (py::ssize_t row = 0; row < numbers.size(); ++row) {
    std::string& cell = cells.emplace_back();
    if (std::isfinite(numbers.at(row))) append_number(cell, numbers.at(row));
  }
  return cells;
}

void write_csv(const std::string& path, const py::dict& columns) {
  std::vector<std::string> lines(1);
  const char* separator = "";
  for (const auto& [name, column] : columns) {
    append_csv_text(lines[0] += separator, name.cast<std::string>());
    const std::vector<std::string> cells = csv_cells(column.cast<py::array>());
    lines.resize(cells.size() + 1);
    for (std::size_t row = 0; row < cells.size(); ++row) lines[row + 1] += separator + cells[row];
    separator = ",";
  }
  write_text(path, join(lines, "\n") + '\n');
}

/// A file has no types. Numbers among texts are a mistake, except that a state may be called "1".
py::list read_column(const std::vector<TraceCell>& cells, const std::string& name,
                     const std::string& path) {
  py::list numbers;
  py::list texts;
  std::size_t number_count = 0;
  std::optional<std::size_t> first_text;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const TraceCell& cell = cells[row];
    const double* number = std::get_if<double>(&cell);
    std::string text = number != nullptr ? "" : std::get<std::string>(cell);
    if (!text.empty() && !first_text) first_text = row;
    if (number != nullptr) {
      append_number(text, *number);
      ++number_count;
    }
    numbers.append(number != nullptr ? *number : kNull);
    texts.append(to_str(text));
  }
  if (number_count == cells.size()) return numbers;
  const bool holds_names =
      name.ends_with(".state") || name.ends_with(".events") || name.ends_with(".clip");
  if (number_count == 0 || holds_names) return texts;
  if (first_text) {
    fail(Place::in(path), "column '{}' holds numbers, but its row {} is '{}'", name, *first_text,
         texts[*first_text].cast<std::string>());
  }
  return numbers;
}

py::dict read_trace(const std::string& path) {
  TraceReader trace(path);
  const std::vector<std::string>& names = trace.columns();
  std::vector<std::vector<TraceCell>> cells(names.size());
  while (trace.next()) {
    if (trace.rows_read() * names.size() > limits::kKeptValues)
      fail(Place::in(path), "the trace has more than the limit of {} values", limits::kKeptValues);
    for (std::size_t i = 0; i < names.size(); ++i) cells[i].push_back(trace.row()[i]);
  }
  py::dict columns;
  for (std::size_t i = 0; i < names.size(); ++i)
    columns[to_str(names[i])] = read_column(std::exchange(cells[i], {}), names[i], path);
  return columns;
}

}  // namespace

void bind_files(py::module_& module) {
  module.def("write_file", write_text);
  module.def("write_files", [](const std::vector<std::pair<std::string, std::string>>& texts) {
    std::vector<FileText> files;
    files.reserve(texts.size());
    for (const auto& [path, text] : texts) files.push_back({path, text});
    write_files(files);
  });
  module.def("check_may_replace",
             [](const std::string& path, bool force) { check_may_replace(path, force); });
  module.def("resolve_path", [](const std::string& base, const std::string& path) {
    return to_str(resolve_path(base, path));
  });
  module.def("read_text", [](const std::string& path) { return to_str(read_text(path)); });
  module.def("write_csv", write_csv);
  module.def("read_trace", read_trace);
}

}  // namespace feelbench::python
