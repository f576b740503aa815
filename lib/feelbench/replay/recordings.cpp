#include "feelbench/replay/recordings.hpp"

#include <algorithm>

#include "feelbench/kernel/builder.hpp"
#include "feelbench/replay/recorded_actor.hpp"
#include "feelbench/replay/recorded_input.hpp"

namespace feelbench {

struct Recordings::Entry {
  std::string actor;
  bool input_only = false;
  RecordingSource source{};
  std::optional<RecordedActor> player{};
};

Recordings::Recordings() = default;
Recordings::~Recordings() = default;

void Recordings::declare_actor(const std::string& name, Fields& actor) {
  const auto declare = [&](Setting setting, bool input_only) {
    if (!setting.given()) return;
    Entry& entry = *entries_.emplace_back(std::make_unique<Entry>());
    entry.actor = name;
    entry.input_only = input_only;
    entry.source.declare(setting, name);
  };
  declare(actor.key("recording", "A CSV file from a real game, in place of all simulation."),
          false);
  declare(actor.key("recorded_input", "A CSV file whose `input.*` columns play this actor."), true);
}

void Recordings::offer_rate(Clock& clock, FileStore& files) {
  for (const auto& entry : entries_) entry->source.load(files);
  for (const auto& entry : entries_) {
    const RecordingSource& source = entry->source;
    if (clock.has_rate()) break;
    if (const std::optional<double> rate = source.rate()) {
      clock.take_rate(*rate);
    } else if (!source.recording->times.empty()) {
      clock.take_times(source.recording->times);
    }
  }
  rate_assumed_ = !clock.has_rate();
}

std::optional<Ticks> Recordings::end_time(const Clock& clock) const {
  std::optional<Ticks> end;
  for (const auto& entry : entries_)
    end = std::max(end.value_or(0), entry->source.row_times(clock).back());
  return end;
}

void Recordings::allocate(Builder& builder) {
  for (const auto& entry : entries_) {
    const RecordingSource& source = entry->source;
    Actor& actor = builder.actor({entry->actor, {}});
    const Layout::Owner owner(builder.layout(), actor.name);
    if (rate_assumed_) {
      builder.warn(source.recording->file,
                   fmt::format("it counts frames, which are taken to be {} a second; set clock.hz",
                               builder.model().clock.hz()));
    }
    if (!entry->input_only) {
      const RecordedActor& player = entry->player.emplace(source, builder, actor);
      actor.playback = [&player](State& state) { player.play(state); };
      actor.top_down = actor.top_down || player.top_down();
    } else if (play_recorded_input(source, builder.model(), actor).empty()) {
      fail(source.recording->file,
           "there is no column such as `input.jump` or `input.move.x`; name the input's columns "
           "so, or say under `columns` which they are");
    }
  }
}

}  // namespace feelbench
