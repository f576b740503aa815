#include "recorder.hpp"

#include <pybind11/numpy.h>

namespace feelbench::python {

TraceSettings choose_trace(TraceSettings settings, const Patterns& channels,
                           std::optional<std::int64_t> every) {
  if (channels) {
    settings.channels.clear();
    for (const std::string& pattern : *channels) settings.channels.push_back({pattern, {}});
  }
  settings.every = every.value_or(settings.every);
  if (settings.every < 1) fail({}, "every must be at least 1, but is {}", settings.every);
  return settings;
}

Recorder::Recorder(const Layout& layout, const TraceSettings& settings, std::int64_t frames)
    : every_(settings.every),
      capacity_(static_cast<std::size_t>(frames / every_ + 1)),
      columns_(trace_columns(layout, settings)) {
  constexpr std::size_t kMostValues = std::size_t{1} << 29;
  if (capacity_ > kMostValues / columns_.size()) {
    fail({},
         "a trace of {} rows and {} columns is past the limit of {} values in memory; choose "
         "fewer `channels`, or a larger `every`",
         capacity_, columns_.size(), kMostValues);
  }
  for (const Column& column : columns_) {
    if (column.is_text()) {
      texts_.emplace_back(column.channel, Texts{});
    } else {
      slots_.push_back(column.slot);
    }
  }
  numbers_.reset(new double[capacity_ * slots_.size()]);
}

void Recorder::observe(const State& state) {
  if (state.moment.frame % every_ != 0) return;
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    // Adding zero turns -0 into 0, as in trace files.
    numbers_[i * capacity_ + rows_] = state[slots_[i]] + 0.0;
  }
  for (auto& [channel, texts] : texts_) {
    text_.clear();
    channel->text(state, text_);
    const auto next = static_cast<std::uint32_t>(texts.distinct.size());
    texts.rows.push_back(texts.distinct.try_emplace(text_, next).first->second);
  }
  ++rows_;
}

py::dict Recorder::release() {
  const py::capsule owner(numbers_.get(),
                          [](void* first) { delete[] static_cast<double*>(first); });
  const double* numbers = numbers_.release();
  const auto rows = static_cast<py::ssize_t>(rows_);
  const py::object make_array = py::module_::import("numpy").attr("array");
  auto text_column = texts_.begin();
  py::dict arrays;
  for (const Column& column : columns_) {
    if (column.is_text()) {
      const Texts& texts = (text_column++)->second;
      py::list distinct(texts.distinct.size());
      for (const auto& [text, index] : texts.distinct) distinct[index] = to_str(text);
      arrays[to_str(column.name)] =
          make_array(distinct, "O")[py::array_t<std::uint32_t>(rows, texts.rows.data())];
    } else {
      arrays[to_str(column.name)] = py::array_t<double>(rows, numbers, owner);
      numbers += capacity_;
    }
  }
  return arrays;
}

}  // namespace feelbench::python
