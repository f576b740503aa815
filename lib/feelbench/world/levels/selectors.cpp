#include "feelbench/world/levels/selectors.hpp"

#include <algorithm>
#include <set>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"

namespace feelbench::levels {
namespace {

bool any_matches(const std::vector<std::string>& words, std::string_view pattern) {
  return std::any_of(words.begin(), words.end(),
                     [&](const std::string& word) { return matches_pattern(word, pattern); });
}

bool labels_match(const Labels& labels, std::string_view pattern, bool any_property) {
  const std::size_t equals = pattern.find('=');
  const auto matches = [&](const Property& property) {
    if (equals != std::string_view::npos) {
      return matches_pattern(property.name, trim(pattern.substr(0, equals))) &&
             matches_pattern(property.value, trim(pattern.substr(equals + 1)));
    }
    if (!any_property || property.truth() == false) return false;
    // A bare number selects cells by their value.
    return matches_pattern(property.name, pattern) ||
           (!parse_number(property.value) && matches_pattern(property.value, pattern));
  };
  return any_matches(labels.words(), pattern) ||
         std::any_of(labels.properties.begin(), labels.properties.end(), matches);
}

/// A layer also answers to its own name without its groups', and to each group's name and path.
bool layer_matches(const Layer& layer, std::string_view pattern, bool any_property) {
  const std::string_view path = layer.labels.name;
  std::size_t end = path.find('/');
  for (int depth = 0; end != std::string_view::npos && depth < limits::kNesting; ++depth) {
    if (matches_pattern(path.substr(0, end), pattern)) return true;
    end = path.find('/', end + 1);
  }
  return any_matches(path_steps(layer), pattern) ||
         labels_match(layer.labels, pattern, any_property);
}

bool sets_false(const Labels& labels, std::string_view name) {
  return std::any_of(labels.properties.begin(), labels.properties.end(),
                     [&](const Property& own) { return own.name == name && own.truth() == false; });
}

/// Empty if a property of that name is false nearer to the element than any label that matches.
std::optional<Match> match_own(const Element& element, std::string_view pattern,
                               bool any_property) {
  if (element.value != 0 && matches_pattern(std::to_string(element.value), pattern))
    return Match::label;
  for (const Labels* labels : element.own_labels()) {
    if (labels_match(*labels, pattern, any_property)) {
      const bool is_shape = element.shape != nullptr && labels == &element.shape->labels;
      return is_shape ? Match::shape : Match::label;
    }
    if (sets_false(*labels, pattern)) return std::nullopt;
  }
  return Match::none;
}

Match match_of(const Selector& selector, const Element& element) {
  const std::string_view text = selector.source.text;
  const bool loose = selector.matches_properties;
  // Names may hold colons themselves, as `nez:isSlope` does.
  for (std::size_t colon = text.find(':'); colon != std::string_view::npos;
       colon = text.find(':', colon + 1)) {
    if (!layer_matches(element.layer, text.substr(0, colon), loose)) continue;
    const Match own = match_own(element, text.substr(colon + 1), loose).value_or(Match::none);
    if (own != Match::none) return std::max(own, Match::layer_and_label);
  }
  const std::optional<Match> own = match_own(element, text, loose);
  if (!own) return Match::none;
  return layer_matches(element.layer, text, loose) ? Match::layer : *own;
}

/// Counts empty layers and unused values too, which one level has and the next may fill.
bool picks_from(const Layer& layer, const Selector& selector) {
  const auto picked = [&](const Element& element) {
    return match_of(selector, element) != Match::none;
  };
  if (picked({layer, {}}) || any_element(layer, picked)) return true;
  if (!layer.has_cells()) return false;
  for (const TilesetUse& use : *layer.tilesets) {
    for (const auto& tile : use.tileset->tiles) {
      const std::vector<Element> elements = elements_of(layer, use.first_value + tile.first);
      if (std::any_of(elements.begin(), elements.end(), picked)) return true;
    }
  }
  return false;
}

std::set<std::string> labels_in(const Layer& layer) {
  std::set<std::string> labels;
  for_each_element(layer, [&](const Element& element) {
    for (const Labels* own : element.own_labels()) {
      for (std::string& word : own->words()) labels.insert(std::move(word));
      if (element.object != nullptr) continue;
      for (const Property& property : own->properties) {
        if (!property.truth() && !property.names_a_kind())
          labels.insert(property.name + "=" + property.value.substr(0, 20));
      }
    }
    if (layer.kind == Layer::Kind::int_grid && element.labels.type.empty())
      labels.insert(std::to_string(element.value));
  });
  return labels;
}

[[noreturn]] void refuse_selector(const SourceText& selector, const Level& level) {
  const bool with_layer = selector.text.find(':') != std::string::npos;
  std::vector<std::string> known;
  for (const Layer& layer : level.layers) {
    known.push_back(layer.labels.name);
    for (const std::string& label : labels_in(layer))
      known.push_back(with_layer ? fmt::format("{}:{}", layer.labels.name, label) : label);
  }
  fail(selector.place, "nothing in the level '{}' is called '{}'; {}{}", level.name, selector.text,
       list_layers(level), suggest(selector.text, known));
}

}  // namespace

Match best_match(const Selectors& selectors, const Element& element) {
  Match best = Match::none;
  for (const Selector& selector : selectors) best = std::max(best, match_of(selector, element));
  return best;
}

void resolve_selectors(Selectors& selectors, const LevelFile& file, const Level& level) {
  for (Selector& selector : selectors) {
    const auto picks_in = [&](const Level& any) {
      return std::any_of(any.layers.begin(), any.layers.end(),
                         [&](const Layer& layer) { return picks_from(layer, selector); });
    };
    const auto picks = [&] {
      return picks_in(level) || std::any_of(file.levels.begin(), file.levels.end(), picks_in);
    };
    if (picks()) continue;
    selector.matches_properties = true;
    if (!picks()) refuse_selector(selector.source, level);
  }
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

}  // namespace feelbench::levels
