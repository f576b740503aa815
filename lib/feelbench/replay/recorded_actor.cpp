#include "feelbench/replay/recorded_actor.hpp"

#include <algorithm>

#include "feelbench/base/spelling.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/kernel/actor_scripts.hpp"
#include "feelbench/kernel/builder.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/replay/recorded_ground.hpp"
#include "feelbench/replay/recorded_input.hpp"

namespace feelbench {
namespace {

std::string part_name(std::string_view vector, int axis) {
  return fmt::format("{}.{}", vector, "xyz"[axis]);
}

bool ever_nonzero(const RecordedColumn* column) {
  return column != nullptr && std::any_of(column->values.begin(), column->values.end(),
                                          [](double value) { return value != 0; });
}

/// Puts `append` in the place of the machine's text channel, unless a variable has that name.
void replace_text(Layout& layout, const std::string& name,
                  std::function<void(const State&, std::string&)> append) {
  const Channel* present = layout.find(name);
  ChannelUse use = present != nullptr ? present->use : ChannelUse{};
  if (!std::exchange(use.user, true)) layout.text(name, std::move(append), use);
}

/// `in_state` over the names in a recorded column. A row may name several, parted by spaces.
script::Binder recorded_in_state(const RecordedColumn& column, Slot index) {
  return [&column, index](script::Call& call) {
    const std::string name = call.label(0).text;
    std::vector<double> matches;
    NameViews recorded;
    for (const std::string& text : column.texts) {
      const std::vector<std::string_view> words = split(text, ' ');
      recorded.insert(words.begin(), words.end());
      matches.push_back(text == name || std::count(words.begin(), words.end(), name) > 0 ? 1 : 0);
    }
    refuse_typos(std::array{call.label(0)}, recorded, recorded, "the recording never has the state",
                 Typo::sure);
    return call.emit_number(
        [matches, index](State& state) { return matches[static_cast<std::size_t>(state[index])]; });
  };
}

}  // namespace

RecordedActor::RecordedActor(const RecordingSource& source, Builder& builder, Actor& actor)
    : source_(source),
      recording_(*source.recording),
      actor_(actor),
      dims_(builder.model().dims),
      times_(source.row_times(builder.model().clock)),
      top_down_(source.top_down),
      was_grounded_(builder.layout().slot()) {
  for (const RecordedColumn* column : play_recorded_input(source, builder.model(), actor))
    used_.insert(column);
  add_motion(builder);
  const std::vector<Vec3> positions = path();
  add_teleports(builder, positions);
  add_steps(builder, actor, positions);
  add_contacts(builder);
  add_values(builder.layout());
  add_texts(builder);
  add_events(builder.layout());
  note_the_rest(builder);
}

const RecordedColumn* RecordedActor::take(std::string_view channel) {
  const RecordedColumn* column = recording_.find(channel);
  used_.insert(column);
  return column;
}

bool RecordedActor::add_track(std::string_view channel, Track track) {
  const RecordedColumn* column = take(channel);
  if (column == nullptr) return false;
  track.values = &column->numbers();
  tracks_.push_back(track);
  return true;
}

void RecordedActor::add_motion(const Builder& builder) {
  const BodySlots& body = actor_.body;
  const std::string unit = builder.model().unit();
  bool has_position = false;
  for (int axis = 0; axis < dims_; ++axis) {
    const double factor = source_.scale.value_or(1) * source_.sign_of(axis);
    const auto part = static_cast<Slot>(axis);
    const std::string pos = part_name("pos", axis);
    has_position |=
        add_track(pos, {nullptr, body.pos.x + part, Blend::linear, factor, source_.offset[axis]});
    has_velocity_[part] =
        add_track(part_name("vel", axis), {nullptr, body.vel.x + part, Blend::linear, factor});
    take(part_name("motion", axis));
    const RecordedColumn* column = recording_.find(pos);
    if (column != nullptr && !source_.scale && !column->unit.empty() &&
        column->unit[0] != unit[0] && column->unit != "units") {
      fail(recording_.file, "'{}' is not in the scenario's unit, {}; give the recording a `scale`",
           column->header, unit);
    }
  }
  if (!has_position) {
    fail(recording_.file,
         "there is no column `x` or `y`; name the position's columns so, or say under `columns` "
         "which they are");
  }
  has_facing_ = add_track("facing", {.slot = body.facing, .factor = source_.sign_of(dims_ - 1)});
}

std::vector<Vec3> RecordedActor::path() const {
  std::vector<Vec3> positions(times_.size());
  for (const Track& track : tracks_) {
    const Slot axis = track.slot - actor_.body.pos.x;
    for (std::size_t row = 0; axis < 3 && row < positions.size(); ++row)
      positions[row][static_cast<int>(axis)] = (*track.values)[row] * track.factor;
  }
  return positions;
}

void RecordedActor::add_teleports(const Builder& builder, const std::vector<Vec3>& path) {
  const RecordedColumn* column = take("teleported");
  teleports_ = column != nullptr ? column->numbers()
                                 : guess_teleports(times_, path, builder.model().longest_stride());
  if (std::all_of(teleports_.begin(), teleports_.end(), [](double flag) { return flag == 0; }))
    teleports_.clear();
}

void RecordedActor::add_steps(const Builder& builder, Actor& actor, const std::vector<Vec3>& path) {
  stepped_ = find_stepped_motion(times_, path, teleports_, builder.model().clock.fixed_hz());
  if (!stepped_) return;
  steps_ = {builder.layout().slot(), builder.layout().vec()};
  tracks_.push_back({&stepped_->times, steps_.time});
  for (Slot axis = 0; axis < 3; ++axis)
    tracks_.push_back({&stepped_->velocity.at(axis), steps_.velocity.x + axis});
  actor.components.add(steps_);
}

void RecordedActor::add_contacts(const Builder& builder) {
  const BodySlots& body = actor_.body;
  add_track("on_wall", {nullptr, body.on_wall, Blend::both});
  add_track("on_ceiling", {nullptr, body.on_ceiling, Blend::both});
  const bool has_ground = add_track("grounded", {nullptr, body.grounded, Blend::both});
  const RecordedColumn* y = recording_.find("pos.y");
  top_down_ |= dims_ == 2 && !ever_nonzero(recording_.find("grounded")) &&
               ever_nonzero(recording_.find("input.move.y"));
  if (y == nullptr || top_down_) return;

  std::vector<double> heights = y->numbers();
  for (double& height : heights) height *= source_.sign_of(1);
  if (!has_ground) {
    guessed_ground_ = guess_grounded(heights, times_);
    tracks_.push_back({&guessed_ground_, body.grounded, Blend::both});
    builder.warn(recording_.file,
                 "there is no column `grounded`, so the body counts as on the ground wherever it "
                 "stays level or climbs");
  }
  if (source_.y_down || !flights_go_down(heights, *tracks_.back().values)) return;
  const std::string_view cause =
      "its jumps go downwards; if the game's y points down, give the recording \"y_down\": true, "
      "and otherwise false";
  if (has_ground) fail(recording_.file, "{}", cause);
  builder.warn(recording_.file, cause);
}

void RecordedActor::add_values(Layout& layout) {
  for (const ActorScripts::Variable& variable : actor_.scripts->variables) {
    const std::string& name = variable.name.text;
    const Slot first = layout.find(actor_.name + "." + name)->slot;
    for (int axis = 0; axis < variable.size; ++axis) {
      add_track(variable.size == 1 ? name : part_name(name, axis),
                {.slot = first + static_cast<Slot>(axis)});
    }
  }
  const auto slot_of = [&](const std::string& name, int size) {
    const std::string full = actor_.name + "." + name;
    if (const Channel* channel = layout.find(full)) return channel->slot;
    return size == 1 ? layout.number(full) : layout.vector(full, {}, {}, size).x;
  };
  if (recording_.find("cell.x") != nullptr) {
    const Slot first = slot_of("cell", 2);
    add_track("cell.x", {.slot = first});
    add_track("cell.y", {.slot = first + 1});
  }
  constexpr std::string_view kInventory = "inventory.";
  for (const RecordedColumn& column : recording_.columns) {
    const std::string name =
        column.channel.starts_with(kInventory) ? column.channel : lower_case(column.channel);
    if (name.starts_with(kInventory) && is_identifier(name.substr(kInventory.size())))
      add_track(name, {.slot = slot_of(name, 1)});
  }
}

void RecordedActor::add_texts(Builder& builder) {
  for (const std::string name : {"state", "clip"}) {
    const RecordedColumn* column = recording_.find(name);
    if (column == nullptr || used_.contains(column)) continue;
    const Slot index = builder.layout().slot();
    add_track(name, {.slot = index});
    replace_text(builder.layout(), actor_.name + "." + name,
                 [column, index](const State& state, std::string& out) {
                   out += column->texts[static_cast<std::size_t>(state[index])];
                 });
    if (name == "state")
      builder.scope(actor_).define_function({"in_state(state: state) -> number", "state"},
                                            recorded_in_state(*column, index));
  }
}

void RecordedActor::add_events(Layout& layout) {
  events_ = take("events");
  replace_text(layout, actor_.name + ".events",
               [this](const State& state, std::string& out) { append_events(state, out); });
}

void RecordedActor::note_the_rest(const Builder& builder) const {
  constexpr std::size_t kMostNamed = 8;
  std::vector<std::string> ignored;
  for (const RecordedColumn& column : recording_.columns) {
    const bool flat_z = loose_name(column.channel).ends_with("_z") && !ever_nonzero(&column);
    if (!used_.contains(&column) && !column.header.empty() && !flat_z)
      ignored.push_back("'" + column.header + "'");
  }
  if (ignored.size() > kMostNamed) {
    ignored[kMostNamed - 1] = fmt::format("and {} more", ignored.size() - kMostNamed + 1);
    ignored.resize(kMostNamed);
  }
  if (!ignored.empty()) {
    builder.warn(recording_.file,
                 fmt::format("ignored the columns {}; to use one, name it in the actor's `vars` or "
                             "the recording's `columns`",
                             join(ignored, ", ")));
  }
  const Clock& clock = builder.model().clock;
  if (clock.frames() > clock.frame_at(times_.back())) {
    builder.warn(recording_.file,
                 fmt::format("the recording ends at {:.6g} s, before the run; {} stays there",
                             to_seconds(times_.back()), actor_.name));
  }
}

std::size_t RecordedActor::row_at(Ticks time, std::int64_t guess) const {
  const auto same = static_cast<std::size_t>(guess);
  if (same < times_.size() && times_[same] == time) return same;
  return static_cast<std::size_t>(std::upper_bound(times_.begin() + 1, times_.end(), time) -
                                  times_.begin() - 1);
}

void RecordedActor::play(State& state) const {
  const Moment& moment = state.moment;
  const BodySlots& body = actor_.body;
  const std::size_t row = row_at(moment.now, moment.frame);
  std::size_t next = row + 1 < times_.size() && times_[row] < moment.now ? row + 1 : row;
  if (!teleports_.empty()) {
    if (teleports_[next] != 0) next = row;
    for (std::size_t i = row_at(moment.before, moment.frame - 1) + 1; i <= row; ++i) {
      if (teleports_[i] != 0) state[body.teleported] = 1;
    }
  }
  const double share = next == row ? 0
                                   : static_cast<double>(moment.now - times_[row]) /
                                         static_cast<double>(times_[next] - times_[row]);
  const Vec3 before = state.get(body.pos);
  const Vec3 velocity_before = state.get(body.vel);
  state[was_grounded_] = state[body.grounded];
  for (const Track& track : tracks_) {
    double value = (*track.values)[row];
    if (track.blend == Blend::linear) value = lerp(value, (*track.values)[next], share);
    if (track.blend == Blend::both) value = value != 0 && (*track.values)[next] != 0 ? 1 : 0;
    state[track.slot] = value * track.factor + track.offset;
  }
  if (moment.frame == 0) return;

  actor_.input->sample(state);
  // A recorder that works its velocity out from positions takes a teleport for a dash.
  if (state.flag(body.teleported)) return state.set(body.vel, velocity_before);
  const bool ended = moment.before >= times_.back();
  Vec3 velocity = stepped_ && !ended ? state.get(steps_.velocity)
                                     : (state.get(body.pos) - before) / moment.frame_dt;
  for (Slot axis = 0; axis < 3; ++axis) {
    if (!has_velocity_[axis] || ended) state[body.vel.x + axis] = velocity[static_cast<int>(axis)];
  }
  if (dims_ == 3 || !top_down_) velocity.y = 0;
  if (!has_facing_ && length(velocity) > kLeastRecordedSpeed)
    state[body.facing] = facing_of(velocity, dims_);
}

void RecordedActor::append_events(const State& state, std::string& out) const {
  const Moment& moment = state.moment;
  const std::size_t start = out.size();
  const auto add = [&](const std::string& event) {
    if (!event.empty()) out.append(out.size() > start ? " " : "").append(event);
  };
  if (events_ != nullptr) {
    const std::size_t last = row_at(moment.now, moment.frame);
    for (std::size_t row = moment.frame == 0 ? 0 : row_at(moment.before, moment.frame - 1) + 1;
         row <= last; ++row)
      add(events_->texts[static_cast<std::size_t>(events_->values[row])]);
  } else if (moment.frame > 0 && state[was_grounded_] != state[actor_.body.grounded]) {
    add(state.flag(was_grounded_) ? "left_ground" : "landed");
  }
}

}  // namespace feelbench
