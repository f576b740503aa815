#include "feelbench/replay/recorded_input.hpp"

#include <array>
#include <map>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/kernel/timeline.hpp"

namespace feelbench {
namespace {

struct InputColumns {
  int size = 1;
  std::array<const RecordedColumn*, 2> parts{};
};

std::map<std::string, InputColumns> find_input_columns(const Recording& recording) {
  constexpr std::string_view kPrefix = "input.";
  std::map<std::string, InputColumns> inputs;
  for (const RecordedColumn& column : recording.columns) {
    const std::string loose = loose_name(column.channel);
    if (!loose.starts_with("input_")) continue;
    // Only a header in the trace's own spelling can tell input.aim_x from input.aim.x.
    const bool exact = column.channel.starts_with(kPrefix);
    const bool dotted = column.channel[kPrefix.size() - 1] == '.';
    std::string name = (exact ? column.channel : loose).substr(kPrefix.size());
    const bool is_part = name.size() > 2 && (loose.ends_with("_x") || loose.ends_with("_y")) &&
                         (!dotted || column.channel[column.channel.size() - 2] == '.');
    if (is_part) name.resize(name.size() - 2);
    if (!is_identifier(name)) continue;
    InputColumns& input = inputs[name];
    if (std::ssize(inputs) > limits::kInputs)
      fail(recording.file, "the recorded inputs pass the limit of {} names", limits::kInputs);
    if (is_part || name == "move" || name == "mouse") input.size = 2;
    input.parts[is_part && loose.back() == 'y' ? 1 : 0] = recording.find(column.channel);
  }
  return inputs;
}

Vec3 input_in_row(const Recording& recording, const std::string& name, const InputColumns& input,
                  std::size_t row) {
  Vec3 value;
  for (int axis = 0; axis < input.size; ++axis) {
    const RecordedColumn* column = input.parts[static_cast<std::size_t>(axis)];
    if (column == nullptr) continue;
    value[axis] = column->numbers()[row];
    if (name != "move" && name != "mouse") continue;
    if (std::abs(value[axis]) > 1.001) {
      fail(recording.place(row), "'{}' must be from -1 to 1, but is {}", column->header,
           value[axis]);
    }
    value[axis] = clamp(value[axis], -1, 1);
  }
  return value;
}

}  // namespace

std::vector<const RecordedColumn*> play_recorded_input(const RecordingSource& source,
                                                       const Model& model, Actor& actor) {
  const Recording& recording = *source.recording;
  const std::vector<Ticks> times = source.row_times(model.clock);
  std::vector<const RecordedColumn*> used;
  for (const auto& [name, columns] : find_input_columns(recording)) {
    const InputChannel& input = actor.input->obtain({name, recording.file}, columns.size);
    std::vector<std::pair<std::int64_t, Vec3>> changes;
    Vec3 held;
    for (std::size_t row = 1; row < recording.rows(); ++row) {
      Vec3 value = input_in_row(recording, name, columns, row);
      if (name == "move") value.y *= source.sign_of(model.dims - 1);
      if (value != held) changes.emplace_back(model.clock.frame_at(times[row - 1]), value);
      held = value;
    }
    actor.input->timeline().replace(input, changes);
    for (const RecordedColumn* column : columns.parts) {
      if (column != nullptr) used.push_back(column);
    }
  }
  return used;
}

}  // namespace feelbench
