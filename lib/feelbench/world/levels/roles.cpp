#include "feelbench/world/levels/roles.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"

namespace feelbench::levels {
namespace {

/// Whether `test` holds for any part of a layer.
bool any_part(const Layer& layer, FunctionRef<bool(const Part&)> test) {
  return std::any_of(layer.counts.begin(), layer.counts.end(),
                     [&](const auto& count) { return test(part_of(layer, count.first)); }) ||
         std::any_of(layer.objects.begin(), layer.objects.end(),
                     [&](const Object& object) { return test(part_of(layer, object)); });
}

std::vector<std::string> words_of(const Labels& labels) {
  std::vector<std::string> words{labels.name, labels.type};
  words.insert(words.end(), labels.flags.begin(), labels.flags.end());
  std::erase(words, "");
  return words;
}

/// A layer also answers to its own name without its groups', and to each group's.
std::vector<std::string> words_of(const Layer& layer) {
  std::vector<std::string> words;
  const std::string& path = layer.labels.name;
  const std::vector<std::string_view> steps = split(path, '/');
  words.assign(steps.rbegin(), steps.rend());
  for (std::size_t end = path.find('/'); end != std::string::npos; end = path.find('/', end + 1)) {
    if (words.size() < steps.size() + limits::kNesting) words.push_back(path.substr(0, end));
  }
  for (std::string& word : words_of(layer.labels)) words.push_back(std::move(word));
  return words;
}

bool any_matches(const std::vector<std::string>& words, std::string_view pattern) {
  return std::any_of(words.begin(), words.end(),
                     [&](const std::string& word) { return matches_pattern(word, pattern); });
}

int closeness_of(std::string_view selector, const Part& part) {
  const std::vector<std::string> layer = words_of(part.layer);
  std::vector<std::string> own = words_of(part.labels);
  if (part.value != 0) own.push_back(std::to_string(part.value));
  const std::size_t colon = selector.rfind(':');
  if (colon != std::string_view::npos && any_matches(layer, selector.substr(0, colon)) &&
      any_matches(own, selector.substr(colon + 1))) {
    return 3;
  }
  return any_matches(layer, selector) ? 1 : any_matches(own, selector) ? 2 : 0;
}

/// Counts empty layers and unused values too, which one level has and the next may fill.
bool picks_from(const Layer& layer, std::string_view selector) {
  const auto picked = [&](const Part& part) { return closeness_of(selector, part) > 0; };
  if (picked({layer, {}}) || any_part(layer, picked)) return true;
  if (!layer.has_cells()) return false;
  for (const TilesetUse& use : *layer.palette) {
    for (const auto& [id, tile] : use.tileset->tiles) {
      if (picked({layer, tile.labels, use.first_value + id})) return true;
    }
  }
  return false;
}

std::set<std::string> labels_in(const Layer& layer) {
  std::set<std::string> labels;
  any_part(layer, [&](const Part& part) {
    for (std::string& word : words_of(part.labels)) labels.insert(std::move(word));
    if (layer.kind == Layer::Kind::int_grid && part.labels.type.empty()) {
      labels.insert(std::to_string(part.value));
    }
    return false;
  });
  return labels;
}

std::string list_layers(const Level& level) {
  constexpr std::size_t kMostLabels = 8;
  std::vector<std::string> entries;
  for (const Layer& layer : level.layers) {
    if (layer.kind == Layer::Kind::image) continue;
    const std::set<std::string> all = labels_in(layer);
    std::vector<std::string> labels(all.begin(), all.end());
    if (labels.size() > kMostLabels) {
      labels.resize(kMostLabels);
      labels.emplace_back("...");
    }
    entries.push_back(fmt::format("'{}' ({}{}{})", layer.labels.name,
                                  layer.has_cells() ? "cells" : "objects",
                                  labels.empty() ? "" : ": ", join(labels, ", ")));
  }
  return entries.empty() ? "it has no layers" : "its layers are " + join(entries, ", ");
}

/// "One-way Layer 2" gives "oneway", and "Ladders" gives "ladder".
std::string stem_of(std::string_view label) {
  std::string stem = lower_case(label);
  std::erase_if(stem, [](char letter) { return letter < 'a' || letter > 'z'; });
  for (const std::string_view ending : {"layer", "s"}) {
    if (stem.ends_with(ending)) stem.resize(stem.size() - ending.size());
  }
  return stem;
}

/// What a name means to any level designer. "Ground" and "walls" are not among them: which of those
/// blocks depends on the kind of game.
std::optional<Role> role_in_name(const std::vector<std::string>& words) {
  static const std::set<std::string> solids{"collision", "collider", "collide", "collidable",
                                            "solid"};
  static const std::set<std::string> triggers{"trigger", "ladder", "water",     "lava",
                                              "spike",   "hazard", "checkpoint"};
  for (const std::string& word : words) {
    const std::string stem = stem_of(word);
    if (stem.starts_with("oneway") || stem == "jumpthrough" || stem == "jumpthru" ||
        stem == "semisolid") {
      return Role::one_way;
    }
    if (triggers.contains(stem)) return Role::trigger;
    if (solids.contains(stem)) return Role::solid;
  }
  return std::nullopt;
}

/// As scripts and events can write it: "Tile Layer 1" gives "Tile_Layer_1".
std::string as_identifier(std::string_view label) {
  std::string name(label);
  for (char& letter : name) {
    if (!is_identifier(std::string{'_', letter})) letter = '_';
  }
  return is_identifier(name) ? name : '_' + name;
}

/// Those that could be the level's one solid layer.
std::vector<const Layer*> candidates_of(const Level& level, Layer::Kind kind,
                                        FunctionRef<bool(const Part&)> is_free) {
  std::vector<const Layer*> layers;
  for (const Layer& layer : level.layers) {
    if (layer.kind == kind && any_part(layer, is_free)) layers.push_back(&layer);
  }
  return layers;
}

}  // namespace

Part part_of(const Layer& layer, std::uint32_t value) {
  const TilesetUse& use = tileset_of(*layer.palette, value);
  const Tile& tile = use.tileset->tile(value - use.first_value);
  return {layer, tile.labels, value & kValueBits, !tile.shapes.empty()};
}

Part part_of(const Layer& layer, const Object& object) {
  return {layer, object.labels, 0,
          object.tileset && !object.tileset->tile(object.tile).shapes.empty()};
}

int closeness(const Selectors& selectors, const Part& part) {
  int best = 0;
  for (const SourceText& selector : selectors)
    best = std::max(best, closeness_of(selector.text, part));
  return best;
}

void check_selectors(const Selectors& selectors, const LevelFile& file, const Level& level) {
  for (const SourceText& selector : selectors) {
    const auto picks_in = [&](const Level& any) {
      return std::any_of(any.layers.begin(), any.layers.end(),
                         [&](const Layer& layer) { return picks_from(layer, selector.text); });
    };
    if (picks_in(level) || std::any_of(file.levels.begin(), file.levels.end(), picks_in)) continue;
    std::vector<std::string> known;
    for (const Layer& layer : level.layers) {
      known.push_back(layer.labels.name);
      const bool with_layer = selector.text.find(':') != std::string::npos;
      for (const std::string& label : labels_in(layer)) {
        known.push_back(with_layer ? fmt::format("{}:{}", layer.labels.name, label) : label);
      }
    }
    fail(selector.place, "nothing in the level '{}' is called '{}'; {}{}", level.name,
         selector.text, list_layers(level), suggest(selector.text, known));
  }
}

Roles::Roles(const Level& level, std::vector<RoleRule> rules, const Place& place)
    : rules_(std::move(rules)),
      follows_conventions_(std::none_of(rules_.begin(), rules_.end(), [](const RoleRule& rule) {
        return rule.role == Role::solid;
      })) {
  if (follows_conventions_) find_solid_layer(level, place);
}

void Roles::find_solid_layer(const Level& level, const Place& place) {
  const auto is_solid = [&](const Part& part) { return of(part).role == Role::solid; };
  const auto is_free = [&](const Part& part) {
    return closest_rule(part) == nullptr && by_convention(part) == Role::none;
  };
  for (const Layer& layer : level.layers) {
    const bool named_so = role_in_name(words_of(layer)) == Role::solid;
    if (layer.kind != Layer::Kind::image && (named_so || any_part(layer, is_solid))) return;
  }
  for (const Layer::Kind kind : {Layer::Kind::int_grid, Layer::Kind::tiles, Layer::Kind::objects}) {
    const std::vector<const Layer*> layers = candidates_of(level, kind, is_free);
    if (layers.empty()) continue;
    // An object with a name or a class may well be a spawn or a coin.
    const auto is_labelled_area = [&](const Object& object) {
      return object.shape != Object::Shape::point && !words_of(object.labels).empty() &&
             is_free(part_of(*layers[0], object));
    };
    if (layers.size() > 1 ||
        std::any_of(layers[0]->objects.begin(), layers[0]->objects.end(), is_labelled_area)) {
      fail(place,
           "it is not clear what is solid in the level '{}'; {}. Name the solid ones, as in "
           "\"level\": {{\"file\": ..., \"solid\": [\"{}\"]}}",
           level.name, list_layers(level), layers[0]->labels.name);
    }
    solid_layer_ = layers[0];
    return;
  }
}

const RoleRule* Roles::closest_rule(const Part& part) const {
  const RoleRule* closest = nullptr;
  std::pair best(1, Role::solid);
  for (const RoleRule& rule : rules_) {
    const std::pair rank(closeness(rule.selectors, part), rule.role);
    if (rank < best) continue;
    best = rank;
    closest = &rule;
  }
  return closest;
}

Role Roles::by_convention(const Part& part) const {
  if (!follows_conventions_) return Role::none;
  if (const std::optional<Role> own = role_in_name(words_of(part.labels))) return *own;
  if (const std::optional<Role> layers = role_in_name(words_of(part.layer))) return *layers;
  // A tile object with a name or a class is a character or an item, not scenery.
  const bool scenery = part.value != 0 || (part.labels.name.empty() && part.labels.type.empty());
  return (part.has_shapes && scenery) || &part.layer == solid_layer_ ? Role::solid : Role::none;
}

Casting Roles::of(const Part& part) const {
  const RoleRule* rule = closest_rule(part);
  Casting casting{rule != nullptr ? rule->role : by_convention(part)};
  if (casting.role == Role::none) return casting;
  casting.tags.push_back(as_identifier(words_of(part.layer).front()));
  if (!part.labels.type.empty()) casting.tags.push_back(as_identifier(part.labels.type));
  if (casting.role == Role::trigger) {
    casting.trigger_name = rule != nullptr && !rule->trigger_name.empty() ? rule->trigger_name
                           : !part.labels.name.empty() ? as_identifier(part.labels.name)
                                                       : casting.tags.back();
  }
  return casting;
}

}  // namespace feelbench::levels
