#include "feelbench/world/levels/roles.hpp"

#include <algorithm>

#include "feelbench/base/text.hpp"

namespace feelbench::levels {
namespace {

/// As scripts and events can write it: "Tile Layer 1" gives "Tile_Layer_1".
std::string as_identifier(std::string_view label) {
  std::string name(label);
  for (char& letter : name) {
    if (!is_identifier(std::string{'_', letter})) letter = '_';
  }
  return is_identifier(name) ? name : '_' + name;
}

bool is_ladder_or_hazard(std::optional<Term> term) {
  return term == Term::ladder || term == Term::hazard;
}

/// What a rule makes of an element. One that picks a whole layer gives way to the element's labels.
Meaning by_rule(const RoleRule& rule, Match match, const Element& element) {
  if (rule.kind == RuleKind::ignore) return {Collision::none};
  Meaning meaning = full_meaning(element);
  meaning.unclear_label.clear();
  if (rule.kind == RuleKind::trigger) {
    meaning.collision = Collision::none;
    const std::optional<Term> named = term_of(rule.trigger_name);
    meaning.trigger = is_ladder_or_hazard(named) ? named : meaning.trigger.value_or(Term::trigger);
    return meaning;
  }
  const Meaning own = own_meaning(element);
  const bool is_open =
      own.collision == Collision::none && (!own.trigger || own.trigger == Term::ladder);
  // "solid": "collides" picks one-way tiles too, and does not mean to deny that they are.
  const bool names_blocking =
      std::all_of(rule.selectors.begin(), rule.selectors.end(), [&](const Selector& selector) {
        return best_match({selector}, element) <= Match::layer ||
               term_of(selector.source.text) == Term::solid;
      });
  const bool gives_way =
      own.collision == Collision::one_way ? names_blocking : is_open && match == Match::layer;
  meaning.collision = rule.kind == RuleKind::solid ? Collision::solid : Collision::one_way;
  if (gives_way) meaning.collision = own.collision;
  const bool blocks_ladder =
      meaning.trigger == Term::ladder && meaning.collision == Collision::solid;
  if (blocks_ladder || !is_ladder_or_hazard(meaning.trigger)) meaning.trigger.reset();
  return meaning;
}

std::string trigger_name_of(const Element& element, const Meaning& meaning) {
  for (const std::string* name :
       {&element.labels.name, &element.labels.type, &meaning.trigger_label}) {
    // The label of a group does not name the layers in it.
    const bool is_own = name != &meaning.trigger_label || own_meaning(element).trigger;
    if (!name->empty() && is_own) return as_identifier(*name);
  }
  return as_identifier(path_steps(element.layer).front());
}

std::vector<std::string> tags_of(const Element& element, std::optional<Term> trigger) {
  std::vector<std::string> tags{as_identifier(path_steps(element.layer).front())};
  if (!element.labels.type.empty()) tags.push_back(as_identifier(element.labels.type));
  const std::string kind = trigger == Term::ladder ? "ladder" : "hazard";
  if (is_ladder_or_hazard(trigger) && std::find(tags.begin(), tags.end(), kind) == tags.end())
    tags.push_back(kind);
  return tags;
}

}  // namespace

Roles::Roles(std::vector<RoleRule> rules, std::vector<SlopeRule> slopes)
    : rules_(std::move(rules)), slopes_(std::move(slopes)) {}

void Roles::set_solid_layer(const Layer& layer) {
  solid_layer_ = &layer;
  known_.clear();
}

void Roles::set_slope(const Labels& tile, Slope slope) {
  tile_slopes_[&tile] = slope;
  known_.clear();
}

bool Roles::has_rule(RuleKind kind) const {
  return std::any_of(rules_.begin(), rules_.end(),
                     [&](const RoleRule& rule) { return rule.kind == kind; });
}

const Role& Roles::of(const Element& element) const {
  const Key key{&element.layer, element.value, element.object, element.shape};
  const auto found = known_.find(key);
  return (found != known_.end() ? found : known_.emplace(key, work_out(element)).first)->second;
}

Meaning Roles::by_convention(const Element& element) const {
  Meaning meaning = full_meaning(element);
  if (names_solids()) {
    // Each key that the scenario gives takes the place of the labels' word on that one thing.
    meaning.unclear_label.clear();
    if (meaning.collision != Collision::one_way || has_rule(RuleKind::one_way))
      meaning.collision.reset();
    if (!is_ladder_or_hazard(meaning.trigger) || has_rule(RuleKind::trigger))
      meaning.trigger.reset();
    return meaning;
  }
  // A tile object with a name or a class is a character or an item, not scenery.
  const bool is_scenery =
      element.object == nullptr || (element.labels.name.empty() && element.labels.type.empty());
  const bool has_shape = element.shape != nullptr && is_scenery;
  if (has_shape) meaning.unclear_label.clear();
  if (!meaning.collision && (has_shape || &element.layer == solid_layer_))
    meaning.collision = Collision::solid;
  return meaning;
}

std::optional<Slope> Roles::chosen_slope(const Element& element) const {
  std::optional<Slope> slope;
  Match best = Match::none;
  for (const SlopeRule& rule : slopes_) {
    const Match match = best_match(rule.selectors, element);
    if (match > best) slope = rule.slope;
    best = std::max(best, match);
  }
  return slope;
}

Role Roles::work_out(const Element& element) const {
  const RoleRule* rule = nullptr;
  std::pair best(Match::layer, RuleKind::solid);
  for (const RoleRule& candidate : rules_) {
    const std::pair rank(best_match(candidate.selectors, element), candidate.kind);
    if (rank < best) continue;
    best = rank;
    rule = &candidate;
  }
  Meaning meaning = rule != nullptr ? by_rule(*rule, best.first, element) : by_convention(element);

  Role role{.slope = chosen_slope(element)};
  if (role.slope) {
    meaning.unclear_label.clear();
    meaning.collision = meaning.collision.value_or(Collision::solid);
  } else if (const auto found = tile_slopes_.find(&element.labels); found != tile_slopes_.end()) {
    role.slope = found->second;
  }
  role.collision = meaning.collision.value_or(Collision::none);
  role.trigger = meaning.trigger;
  role.slope_label = meaning.slope_label;
  role.unclear_label = meaning.unclear_label;
  role.is_settled = (rule != nullptr && best.first > Match::layer) ||
                    (meaning.collision == Collision::none && !meaning.trigger);
  if (role.trigger) {
    role.trigger_name = rule != nullptr && !rule->trigger_name.empty()
                            ? rule->trigger_name
                            : trigger_name_of(element, meaning);
  }
  if (role.trigger || role.collision != Collision::none) role.tags = tags_of(element, role.trigger);
  return role;
}

}  // namespace feelbench::levels
