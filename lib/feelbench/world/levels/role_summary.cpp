#include "feelbench/world/levels/role_summary.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "feelbench/world/levels/level_shapes.hpp"
#include "feelbench/world/levels/slopes.hpp"

namespace feelbench::levels {
namespace {

/// Counts cells and objects in rows of a table. A tile counts once, however many shapes it has.
class ElementTally {
 public:
  void add(const Element& element, Json row, const std::string& label) {
    row["layer"] = element.layer.labels.name;
    row["label"] = label.empty() ? Json() : Json(label);
    const auto [entry, is_new] = index_.try_emplace(row.dump(), rows_.size());
    if (is_new) {
      row["cells"] = 0;
      row["objects"] = 0;
      rows_.push_back(std::move(row));
    }
    if (!counted_.emplace(entry->second, element.value, element.object).second) return;
    Json& count = rows_[entry->second][element.object != nullptr ? "objects" : "cells"];
    count = count.integer() + element.count();
  }

  [[nodiscard]] Json list() const {
    Json all = Json::list();
    all.items() = rows_;
    return all;
  }

 private:
  std::vector<Json> rows_;
  std::map<std::string, std::size_t> index_;
  std::set<std::tuple<std::size_t, std::uint32_t, const Object*>> counted_;
};

std::vector<std::string> uses_of(const Element& element, const Role& role, const Level& level) {
  const bool side_view = level.isometric_ratio == 0;
  std::vector<std::string> uses;
  if (side_view && is_shapeless_slope(element, role)) return uses;
  if (role.collision == Collision::one_way) uses.emplace_back("one_way");
  const bool slants = side_view && (role.slope ? role.slope->left != role.slope->right
                                               : has_slanted_shape(element));
  if (role.collision != Collision::none && slants) uses.emplace_back("slope");
  if (role.collision == Collision::solid && !slants) uses.emplace_back("ground");
  if (role.trigger) {
    uses.emplace_back(role.trigger == Term::ladder   ? "ladder"
                      : role.trigger == Term::hazard ? "hazard"
                                                     : "trigger");
  }
  return uses;
}

/// The uses that would do justice to a term, the likeliest first.
std::vector<std::string> uses_for(std::optional<Term> term) {
  if (term == Term::solid || term == Term::ground)
    return {"ground", "slope", "one_way", "ladder", "hazard", "trigger"};
  if (term == Term::platform || term == Term::one_way) return {"one_way"};
  if (term == Term::slope) return {"slope"};
  if (term == Term::ladder) return {"ladder"};
  if (term == Term::hazard) return {"hazard"};
  return {};
}

/// Its labels, and the names of its properties that have a value other than false.
std::vector<std::string> all_labels(const Element& element) {
  std::vector<std::string> labels;
  for (const Labels* own : element.own_labels()) {
    for (std::string& name : own->names()) labels.push_back(std::move(name));
    for (const Property& property : own->properties) {
      if (property.truth() != false && !property.names_a_kind()) labels.push_back(property.name);
    }
  }
  return labels;
}

/// The label that best tells an element from the rest of its layer.
std::string telling_label(const Element& element, const Role& role, const std::string& use) {
  if (use == "slope" && !role.slope_label.empty()) return role.slope_label;
  if (use == "ladder" || use == "hazard" || use == "trigger") return role.trigger_name;
  const std::vector<std::string> labels = all_labels(element);
  const auto found = std::find_if(labels.begin(), labels.end(), [&](const std::string& label) {
    return term_of(label) == Term::one_way;
  });
  return use == "one_way" && found != labels.end() ? *found : element.labels.type;
}

void for_each_area(const Level& level, FunctionRef<void(const Element&)> visit) {
  for (const Layer& layer : level.layers) {
    for_each_element(layer, [&](const Element& element) {
      if (element.object == nullptr || element.object->has_extent()) visit(element);
    });
  }
}

}  // namespace

Json summarise_roles(const Level& level, const Roles& roles) {
  std::map<std::string, ElementTally> tallies;
  for_each_area(level, [&](const Element& element) {
    const Role& role = roles.of(element);
    for (const std::string& use : uses_of(element, role, level))
      tallies[use].add(element, Json::object(), telling_label(element, role, use));
  });
  Json summary = Json::object();
  for (const char* use : {"ground", "one_way", "slope", "ladder", "hazard", "trigger"})
    summary[use] = tallies[use].list();
  return summary;
}

Json summarise_unused(const Level& level, const Roles& roles) {
  ElementTally tally;
  for_each_area(level, [&](const Element& element) {
    const Role& role = roles.of(element);
    if (role.is_settled) return;
    const std::vector<std::string> uses = uses_of(element, role, level);
    const auto is_listed = [&](std::optional<Term> term, const std::string& label) {
      const std::vector<std::string> wanted = uses_for(term);
      if (wanted.empty() ||
          std::find_first_of(uses.begin(), uses.end(), wanted.begin(), wanted.end()) != uses.end())
        return false;
      const Json taken_as = uses.empty() ? Json() : Json(uses[0]);
      tally.add(element, Json::object({{"looks_like", wanted[0]}, {"taken_as", taken_as}}), label);
      return true;
    };
    for (const std::string& label : all_labels(element)) {
      if (is_listed(hint_in(label), label)) return;
    }
    if (!uses.empty() || is_listed(term_of(element.layer, true), "")) return;
    // An IntGrid holds little besides collision.
    const bool is_value = element.layer.kind == Layer::Kind::int_grid &&
                          term_of(element.layer, true) != Term::scenery;
    if (element.shape != nullptr || is_value) is_listed(Term::solid, element.labels.type);
  });
  return tally.list();
}

}  // namespace feelbench::levels
