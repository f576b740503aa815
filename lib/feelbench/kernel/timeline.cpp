#include "feelbench/kernel/timeline.hpp"

#include <algorithm>

#include "feelbench/kernel/builder.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/script/compiler.hpp"

namespace feelbench {
namespace {

/// A `go_to` entry as the script line that does the same.
void declare_destination(Setting& setting, SourceText& line) {
  const auto cell = [&](Setting& list) {
    Vec3 place;
    list.vector(place, {}, 2);
    line = {fmt::format("go_to(vec({}, {}))", place.x, place.y), list.place()};
  };
  const auto named = [&](Setting& text) {
    text.text(line);
    text.check(line.text.find_first_of("'\r\n") == std::string::npos,
               "a name may not hold a quote or a line break");
    line.text = fmt::format("go_to('{}')", line.text);
  };
  setting.either({{Json::Kind::list, cell}, {Json::Kind::text, named}});
}

}  // namespace

Timeline::Written Timeline::declare_value(const SourceText& name, Setting& value) {
  Written written{name};
  const auto button = [&](Setting& setting) {
    bool down = false;
    setting.flag(down);
    written = {name, 1, true, {down ? 1.0 : 0.0}};
  };
  const auto axis = [&](Setting& setting) {
    written.size = 1;
    setting.number(written.constant.x);
  };
  const auto pair = [&](Setting& list) {
    written.size = 2;
    const Json* parts = list.json();
    if (parts == nullptr ||
        std::none_of(parts->items().begin(), parts->items().end(), std::mem_fn(&Json::is_text))) {
      return list.vector(written.constant, is_stick(name.text) ? between(-1, 1) : Range{}, 2);
    }
    list.check(parts->items().size() == 2, "expected a list of 2 numbers or expressions");
    list.list([&](Setting& part) { part.expression(written.expressions.emplace_back()); });
  };
  value.either(
      {{Json::Kind::flag, button},
       {Json::Kind::number, axis},
       {Json::Kind::list, pair},
       {Json::Kind::text, [&](Setting& text) { text.text(written.expressions.emplace_back()); }}});
  return written;
}

void Timeline::declare_change(Setting& item) {
  Entry& entry = entries_.emplace_back();
  item.object([&](Fields& fields) {
    fields.key("at", "When the change is made.").number(entry.at, at_least(0, "s"));
    fields
        .key("frame",
             "The frame of the change, in place of `at`; it acts in the step to the next row.")
        .integer(entry.frame, at_least(0));
    fields.key("event", "An event to send to the machine.").text(entry.event);
    fields.key("set", "Parameters' new values, from then on.")
        .map([&](const SourceText& name, Setting& value) {
          value.expression(entry.parameters.emplace_back(name, SourceText{}).second);
        });
    Setting destination = fields.key("go_to", "A cell or a name to walk to.");
    declare_destination(destination, entry.go_to);
    fields.others([&](const SourceText& name, Setting& value) {
      value.check(!name.text.starts_with('$'),
                  "keys that start with $ are kept for later releases");
      entry.values.push_back(declare_value(name, value));
    });
  });
  item.check(entry.at.has_value() != (entry.frame >= 0),
             "a change needs either `at` (seconds) or `frame`");
}

void Timeline::allocate(Builder& builder, Actor& actor) {
  progress_ = builder.layout().block<Progress>();
  for (Entry& entry : entries_) {
    if (entry.at) entry.frame = builder.model().clock.frame_at(to_ticks(*entry.at));
    for (const Written& written : entry.values) {
      if (written.size != 0)
        actor.input->obtain(written.input, written.size).is_button |= written.is_flag;
    }
  }
  // Changes that share a frame keep the order of their times, then of the file.
  const Clock& clock = builder.model().clock;
  const auto time = [&](const Entry& entry) {
    return entry.at ? to_ticks(*entry.at) : clock.time_of(entry.frame);
  };
  for (const Entry& entry : entries_) entry_times_.push_back(time(entry));
  std::stable_sort(entries_.begin(), entries_.end(),
                   [&](const Entry& a, const Entry& b) { return time(a) < time(b); });
}

void Timeline::replace(const InputChannel& input,
                       const std::vector<std::pair<std::int64_t, Vec3>>& changes) {
  for (Entry& entry : entries_)
    std::erase_if(entry.values, [&](const Written& w) { return w.input.text == input.name; });
  for (const auto& [frame, value] : changes) changes_.push_back({frame, &input, value});
}

void Timeline::compile_value(const Written& written, std::int64_t frame, Builder& builder,
                             Actor& actor) {
  Change change{frame, nullptr, written.constant};
  if (written.expressions.empty()) {
    change.input = &actor.input->obtain(written.input, written.size);
    return changes_.push_back(change);
  }
  script::Compiler compiler(builder.scope(actor));
  script::Assembler& code = compiler.code;
  Slot part = 0;
  for (const SourceText& text : written.expressions) {
    script::Value value =
        compiler.expression(text, written.size == 2 ? script::Type::number : script::Type::value);
    if (value.size == 3)
      fail(text.place, "an input is a number or a 2-vector, but this is a 3-vector");
    change.input = &actor.input->obtain(written.input, std::max(written.size, value.size));
    if (is_stick(written.input.text))
      value = code.each(script::Op::clamp, {value, code.number(-1), code.number(1)});
    for (int i = 0; i < value.size; ++i)
      code.store(change.input->raw + part++, value.slots[i], false);
  }
  if (std::find(bots_.begin(), bots_.end(), change.input) == bots_.end())
    bots_.push_back(change.input);
  change.program = static_cast<int>(programs_.size());
  programs_.push_back(compiler.finish());
  changes_.push_back(change);
}

void Timeline::compile_parameter(const SourceText& name, const SourceText& value,
                                 std::int64_t frame, Builder& builder, const Actor& actor) {
  Model& model = builder.model();
  constexpr std::string_view kScenarios = "params.";
  const Parameter* parameter = model.find_parameter(actor.name, name.text);
  if (parameter == nullptr && name.text.starts_with(kScenarios))
    parameter = model.find_parameter(name.text.substr(kScenarios.size()));
  if (parameter == nullptr) {
    std::vector<std::string> known;
    for (const Parameter& other : model.parameters)
      known.push_back(other.name.substr(other.name.rfind('.') + 1));
    fail(name.place, "there is no parameter '{}'{}", name.text, suggest(name.text, known));
  }
  script::Compiler compiler(builder.scope(actor));
  const Slot result = compiler.expression(value, script::Type::number).slots[0];
  const std::optional<double> constant = compiler.code.constant(result);
  if (constant) parameter->check(*constant, value.place);
  if (parameter->in_settings) {
    if (!constant)
      fail(value.place, "settings depend on '{}', so it can be set only to a plain number",
           name.text);
    if (frame < model.clock.frames())
      model.setting_changes.push_back({frame + 1, parameter->name, *constant, name.place});
  }
  compiler.code.store(parameter->slot, result, true);
  changes_.push_back({.frame = frame, .program = static_cast<int>(programs_.size())});
  programs_.push_back(compiler.finish());
}

void Timeline::compile(Builder& builder, Actor& actor) {
  for (const Entry& entry : entries_) {
    for (const auto& [name, value] : entry.parameters)
      compile_parameter(name, value, entry.frame, builder, actor);
    for (const Written& written : entry.values) compile_value(written, entry.frame, builder, actor);
    if (!entry.event.text.empty()) {
      commands_.push_back(
          {entry.frame, [&machine = actor.machine, event = actor.machine.event(entry.event.text)](
                            State& state) { machine.dispatch(state, event); }});
    }
    if (!entry.go_to.text.empty()) {
      commands_.push_back(
          {entry.frame, [program = script::compile_script({entry.go_to}, builder.scope(actor))](
                            State& state) { program.run(state); }});
    }
  }
  entries_.clear();
  std::stable_sort(changes_.begin(), changes_.end(),
                   [](const Change& a, const Change& b) { return a.frame < b.frame; });
  for (Change& change : changes_) {
    const auto bot = std::find(bots_.begin(), bots_.end(), change.input);
    if (bot != bots_.end()) change.bot = static_cast<int>(bot - bots_.begin());
  }
  playing_ = builder.layout().block<int>(bots_.size(), -1);
  if (!changes_.empty())
    builder.layout().initial()[progress_].next_change_frame = changes_[0].frame;
}

void Timeline::forget(const InputChannel& input, Layout& layout) {
  std::erase_if(changes_, [&](const Change& change) { return change.input == &input; });
  layout.initial()[progress_].next_change_frame = changes_.empty() ? kNever : changes_[0].frame;
}

[[gnu::noinline]] void Timeline::apply_changes(State& state) const {
  Progress& progress = state[progress_];
  while (progress.next_change_frame < state.moment.frame) {
    const Change& change = changes_[progress.changes_done++];
    progress.next_change_frame =
        progress.changes_done < changes_.size() ? changes_[progress.changes_done].frame : kNever;
    if (change.input == nullptr) {
      programs_[static_cast<std::size_t>(change.program)].run(state);
    } else if (change.input->raw != progress.taken_over) {
      apply(change, state);
    }
  }
}

void Timeline::apply(const Change& change, State& state) const {
  if (change.bot >= 0) state.all(playing_)[static_cast<std::size_t>(change.bot)] = change.program;
  if (change.program < 0) change.input->write(state, change.value);
}

void Timeline::take_over(State& state, const InputChannel& input) const {
  state[progress_].taken_over = input.raw;
}

void Timeline::hold(State& state, const InputChannel& input, Vec3 value) const {
  take_over(state, input);
  const auto bot = std::find(bots_.begin(), bots_.end(), &input);
  apply({0, &input, value, bot == bots_.end() ? -1 : static_cast<int>(bot - bots_.begin())}, state);
}

void Timeline::run_bots(State& state) const {
  for (const int program : state.all(playing_)) {
    if (program >= 0) programs_[static_cast<std::size_t>(program)].run(state);
  }
}

[[gnu::noinline]] void Timeline::run_due_commands(State& state) const {
  std::uint32_t& done = state[progress_].commands_done;
  while (done < commands_.size() && commands_[done].frame < state.moment.frame)
    commands_[done++].run(state);
}

}  // namespace feelbench
