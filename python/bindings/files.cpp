#include <pybind11/numpy.h>

#include "bindings.hpp"
#include "feelbench/base/maths.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/trace/stored_trace.hpp"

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
py::list read_column(const StoredTrace& trace, std::size_t column, const std::string& path) {
  py::list numbers;
  py::list texts;
  std::size_t number_count = 0;
  std::optional<std::size_t> first_text;
  for (std::size_t row = 0; row < trace.rows(); ++row) {
    const TraceCell cell = trace.cell(row, column);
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
  if (number_count == trace.rows()) return numbers;
  const std::string& name = trace.columns()[column];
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
  const StoredTrace trace(path);
  py::dict columns;
  for (std::size_t column = 0; column < trace.columns().size(); ++column) {
    columns[to_str(trace.columns()[column])] = read_column(trace, column, path);
  }
  return columns;
}

}  // namespace

void bind_files(py::module_& module) {
  module.def("write_file", write_text);
  module.def("read_text", [](const std::string& path) { return to_str(read_text(path)); });
  module.def("write_csv", write_csv);
  module.def("read_trace", read_trace);
}

}  // namespace feelbench::python
