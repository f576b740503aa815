#pragma once

#include <string>
#include <vector>

#include "feelbench/settings/settings.hpp"
#include "feelbench/state/layout.hpp"

namespace feelbench {

/// One column of a trace: a number, a part of a vector, or text.
struct Column {
  std::string name;
  Slot slot = 0;
  const Channel* channel = nullptr;

  [[nodiscard]] bool is_text() const { return channel->size == 0; }
};

/// How a scenario thins its trace.
struct TraceSettings {
  void declare(Fields& trace);
  [[nodiscard]] bool keeps(std::int64_t frame) const { return frame % every == 0; }

  std::vector<SourceText> channels;
  std::int64_t every = 1;
};

/// Every column, traced or not: `frame` and `time`, then each owner's together.
std::vector<Column> all_columns(const Layout& layout);
/// The columns of the trace. Fails if a pattern matches none.
std::vector<Column> trace_columns(const Layout& layout, const TraceSettings& settings = {});
std::vector<std::string> column_names(const std::vector<Column>& columns);
/// Fails, with the nearest name, if there is none.
const Column& find_column(const std::vector<Column>& columns, std::string_view name);

}  // namespace feelbench
