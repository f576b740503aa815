#include "feelbench/scenario/overrides.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/scenario/game_settings.hpp"
#include "feelbench/scenario/machine_file.hpp"
#include "feelbench/scenario/machine_inlining.hpp"
#include "feelbench/scenario/merge.hpp"
#include "feelbench/scenario/model_reader.hpp"
#include "feelbench/scenario/parameter_readers.hpp"

namespace feelbench {
namespace {

using Names = std::vector<std::string>;

/// The sections whose entries have channels, and so names that no other thing has.
constexpr std::array<std::string_view, 4> kNamedSections{"actors", "cameras", "links", "replicas"};

const Json* find_at(const Json& document, const KeyPath& path) {
  const Json* node = &document;
  for (const std::string& key : path) node = node == nullptr ? nullptr : find_given(*node, key);
  return node;
}

void add_keys(Names& names, const Json* object) {
  if (object == nullptr || !object->is_object()) return;
  for (const Json::Member& member : object->members()) {
    if (!member.value.is_null()) names.push_back(member.key);
  }
}

bool is_among(const Names& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

/// "a.b[2].c" and "a.b.2.c" are the same.
KeyPath split_path(std::string name) {
  std::replace(name.begin(), name.end(), '[', '.');
  std::erase(name, ']');
  const std::vector<std::string_view> parts = split(name, '.');
  return {parts.begin(), parts.end()};
}

std::optional<std::size_t> index_of(const std::string& key) {
  const std::size_t axis = key.size() == 1 ? std::string_view("xyz").find(key) : std::string::npos;
  if (axis != std::string::npos) return axis;
  const std::optional<double> number = parse_number(key);
  if (!number || *number < 0 || *number > 1e9 || std::floor(*number) != *number) return {};
  return static_cast<std::size_t>(*number);
}

/// It begins with the scenario's path, so that a file named in the value is found beside that.
Place place_of(const Json& document, const Override& change) {
  const Place& top = document.place;
  return Place::in(fmt::format("{} (setting {})", top.file ? *top.file : "", change.name));
}

/// Applies one override.
class Edit {
 public:
  Edit(Json& document, const Json* world, const Override& change, FileStore& files)
      : place(place_of(document, change)),
        document_(document),
        world_(world),
        files_(files),
        name_(change.name),
        value_(change.value) {
    add_keys(actors_, find_given(document, "actors"));
    set_places(value_, place);
  }

  void apply() {
    KeyPath path = split_path(name_);
    if (std::ssize(path) > limits::kNesting)
      fail(place, "the path is past the limit of {} keys", limits::kNesting);
    if (path.size() == 2 && path[0] == "params") path.erase(path.begin());
    if (set_in_game(path) || set_in_twin(path)) return;
    if (path.size() == 1 && set_parameter(path[0])) return;
    add_section(path);
    check_names(path);
    check_not_hidden(path);
    if (path.size() > 2 && path[0] == "actors")
      take_machine_default(document_["actors"][path[1]], path[2]);
    assign(path);
  }

  Place place;

 private:
  /// The scenario's if it has one; else the machines'; else the actors' own. Where the shared
  /// value would act on nothing, the name means the actors' own that hide it.
  bool set_parameter(const std::string& name) {
    std::array<std::vector<KeyPath>, 3> layers{{{{"params", name}}}};
    for (const std::string& actor : actors_) {
      layers[1].push_back({"actors", actor, "machine", "params", name});
      layers[2].push_back({"actors", actor, "params", name});
    }
    for (std::vector<KeyPath>& paths : layers)
      std::erase_if(paths, [&](const KeyPath& path) { return !find_at(document_, path); });
    if (!layers[2].empty() && ParameterReaders(document_, name, world_).hidden())
      layers[0] = layers[2];
    for (const std::vector<KeyPath>& paths : layers) {
      for (const KeyPath& path : paths) assign(path);
      if (!paths.empty()) return true;
    }
    return false;
  }

  /// Sets a game's parameter, or with "game.node" the node of whichever actor the game plays.
  bool set_in_game(KeyPath path) {
    const GameBinder* game = game_binder_for(document_, files_);
    if (game == nullptr) {
      if (path[0] == "game" && path.size() > 1 && path[1] != "godot" && path[1] != "unity")
        fail(place, "this scenario has no `game`");
      return false;
    }
    const std::string actor = game_actor_of(document_);
    if (path == KeyPath{"game", "node"}) {
      assign({"actors", actor, "node"});
      return true;
    }
    if (path.size() > 2 && path[0] == actor && path[1] == "params") path.erase(path.begin());
    if (path.size() > 1 && path[0] == "params") {
      path.erase(path.begin());
    } else if (scenario_schema().at("properties").find(path[0]) != nullptr ||
               (path.size() > 1 && is_among(actors_, path[0]))) {
      return false;
    }
    const std::string name = game->find_parameter(document_, {join(path, "."), place}, files_);
    if (name.empty()) {
      game_parameters_ = game->parameter_names(document_, files_);
      return false;
    }
    // The scenario may give it already, under any ending of its full name. The last one counts.
    KeyPath target{"params", name};
    for (const KeyPath& owner : {KeyPath{"params"}, KeyPath{"actors", actor, "params"}}) {
      Names keys;
      add_keys(keys, find_at(document_, owner));
      for (const std::string& key : keys) {
        if (game->find_parameter(document_, {key, place}, files_) != name) continue;
        (target = owner).push_back(key);
      }
    }
    assign(target);
    return true;
  }

  /// A twin's parameters have their game's names, which may be paths. As there, a longer or a
  /// shorter ending of a full name serves if it fits only one.
  bool set_in_twin(const KeyPath& path) {
    if (find_given(document_, "twin") == nullptr) return false;
    const bool is_marked = path.size() > 1 && path[0] == "params";
    const std::string name = join({path.begin() + (is_marked ? 1 : 0), path.end()}, ".");
    Names keys;
    add_keys(keys, find_given(document_, "params"));
    if (!is_among(keys, name)) {
      if (scenario_schema().at("properties").find(path[0]) != nullptr || is_among(actors_, path[0]))
        return false;
      std::erase_if(keys, [&](const std::string& key) {
        return !key.ends_with("." + name) && !name.ends_with("." + key);
      });
      return keys.size() == 1 && set_parameter(keys[0]);
    }
    return set_parameter(name);
  }

  [[nodiscard]] Names parameters_of(const Names& actors) const {
    Names names = game_parameters_;
    add_keys(names, find_given(document_, "params"));
    for (const std::string& actor : actors) {
      add_keys(names, find_at(document_, {"actors", actor, "machine", "params"}));
      add_keys(names, find_at(document_, {"actors", actor, "params"}));
    }
    return names;
  }

  void add_section(KeyPath& path) const {
    const std::string first = path[0];
    if (document_.find(first) != nullptr || first == "seed" || first == "world") return;
    Names known = parameters_of(actors_);
    for (const std::string_view section : kNamedSections) {
      add_keys(known, find_given(document_, section));
      if (path.size() > 1 && find_at(document_, {std::string(section), first}) != nullptr) {
        path.emplace(path.begin(), section);
        return;
      }
    }
    const Json& top_level = scenario_schema().at("properties");
    if (top_level.find(first) != nullptr) return;
    add_keys(known, &top_level);
    std::erase(known, first);
    fail(place, "there is no parameter or setting '{}'{}", name_, suggest(first, known));
  }

  /// Where the user chooses the keys, a misspelt one would quietly make a new entry.
  void check_names(const KeyPath& path) const {
    const auto require = [&](std::size_t at, const Names& known, std::string_view kind) {
      if (!is_among(known, path[at]))
        fail(place, "there is no {} '{}'{}", kind, path[at], suggest(path[at], known));
    };
    if (path[0] == "extends") fail(place, "`extends` can be set only in a file");
    if (path.size() > 2 && path[0] == "params") require(1, parameters_of(actors_), "parameter");
    if (path.size() > 2 && std::count(kNamedSections.begin(), kNamedSections.end(), path[0]) > 0) {
      Names known;
      add_keys(known, find_given(document_, path[0]));
      require(1, known, std::string_view(path[0]).substr(0, path[0].size() - 1));
    }
    if (path.size() < 4 || path[0] != "actors") return;
    if (path[2] == "params") require(3, parameters_of({path[1]}), "parameter");
    if (path[2] == "vars") {
      Names known;
      add_keys(known, find_at(document_, {"actors", path[1], "vars"}));
      add_keys(known, find_at(document_, {"actors", path[1], "machine", "vars"}));
      require(3, known, "variable");
    }
  }

  /// A full path says just where to write, so if the value there counts for nothing it is refused.
  void check_not_hidden(const KeyPath& path) const {
    const auto refuse_if_given = [&](const KeyPath& hiding) {
      if (find_at(document_, hiding) == nullptr) return;
      const std::string name = join({hiding.begin() + 1, hiding.end()}, ".");
      fail(place, "this would change nothing, as {0} hides it; set {0}", name);
    };
    if (const std::optional<ParameterPath> parameter = parameter_at(path)) {
      const std::string& name = parameter->name;
      if (parameter->layer == ParameterPath::Layer::machine) {
        refuse_if_given({"actors", parameter->actor, "params", name});
        refuse_if_given({"params", name});
      } else if (parameter->layer == ParameterPath::Layer::scenario) {
        const ParameterReaders readers(document_, name, world_);
        if (readers.hidden()) refuse_if_given({"actors", readers.owners[0], "params", name});
      }
    } else if (path.size() > 3 && path[0] == "actors" && path[2] == "machine" &&
               !value_.is_object() &&
               std::count(kMachineDefaults.begin(), kMachineDefaults.end(), path[3]) > 0) {
      KeyPath own = path;
      own.erase(own.begin() + 2);
      // A list is replaced whole, so it hides each item of the machine's.
      while (own.size() > 4 && index_of(own.back())) own.pop_back();
      refuse_if_given(own);
    }
  }

  /// Merges the value in as a file that extends would. A merge replaces lists whole, so it starts
  /// inside the last list on the path.
  void assign(const KeyPath& path) {
    Json* base = &document_;
    std::size_t depth = 0;
    Json* node = &document_;
    for (std::size_t i = 0; i < path.size() && node != nullptr; ++i) {
      if (!node->is_list()) {
        node = node->find(path[i]);
        continue;
      }
      const std::optional<std::size_t> index = index_of(path[i]);
      if (!index || *index >= node->items().size()) {
        fail(place, "'{}' is a list of {}, counted from 0, and has no item '{}'", path[i - 1],
             node->items().size(), path[i]);
      }
      base = node = &node->items()[*index];
      depth = i + 1;
    }
    Json patch = value_;
    for (std::size_t i = path.size(); i-- > depth;) {
      patch = is_unwritten_vector(path, i) ? zero_vector_with(path, patch)
                                           : Json::object({{path[i], patch, place}});
      patch.place = place;
    }
    merge(*base, std::move(patch), {path.begin(), path.begin() + static_cast<long>(depth)});
  }

  /// An actor's position and velocity start at zero, so one part of them can be set alone.
  static bool is_unwritten_vector(const KeyPath& path, std::size_t at) {
    return at == 3 && path[0] == "actors" && (path[2] == "position" || path[2] == "velocity");
  }

  [[nodiscard]] Json zero_vector_with(const KeyPath& path, const Json& value) const {
    const Json& actor = document_.at("actors").at(path[1]);
    if (find_given(actor, path[2]) != nullptr ||
        (path[2] == "position" && find_given(actor, "cell") != nullptr)) {
      fail(place, "the {} of '{}' is not written as a vector, so set all of its parts at once",
           path[2], path[1]);
    }
    const std::string& part = path[3];
    const Json* dims = find_given(document_, "dims");
    Json vector = dims != nullptr && *dims == Json(2) ? Json::list({0, 0}) : Json::list({0, 0, 0});
    const std::optional<std::size_t> index = index_of(part);
    if (!index || *index >= vector.items().size()) fail(place, "a vector has no part '{}'", part);
    vector.items()[*index] = value;
    return vector;
  }

  Json& document_;
  const Json* world_;
  FileStore& files_;
  std::string name_;
  Json value_;
  Names actors_;
  Names game_parameters_;
};

}  // namespace

Override Override::parse(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos || trim(assignment.substr(0, equals)).empty())
    fail({}, "expected NAME=VALUE, but found '{}'", assignment);
  Override parsed{std::string(trim(assignment.substr(0, equals))), {}};
  const std::string_view value = trim(assignment.substr(equals + 1));
  if (const std::optional<double> number = parse_number(value)) {
    parsed.value = *number;
  } else if (value == "true" || value == "false" || value == "null" ||
             value.find_first_of("[{\"") == 0) {
    parsed.value = Json::parse(value, "the value of " + parsed.name);
  } else {
    parsed.value = value;
  }
  return parsed;
}

bool touches_world(const Override& change) { return split_path(change.name)[0] == "world"; }

bool chooses_variants(const Override& change) {
  return change.name == "dims" || change.name == "unit";
}

void reach_hidden_parameters(Json& document, const Json* world) {
  Json* actors = document.find("actors");
  if (actors == nullptr || !actors->is_object()) return;
  std::map<std::string, ParameterReaders> known;
  const auto widen = [&](Json& values, const std::string& actor) {
    for (const Json::Member& set : std::vector(values.members())) {
      const bool shared_only = set.key.starts_with("params.");
      const std::string name = set.key.substr(shared_only ? set.key.find('.') + 1 : 0);
      const ParameterReaders& readers =
          known.try_emplace(name, document, name, world).first->second;
      if (!readers.hidden() || (shared_only && readers.shared_measured)) continue;
      if (shared_only) {
        fail(set.place, "this would change nothing, as {0}.params.{1} hides it; set {0}.params.{1}",
             readers.owners[0], name);
      }
      if (is_among(readers.owners, actor)) continue;
      for (const std::string& owner : readers.owners) {
        const std::string own = fmt::format("{}.params.{}", owner, name);
        if (values.find(own) == nullptr) values.members().push_back({own, set.value, set.place});
      }
    }
  };
  for (Json::Member& actor : actors->members()) {
    Json* timeline = actor.value.find("input");
    if (timeline == nullptr || !timeline->is_list()) continue;
    for (Json& entry : timeline->items()) {
      if (Json* values = entry.find("set"); values != nullptr && values->is_object())
        widen(*values, actor.key);
    }
  }
}

std::vector<Place> apply_overrides(Json& document, const std::vector<Override>& overrides,
                                   FileStore& files, const Json* world) {
  // A new game, machine or model replaces its object, so it comes before the keys meant for it.
  const auto rank = [&](std::size_t index) {
    const std::string& name = overrides[index].name;
    if (chooses_variants(overrides[index])) return 0;
    if (name.starts_with("game.") || name.ends_with(".node")) return 1;
    return name.ends_with(".machine") ? 1 : name.ends_with(".model") ? 2 : 3;
  };
  std::vector<std::size_t> order(overrides.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return rank(a) < rank(b); });
  std::vector<Place> places(overrides.size());
  for (const std::size_t index : order) {
    if (rank(index) > 0) inline_machines(document, files);
    Edit edit(document, world, overrides[index], files);
    edit.apply();
    places[index] = edit.place;
  }
  inline_machines(document, files);
  return places;
}

}  // namespace feelbench
