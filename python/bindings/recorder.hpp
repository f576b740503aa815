#pragma once

#include <map>
#include <memory>
#include <optional>

#include "bindings.hpp"
#include "feelbench/trace/columns.hpp"

namespace feelbench::python {

/// Channel names or patterns; absent for the scenario's own choice.
using Patterns = std::optional<std::vector<std::string>>;

/// A scenario's trace settings, with the parts that are given replaced.
TraceSettings choose_trace(TraceSettings settings, const Patterns& channels,
                           std::optional<std::int64_t> every);

/// Keeps rows in memory that NumPy then takes over. Only `release` needs the GIL.
class Recorder : public Observer {
 public:
  /// `frames` is how many steps will follow the first row seen.
  Recorder(const Layout& layout, const TraceSettings& settings, std::int64_t frames);

  void observe(const State& state) override;
  /// Arrays by column name: of floats, or for text of `str` objects.
  py::dict release();

 private:
  /// A text column holds few distinct values, so it keeps each once.
  struct Texts {
    std::map<std::string, std::uint32_t> distinct;
    std::vector<std::uint32_t> rows;
  };

  std::int64_t every_;
  std::size_t capacity_;
  std::size_t rows_ = 0;
  std::vector<Column> columns_;
  std::vector<Slot> slots_;            ///< Of the numeric columns.
  std::unique_ptr<double[]> numbers_;  ///< `capacity_` values for each of them in turn.
  std::vector<std::pair<const Channel*, Texts>> texts_;
  std::string text_;
};

}  // namespace feelbench::python
