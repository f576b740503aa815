#include "feelbench/scenario/idle_changes.hpp"

#include <algorithm>
#include <optional>

#include "feelbench/base/text.hpp"
#include "feelbench/scenario/game_settings.hpp"
#include "feelbench/scenario/overrides.hpp"
#include "feelbench/scenario/parameter_readers.hpp"
#include "feelbench/settings/document.hpp"

namespace feelbench {
namespace {

/// Collects the paths of the numbers that came from one override.
void find_landings(const Json& value, const Place& place, KeyPath& path,
                   std::vector<KeyPath>& found) {
  const auto descend = [&](const std::string& key, const Json& inner) {
    path.push_back(key);
    find_landings(inner, place, path, found);
    path.pop_back();
  };
  if (value.is_number() && value.place.file == place.file) found.push_back(path);
  for (std::size_t i = 0; value.is_list() && i < value.items().size(); ++i)
    descend("", value.items()[i]);
  for (std::size_t i = 0; value.is_object() && i < value.members().size(); ++i)
    descend(value.members()[i].key, value.members()[i].value);
}

/// Whether a timeline gives the parameter another value before the first step.
bool is_set_at_start(const Json& actor, const std::string& name) {
  const Json* timeline = find_given(actor, "input");
  if (timeline == nullptr || !timeline->is_list()) return false;
  return std::any_of(timeline->items().begin(), timeline->items().end(), [&](const Json& entry) {
    const Json* when = entry.find(entry.find("at") != nullptr ? "at" : "frame");
    const Json* values = entry.find("set");
    const Json* value = values == nullptr ? nullptr : values->find(name);
    return when != nullptr && *when == Json(0) && value != nullptr && value->is_number();
  });
}

/// Why a value that landed at `path` is idle, if it is.
std::optional<IdleChange> judge_landing(const Json& document, const KeyPath& path,
                                        const std::string& given) {
  const std::optional<ParameterPath> parameter = parameter_at(path);
  if (!parameter) return std::nullopt;
  const std::string& name = parameter->name;
  IdleChange unread{
      fmt::format("nothing reads the parameter '{}', so changing it changes no result", given)};
  const ParameterReaders readers(document, name);
  const bool own = parameter->layer == ParameterPath::Layer::actor;
  if (own ? !reads_own_parameter(document, parameter->actor, name)
          : !readers.shared_acts && !readers.shared_measured)
    return unread;

  for (const auto& [actor, written, place] : document.at("actors").members()) {
    const bool has_own = std::count(readers.owners.begin(), readers.owners.end(), actor) > 0;
    if ((own ? actor == parameter->actor : !has_own) && is_set_at_start(written, name)) {
      return IdleChange{fmt::format(
          "the input of '{}' sets '{}' as the run starts, which undoes this change; change the "
          "value there, or take that `set` away",
          actor, name)};
    }
  }
  if (own || readers.owners.empty()) return std::nullopt;
  return IdleChange{
      fmt::format("'{0}' does not change {1}, whose own value hides it; to change that, name "
                  "{2}.params.{3}",
                  given, join(readers.owners, ", "), readers.owners[0], name),
      readers.owners};
}

}  // namespace

std::vector<IdleChange> find_idle_changes(const Spec& spec,
                                          const std::vector<Override>& overrides) {
  std::vector<IdleChange> idle;
  if (overrides.empty() || find_given(spec.document(), "actors") == nullptr) return idle;
  Json edited = spec.document();
  const std::vector<Place> places = apply_overrides(edited, overrides, *spec.files());
  for (auto change = overrides.begin(); change != overrides.end(); ++change) {
    const auto has_its_name = [&](const Override& other) { return other.name == change->name; };
    if (!change->value.is_number() || std::any_of(change + 1, overrides.end(), has_its_name))
      continue;
    // A game reads its parameters where no script shows it, and refuses the idle ones itself.
    const GameBinder* game = game_binder_for(edited, *spec.files());
    const auto is_the_games = [&](const KeyPath& landing) {
      const std::optional<ParameterPath> parameter = parameter_at(landing);
      return game != nullptr && parameter &&
             !game->find_parameter(edited, {parameter->name, {}}, *spec.files()).empty();
    };
    std::vector<KeyPath> landings;
    KeyPath path;
    find_landings(edited, places[static_cast<std::size_t>(change - overrides.begin())], path,
                  landings);
    std::optional<IdleChange> verdict = IdleChange{
        fmt::format("'{}' changes nothing, as a later name sets the same value", change->name)};
    for (const KeyPath& landing : landings) {
      verdict = is_the_games(landing) ? std::nullopt : judge_landing(edited, landing, change->name);
      if (!verdict || !verdict->hidden_from.empty()) break;
    }
    if (verdict) idle.push_back(std::move(*verdict));
  }
  return idle;
}

}  // namespace feelbench
