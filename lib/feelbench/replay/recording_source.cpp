#include "feelbench/replay/recording_source.hpp"

#include <array>

#include "feelbench/kernel/clock.hpp"

namespace feelbench {
namespace {

void declare_recording_format(Fields& fields, RecordingFormat& format) {
  std::string owner;
  fields.key("of", "In a trace of several actors, whose columns to take.").text(owner);
  format.owner_given = !owner.empty();
  if (format.owner_given) format.owner = owner;
  fields.key("columns", "For each channel that the file names otherwise, its column's header.")
      .map([&](const SourceText& channel, Setting& header) {
        header.text(format.columns.emplace_back(channel.text, SourceText{}).second);
      });
  constexpr std::array kSeconds{1.0, 1e-3, 1e-6};
  std::size_t unit = 0;
  Setting time_unit = fields.key("time_unit", "The unit of the column `time`.");
  time_unit.choice(unit, {"s", "ms", "us"});
  if (time_unit.given()) format.time_unit = kSeconds[unit];
}

void declare_recording_keys(Fields& fields, RecordingSource& source) {
  fields.required("file", "A CSV file.").file(source.file);
  declare_recording_format(fields, source.format);
  fields.key("hz", "The rate of the column `frame`, if it is not the clock's.")
      .number(source.hz, between(0.001, 1e6, "Hz"));
  fields.key("scale", "Multiplies every recorded length.").number(source.scale, positive());
  bool down = false;
  Setting y_down = fields.key("y_down", "Whether the game's y grows downwards, as in Godot's 2D.");
  y_down.flag(down);
  if (y_down.given()) source.y_down = down;
  fields.key("flip_z", "Whether the game's z points backwards, as in Godot's 3D.")
      .flag(source.flip_z);
  fields.key("offset", "Added to each position last, as to go from a body's centre to its feet.")
      .vector(source.offset, measured_in("length"));
  fields.key("top_down", "In 2D, whether y runs along the ground.").flag(source.top_down);
}

}  // namespace

void RecordingSource::declare(Setting& setting, const std::string& actor) {
  format.owner = actor;
  const auto keys = [&](Setting& object) {
    object.object([&](Fields& fields) { declare_recording_keys(fields, *this); });
  };
  setting.shared("recording", [&](Setting& value) {
    value.either(
        {{Json::Kind::text, [&](Setting& path) { path.file(file); }}, {Json::Kind::object, keys}});
  });
}

void RecordingSource::load(FileStore& files) {
  std::string key = fmt::format("recording:{}\n{}\n{}\n{}", file.text, format.owner,
                                format.owner_given, format.time_unit.value_or(0));
  for (const auto& [channel, header] : format.columns)
    key += fmt::format("\n{}\n{}", channel, header.text);
  recording = files.cached<Recording>(
      key, [&] { return Recording::parse(files.text(file.text, file.place), file.text, format); });
}

std::optional<double> RecordingSource::rate() const {
  return recording->times.empty() ? hz : recording->steady_hz;
}

std::vector<Ticks> RecordingSource::row_times(const Clock& clock) const {
  std::vector<Ticks> times = recording->times;
  for (const std::int64_t frame : recording->frames)
    times.push_back(hz ? occurrence(frame, *hz) : clock.time_of(frame));
  return times;
}

double RecordingSource::sign_of(int axis) const {
  return (axis == 1 && y_down.value_or(false)) || (axis == 2 && flip_z) ? -1 : 1;
}

}  // namespace feelbench
