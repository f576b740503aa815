#include <pybind11/numpy.h>

#include "bindings.hpp"
#include "feelbench/core/maths.hpp"
#include "feelbench/core/text.hpp"
#include "feelbench/trace/table.hpp"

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

/// Undoes the apostrophe that keeps a spreadsheet from running a text.
py::str cell_text(std::string_view cell) {
  const bool guarded = cell.starts_with('\'') && cell.find_first_of("=+-@\t\r") == 1;
  return to_str(cell.substr(guarded ? 1 : 0));
}

/// Numbers, with NaN for an empty cell; nothing if a cell is text or all are empty.
std::optional<py::array_t<double>> column_numbers(const Table& table, std::size_t column) {
  py::array_t<double> numbers(static_cast<py::ssize_t>(table.rows()));
  bool any = table.rows() == 0;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    try {
      const std::optional<double> number = table.optional_number(row, column);
      numbers.mutable_at(row) = number.value_or(kNull);
      any = any || number;
    } catch (const Error&) {
      // After a number, a cell that is not one is a mistake in the file.
      if (any) throw;
      return std::nullopt;
    }
  }
  return any ? std::optional(numbers) : std::nullopt;
}

py::dict read_csv(const std::string& path, const std::vector<std::string>& text_patterns) {
  const Table table = Table::parse(read_text(path), path, {"frame", "time"});
  py::dict columns;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string& name = table.header()[column];
    const bool is_text =
        std::any_of(text_patterns.begin(), text_patterns.end(),
                    [&](const std::string& pattern) { return matches_pattern(name, pattern); });
    if (const auto numbers = is_text ? std::nullopt : column_numbers(table, column)) {
      columns[to_str(name)] = *numbers;
      continue;
    }
    py::list texts;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      texts.append(cell_text(table.cell(row, column)));
    }
    columns[to_str(name)] = texts;
  }
  return columns;
}

}  // namespace

void bind_files(py::module_& module) {
  module.def("write_file", write_text);
  module.def("read_text", [](const std::string& path) { return to_str(read_text(path)); });
  module.def("write_csv", write_csv);
  module.def("read_csv", read_csv);
}

}  // namespace feelbench::python
