#include "feelbench/kernel/actor_modules.hpp"

#include <algorithm>

#include "feelbench/base/files.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/kernel/builder.hpp"

namespace feelbench {
namespace {

std::vector<SourceText> lines_of_file(const SourceText& file, FileStore& files) {
  std::vector<SourceText> lines;
  Place place = Place::in(file.text, 0);
  place.column = 1;
  for (const std::string_view line : split_lines(files.text(file.text, file.place))) {
    ++place.line;
    lines.push_back({std::string(line), place});
  }
  return lines;
}

}  // namespace

void ActorModules::declare_actor(const std::string& name, Fields& actor) {
  actor
      .key("script",
           "Functions, variables, arrays and enums for its lines: a text file, or its lines.")
      .either({{Json::Kind::text, [&](Setting& file) { file.file(written_[name].file); }},
               {Json::Kind::list, [&](Setting& lines) { lines.texts(written_[name].lines); }}});
}

void ActorModules::allocate(Builder& builder) {
  for (auto& [name, written] : written_) {
    const Actor& actor = builder.actor({name, {}});
    const Layout::Owner owner(builder.layout(), name);
    if (!written.file.text.empty()) written.lines = lines_of_file(written.file, builder.files());
    for (const Slot timer : modules_.emplace_back(written.lines, builder.scope(actor)).timers())
      timers_.emplace_back(timer, actor.frozen);
  }
}

void ActorModules::link(Builder& /*builder*/) {
  for (script::Module& module : modules_) module.compile();
}

SystemTraits ActorModules::traits() const {
  return {.stage = timers_.empty() ? Stage::none : Stage::simulation,
          .has_hidden_timers = std::ranges::any_of(modules_, &script::Module::waits)};
}

void ActorModules::before_actors(State& state) const {
  // A sum of steps such as 1/60 falls a little short of its whole.
  constexpr double kRounding = 1e-9;
  for (const auto& [timer, frozen] : timers_) {
    if (state[frozen] > 0) continue;
    const double left = state[timer] - state.moment.frame_dt;
    state[timer] = left > kRounding ? left : 0;
  }
}

}  // namespace feelbench
