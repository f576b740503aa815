#include "feelbench/trace/trace_writer.hpp"

#include "feelbench/base/files.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/trace/table.hpp"

namespace feelbench {
namespace {

bool is_json_lines(const std::string& path) {
  const std::string extension = extension_of(path);
  // A device or a pipe has no extension.
  if (extension != ".csv" && extension != ".jsonl" && !extension.empty()) {
    fail(Place::in(path), "a trace is written as .csv or .jsonl");
  }
  return extension == ".jsonl";
}

}  // namespace

TraceWriter::TraceWriter(const std::string& path, const Layout& layout, TraceSettings settings)
    : json_lines_(is_json_lines(path)),
      settings_(std::move(settings)),
      columns_(trace_columns(layout, settings_)),
      file_(path) {
  for (const Column& column : columns_) {
    const bool first = prefixes_.empty();
    if (json_lines_) {
      prefixes_.push_back((first ? "{" : ",") + Json(column.name).dump() + ":");
    } else {
      buffer_ += prefixes_.emplace_back(first ? "" : ",");
      append_csv_text(buffer_, column.name);
    }
  }
  if (!json_lines_) buffer_ += '\n';
}

void TraceWriter::add_row(const State& state) {
  if (!settings_.keeps(state.moment.frame)) return;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const Column& column = columns_[i];
    buffer_ += prefixes_[i];
    if (column.is_text()) {
      text_.clear();
      column.channel->text(state, text_);
      if (json_lines_) {
        buffer_ += Json(text_).dump();
      } else {
        append_csv_text(buffer_, text_);
      }
    } else if (std::isfinite(state[column.slot])) {
      append_number(buffer_, state[column.slot]);
    } else {
      fail({}, "{} stopped being finite (frame {})", column.name, state.moment.frame);
    }
  }
  buffer_ += json_lines_ ? "}\n" : "\n";
  if (buffer_.size() >= std::size_t{1} << 16) {
    file_.write(buffer_);
    buffer_.clear();
  }
}

OutputFile& TraceWriter::finish() {
  file_.write(buffer_);
  buffer_.clear();
  return file_;
}

}  // namespace feelbench
