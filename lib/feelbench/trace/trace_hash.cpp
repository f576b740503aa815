#include "feelbench/trace/trace_hash.hpp"

#include <algorithm>

namespace feelbench {

TraceHash::TraceHash(const Layout& layout) : columns_(all_columns(layout)) {
  std::erase_if(columns_, [](const Column& column) { return !column.channel->use.hashed; });
  std::sort(columns_.begin(), columns_.end(),
            [](const Column& a, const Column& b) { return a.name < b.name; });
}

void TraceHash::add_row(const State& state) {
  for (const Column& column : columns_) {
    if (column.is_text()) {
      text_.clear();
      column.channel->text(state, text_);
      hasher_.add(text_);
    } else {
      hasher_.add(state[column.slot]);
    }
  }
}

std::string TraceHash::text() const { return fmt::format("{:016x}", hasher_.value()); }

}  // namespace feelbench
