#include "feelbench/scenario/twin.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "feelbench/base/files.hpp"
#include "feelbench/base/hash.hpp"
#include "feelbench/base/limits.hpp"
#include "feelbench/base/platform.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/kernel/builder.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/motion/collider.hpp"

namespace feelbench {

std::string digest_of_file(const std::string& path) {
  const std::filesystem::path file = platform::to_path(path);
  if (std::error_code absent; !std::filesystem::is_regular_file(file, absent)) return "";
  std::ifstream stream(file, std::ios::binary);
  std::string bytes(std::istreambuf_iterator<char>(stream), {});
  // A checkout on Windows may have other line ends.
  std::erase(bytes, '\r');
  Hasher hash;
  hash.add(bytes);
  return fmt::format("{:016x}", hash.value());
}

void Twin::declare(Fields& scenario) {
  Setting twin = scenario.key("twin", "Written by `import`: the game that this was made from.");
  place_ = twin.place();
  twin.object([&](Fields& fields) {
    std::string note;
    fields.required("actor", "The actor that stands for the game's player.").text(actor_);
    fields.key("project", "The game's folder.").file(project_);
    fields.key("scene", "The scene that was translated.").text(note);
    fields.key("node", "The player's path in it.").text(note);
    fields.key("faithful", "Whether it agreed with the engine. If not, every use warns.")
        .flag(faithful_);
    int count = 0;
    fields.key("untranslated", "How many parts of it end a run that gets to them.")
        .integer(count, at_least(0));
    fields.key("fault", "If it is not faithful, why.").text(fault_);
    fields.key("digest", "Of its own text, so that `import` replaces no twin that was edited.")
        .text(note);
    fields
        .key("freezes",
             "Where the game would end, or is not translated, the actor freezes and the run goes "
             "on. Otherwise that is an error.")
        .flag(freezes_);
    fields.key("presses", "The game's actions that `jump`, `move.x`, `-move.x` or a key presses.")
        .map([&](const SourceText& source, Setting& entry) {
          std::vector<SourceText> actions;
          entry.texts(actions);
          for (const SourceText& action : actions) presses_.push_back({source, action});
        });
    fields.key("idle_inputs", "The game's inputs that change nothing in its motion.")
        .texts(idle_inputs_);
    fields.key("files", "A digest of each file that it came from, by its path in the project.")
        .map([&](const SourceText& file, Setting& digest) {
          digest.text(files_.emplace_back(file.text, "").second);
        });
  });
}

void Twin::allocate(Builder& builder) {
  if (actor_.text.empty()) return;
  const Actor& actor = builder.actor(actor_);
  const Layout::Owner owner(builder.layout(), actor.name);
  collider_ = actor.components.find<Collider>();
  define_functions(builder, actor);
  if (!faithful_)
    builder.warn(place_,
                 "this twin is not faithful to its game" + (fault_.empty() ? "" : ": " + fault_));
  warn_of_changes(builder);
}

void Twin::define_functions(Builder& builder, const Actor& actor) const {
  const Slot stopped = builder.layout().number(actor.name + ".stopped", 0, {.traced = false});
  const auto stop = [&](int kind, std::string_view preface) {
    return [kind, preface, stopped, frozen = actor.frozen, freezes = freezes_](script::Call& call) {
      call.emit([=, cause = call.label(0).text](State& state) {
        if (!freezes) fail({}, "{}{}", preface, cause);
        if (state[stopped] == 0) state[stopped] = kind;
        state[frozen] = static_cast<double>(limits::kFrames);
      });
      return script::Value::none();
    };
  };
  script::Scope& scope = builder.scope(actor);
  scope.define_function({"game_over(cause: cause)", "", "stopped"}, stop(kGameOver, ""));
  scope.define_function({"untranslated(cause: cause)", "", "stopped"},
                        stop(kUntranslated, "the twin cannot go on: "));
}

void Twin::warn_of_changes(Builder& builder) const {
  FileStore& store = builder.files();
  if (!store.reads_disk()) return;
  const auto changed = store.cached<std::vector<std::string>>("twin:" + place_.text(), [&] {
    std::vector<std::string> names;
    if (digest_of_file(project_.text + "/project.godot").empty()) return names;
    for (const auto& [file, digest] : files_) {
      if (digest_of_file(project_.text + "/" + file) != digest) names.push_back(file);
    }
    return names;
  });
  if (changed->empty()) return;
  builder.warn(place_,
               fmt::format("this twin is stale, since the game has changed: {}; import it again",
                           join(*changed, ", ")));
}

void Twin::link(Builder& builder) {
  if (actor_.text.empty()) return;
  ActorInput& input = *builder.actor(actor_).input;
  const Layout::Owner owner(builder.layout(), actor_.text);
  for (Press& press : presses_) {
    std::string_view name = press.source.text;
    if (name.starts_with('-')) {
      press.sign = -1;
      name.remove_prefix(1);
    }
    const Slot axis = name.ends_with(".y") ? 1 : 0;
    name = name.substr(0, name.find('.'));
    // Live play and searches set the common inputs with no timeline.
    if (name != "move" && name != "jump" && input.find(name) == nullptr) continue;
    const SourceText source{std::string(name), press.source.place};
    press.from = (name == "jump" ? input.use_button(source) : input.use(source)).raw + axis;
    press.to = &input.use(press.action, 1);
    press.last = builder.layout().slot();
  }
  std::erase_if(presses_, [](const Press& press) { return press.to == nullptr; });
  for (const InputChannel& channel : input.channels()) {
    if (channel.set && std::ranges::count(idle_inputs_, channel.name, &SourceText::text) > 0)
      input.use({channel.name, {}});
  }
}

SystemTraits Twin::traits() const {
  return {.stage = actor_.text.empty() ? Stage::none : Stage::simulation};
}

void Twin::before_actors(State& state) const {
  // Most twins change their body for one step only, and a changed body is slower to move.
  collider_->forget_undone_changes(state);
  for (const Press& press : presses_) {
    const double strength = std::clamp(press.sign * state[press.from], 0.0, 1.0);
    if (strength == state[press.last]) continue;
    state[press.last] = strength;
    press.to->write(state, {strength, 0, 0});
  }
}

bool Twin::is_spare(std::string_view input) const {
  if (actor_.text.empty()) return false;
  return input == "mouse" || input == "mouse_motion" ||
         std::ranges::count(idle_inputs_, input, &SourceText::text) > 0 ||
         std::ranges::any_of(presses_, [&](const Press& press) {
           const bool is_common =
               press.source.text == "jump" || press.source.text.find("move.") < 2;
           return input == (is_common ? press.action.text : press.source.text);
         });
}

}  // namespace feelbench
