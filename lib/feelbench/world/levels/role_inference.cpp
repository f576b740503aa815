#include "feelbench/world/levels/role_inference.hpp"

#include <algorithm>
#include <set>

#include "feelbench/base/text.hpp"
#include "feelbench/world/levels/coverage.hpp"
#include "feelbench/world/levels/slopes.hpp"

namespace feelbench::levels {
namespace {

using Layers = std::vector<const Layer*>;

std::string quoted_selector(const std::string& selector) { return Json(selector).dump(); }

bool suggests_ground(std::optional<Term> term) {
  return term == Term::ground || term == Term::solid || term == Term::platform;
}

bool is_scenery(const Layer* layer) { return term_of(*layer, true) == Term::scenery; }

bool is_collision_layer(const Layer& layer) {
  return layer.kind != Layer::Kind::image &&
         full_meaning({layer, {}}).collision == Collision::solid &&
         term_of(layer, false) != Term::slope;
}

class RoleInference {
 public:
  RoleInference(const Level& level, const LevelSettings& settings, bool side_view)
      : level_(level),
        settings_(settings),
        side_view_(side_view),
        roles_(settings.rules, settings.slopes) {}

  Roles infer() && {
    if (!roles_.names_solids()) {
      if (!has_flat_solids()) choose_solid_layer();
      check_labels();
      if (side_view_) {
        check_unused_layers();
        check_unused_ground();
        check_floor();
        check_backdrops();
      }
    }
    if (side_view_ && settings_.tiles != TileShapes::cell) {
      infer_slopes(level_, roles_, settings_.file.place);
      check_slopes();
    }
    return std::move(roles_);
  }

 private:
  [[nodiscard]] bool blocks(const Element& element) const {
    return roles_.of(element).collision != Collision::none;
  }

  /// Whether it has no role so far, and could be given one.
  [[nodiscard]] bool is_open(const Element& element) const {
    const Role& role = roles_.of(element);
    return !role.is_settled && role.collision == Collision::none && !role.trigger &&
           (element.object == nullptr || element.object->has_extent());
  }

  [[nodiscard]] bool has_open(const Layer& layer) const {
    return any_element(layer, [&](const Element& element) { return is_open(element); });
  }

  [[nodiscard]] bool is_slope(const Element& element) const {
    const Role& role = roles_.of(element);
    return side_view_ && blocks(element) &&
           (role.slope || !role.slope_label.empty() || has_slanted_shape(element));
  }

  [[nodiscard]] Coverage open_cells(const Layer& layer) const {
    return {level_,
            [&](const Element& element) { return &element.layer == &layer && is_open(element); },
            settings_.file.place};
  }

  [[nodiscard]] bool is_named_for_collision() const {
    return std::ranges::any_of(level_.layers, is_collision_layer);
  }

  /// "Wall Colliders" and "Solid Platforms" may leave the floor to another layer.
  [[nodiscard]] bool has_layer_for_all_collision() const {
    return std::ranges::any_of(level_.layers, [](const Layer& layer) {
      const auto names_a_part = [](const std::string& word) {
        return term_of(word) == Term::ground || term_of(word) == Term::platform;
      };
      return is_collision_layer(layer) &&
             std::ranges::none_of(split_label(layer.labels.name), names_a_part);
    });
  }

  /// Slopes and hazards are often the only tiles with labels or shapes, in ground that has none.
  [[nodiscard]] bool has_flat_solids() const {
    const auto is_flat_solid = [&](const Element& element) {
      const Role& role = roles_.of(element);
      return role.collision == Collision::solid && !role.trigger && !is_slope(element);
    };
    return is_named_for_collision() ||
           std::any_of(level_.layers.begin(), level_.layers.end(),
                       [&](const Layer& layer) { return any_element(layer, is_flat_solid); });
  }

  [[noreturn]] void refuse(std::string_view question) const {
    const std::string place = settings_.file.place.text();
    throw UnclearLevel(
        fmt::format("{}{}it is not clear {}", place, place.empty() ? "" : ": ", question));
  }

  [[noreturn]] void refuse_layers(const Layers& candidates) const {
    std::vector<std::string> names;
    for (const Layer* layer : candidates) {
      if (suggests_ground(term_of(*layer, true)))
        names.push_back(quoted_selector(layer->labels.name));
    }
    const auto likeliest = std::min_element(
        candidates.begin(), candidates.end(),
        [](const Layer* a, const Layer* b) { return !is_scenery(a) && is_scenery(b); });
    if (names.empty()) names.push_back(quoted_selector((*likeliest)->labels.name));
    refuse(
        fmt::format("what is solid in the level '{}'; {}. Name the solid ones, as in "
                    "\"level\": {{\"file\": ..., \"solid\": [{}]}}",
                    level_.name, list_layers(level_), join(names, ", ")));
  }

  [[noreturn]] void refuse_picture(const Layer& layer) const {
    const auto commonest =
        std::max_element(layer.counts.begin(), layer.counts.end(),
                         [](const auto& a, const auto& b) { return a.second < b.second; });
    refuse(fmt::format(
        "what is solid in the level '{}', as the layer '{}' has a tile in every cell. Add to "
        "\"level\" the solid tiles by number, or else the open ones, as in \"solid\": {}, "
        "\"ignore\": [{}], which is the commonest",
        level_.name, layer.labels.name, quoted_selector(layer.labels.name),
        quoted_selector(fmt::format("{}:{}", layer.labels.name, commonest->first))));
  }

  /// IntGrids before tiles before objects. A kind that has only scenery is the last resort.
  [[nodiscard]] Layers candidate_layers() const {
    Layers scenery;
    for (const Layer::Kind kind :
         {Layer::Kind::int_grid, Layer::Kind::tiles, Layer::Kind::objects}) {
      Layers layers;
      for (const Layer& layer : level_.layers) {
        if (layer.kind == kind && has_open(layer)) layers.push_back(&layer);
      }
      if (!std::all_of(layers.begin(), layers.end(), is_scenery)) {
        if (kind == Layer::Kind::int_grid) std::erase_if(layers, is_scenery);
        return layers;
      }
      if (scenery.empty()) scenery = layers;
    }
    return scenery;
  }

  void choose_solid_layer() {
    Layers layers = candidate_layers();
    if (layers.empty()) return;
    if (layers.size() > 1) {
      // Slopes are drawn in the layer of the ground that they join.
      Layers sloped = layers;
      std::erase_if(sloped, [&](const Layer* layer) {
        return is_scenery(layer) ||
               !any_element(*layer, [&](const Element& element) { return is_slope(element); });
      });
      if (sloped.size() != 1) refuse_layers(layers);
      layers = sloped;
    }
    // An object with a name or a class may well be a spawn or a coin.
    const auto is_labelled_object = [&](const Element& element) {
      return element.object != nullptr && !element.labels.words().empty() && is_open(element);
    };
    if (any_element(*layers[0], is_labelled_object)) refuse_layers(layers);
    if (is_whole_picture(*layers[0])) refuse_picture(*layers[0]);
    check_rivals(*layers[0]);
    check_bodies(*layers[0]);
    roles_.set_solid_layer(*layers[0]);
  }

  [[nodiscard]] double cells_in_level(const Layer& layer) const {
    if (!level_.infinite) return static_cast<double>(layer.size.x) * layer.size.y;
    const Vec3 size = level_area(level_).size();
    return size.x / layer.cell_size.x * size.y / layer.cell_size.y;
  }

  /// With every cell drawn, some tiles must be sky or floor. A tiny map may be one block, though.
  [[nodiscard]] bool is_whole_picture(const Layer& layer) const {
    constexpr double kLeastCells = 256;
    if (layer.kind != Layer::Kind::tiles || layer.counts.size() < 2) return false;
    const double all = cells_in_level(layer);
    std::int64_t open = 0;
    for_each_element(layer, [&](const Element& element) {
      open += is_open(element) || blocks(element) ? element.count() : 0;
    });
    return layer.placed.empty() && all >= kLeastCells && static_cast<double>(open) >= all;
  }

  /// A layer whose names say nothing of ground is not preferred to one that lies elsewhere, and is
  /// called ground or, beside an IntGrid with a purpose of its own, is drawn in tiles.
  void check_rivals(const Layer& chosen) const {
    const auto is_called_ground = [](const Element& element) {
      const std::vector<std::string> words = element.labels.words();
      return std::any_of(words.begin(), words.end(),
                         [](const std::string& word) { return suggests_ground(hint_in(word)); });
    };
    if (suggests_ground(term_of(chosen, true)) || any_element(chosen, is_called_ground)) return;
    const bool has_purpose = chosen.kind == Layer::Kind::int_grid &&
                             join(split_label(chosen.labels.name), "") != "intgrid";
    for (const Layer& rival : level_.layers) {
      if (&rival == &chosen || rival.kind == Layer::Kind::auto_tiles || !has_open(rival)) continue;
      const std::optional<Term> term = term_of(rival, true);
      const bool is_drawn = rival.kind == Layer::Kind::tiles && term != Term::scenery;
      if ((suggests_ground(term) || (has_purpose && is_drawn)) &&
          !open_cells(rival).lies_mostly_in(open_cells(chosen)))
        refuse_layers({&chosen, &rival});
    }
  }

  /// Shapes in a layer such as "Physics" may be the true solids, and the tiles only their picture.
  void check_bodies(const Layer& chosen) const {
    static const std::set<std::string> words{"bodies", "boundaries", "hitbox", "hitboxes",
                                             "physics"};
    for (const Layer& rival : level_.layers) {
      const auto names_bodies = [&](const std::string& word) { return words.contains(word); };
      if (&rival != &chosen && rival.kind == Layer::Kind::objects && has_open(rival) &&
          std::ranges::any_of(split_label(rival.labels.name), names_bodies))
        refuse_layers({&rival, &chosen});
    }
  }

  [[noreturn]] void refuse_choice(std::string_view what, const std::string& selector) const {
    refuse(
        fmt::format("whether {0} in the level '{1}' is solid, one-way or neither. Add one of "
                    "these to \"level\": \"one_way\": {2}; \"ignore\": {2}; or \"solid\": [{3}]",
                    what, level_.name, quoted_selector(selector), solid_selectors_with(selector)));
  }

  /// `solid` takes the place of the conventions, so it has to name what they found as well.
  [[nodiscard]] std::string solid_selectors_with(const std::string& selector,
                                                 const Layer* left_out = nullptr) const {
    std::set<std::string> selectors;
    if (!selector.empty()) selectors.insert(quoted_selector(selector));
    for (const Layer& layer : level_.layers) {
      if (&layer == left_out) continue;
      const bool is_whole = !has_open(layer);
      for_each_element(layer, [&](const Element& element) {
        if (roles_.of(element).collision != Collision::solid) return;
        const std::vector<std::string> words = element.labels.words();
        const std::string own = words.empty() ? std::to_string(element.value) : words.back();
        selectors.insert(quoted_selector(is_whole || own == "0" ? layer.labels.name
                                                                : layer.labels.name + ":" + own));
      });
    }
    return join({selectors.begin(), selectors.end()}, ", ");
  }

  void check_labels() const {
    for (const Layer& layer : level_.layers) {
      for_each_element(layer, [&](const Element& element) {
        const std::string& label = roles_.of(element).unclear_label;
        if (label.empty() || (element.object != nullptr && !element.object->has_extent())) return;
        if (term_of(label) == Term::platform &&
            (!side_view_ || is_picture_of_solids(element, label)))
          return;
        refuse_choice(fmt::format("'{}'", label), label);
      });
    }
  }

  [[nodiscard]] const Coverage& solid_cells() const {
    if (!solid_cells_) {
      solid_cells_.emplace(
          level_, [&](const Element& element) { return blocks(element); }, settings_.file.place);
    }
    return *solid_cells_;
  }

  [[nodiscard]] bool is_picture_of_solids(const Element& element, const std::string& label) const {
    if (blocks(element)) return false;
    if (!pictures_.contains(label)) {
      const auto alike = [&](const Element& other) {
        return roles_.of(other).unclear_label == label && !blocks(other);
      };
      if (!Coverage(level_, alike, settings_.file.place).lies_mostly_in(solid_cells()))
        return false;
      pictures_.insert(label);
    }
    return true;
  }

  /// Refuses to leave out a layer that is named as ground, unless the solids lie where it does, or
  /// stand on it as walls do on a floor seen from above.
  void check_unused_layers() const {
    const Layer* chosen = roles_.solid_layer();
    const bool has_ground = has_layer_for_all_collision() ||
                            (chosen != nullptr && (chosen->kind == Layer::Kind::int_grid ||
                                                   suggests_ground(term_of(*chosen, true))));
    for (const Layer& layer : level_.layers) {
      const std::optional<Term> term = term_of(layer, false);
      if (term != Term::platform && (term != Term::ground || has_ground)) continue;
      const auto is_flat_solid = [&](const Element& element) {
        return roles_.of(element).collision == Collision::solid && !is_slope(element);
      };
      if (layer.kind == Layer::Kind::auto_tiles || !has_open(layer) ||
          any_element(layer, is_flat_solid))
        continue;
      const Coverage cells = open_cells(layer);
      if (cells.lies_mostly_in(solid_cells())) continue;
      if (term == Term::ground && solid_cells().lies_mostly_in(cells)) continue;
      refuse_choice(fmt::format("the layer '{}'", layer.labels.name), layer.labels.name);
    }
  }

  /// Such a layer is sky, or a floor seen from above, wherever its tiles do not say otherwise.
  [[nodiscard]] bool fills_level(const Layer& layer) const {
    double drawn = 0;
    for (const auto& count : layer.counts) drawn += static_cast<double>(count.second);
    return layer.has_cells() && drawn >= cells_in_level(layer);
  }

  [[nodiscard]] bool may_hold_ground(const Layer& layer) const {
    return layer.kind != Layer::Kind::auto_tiles && !is_scenery(&layer) && has_open(layer) &&
           !fills_level(layer);
  }

  [[nodiscard]] bool lies_apart_from_solids(const Coverage& cells) const {
    const Coverage& solids = solid_cells();
    return !cells.lies_mostly_in(solids) && (solids.cells() == 0 || !solids.lies_mostly_in(cells));
  }

  /// Its label that calls it ground, if it has one. An IntGrid is no picture, so a hint will do, as
  /// will any name of a value without which the floor has a hole.
  [[nodiscard]] std::string ground_label(const Element& element) const {
    const bool is_value = element.layer.kind == Layer::Kind::int_grid;
    for (const std::string& word : element.labels.words()) {
      if ((is_value ? hint_in(word) : term_of(word)) == Term::ground) return word;
    }
    return is_value && spans_gap(element) ? element.labels.type : "";
  }

  [[nodiscard]] bool spans_gap(const Element& value) const {
    if (!any_element(value.layer, [&](const Element& other) { return blocks(other); }))
      return false;
    const auto is_same = [&](const Element& other) {
      return &other.layer == &value.layer && other.value == value.value;
    };
    return Coverage(level_, is_same, settings_.file.place)
               .flattened()
               .cells_outside(solid_cells().flattened()) > 0;
  }

  /// Refuses to leave out what is called a wall or the like, just because other tiles are called
  /// solid.
  void check_unused_ground() const {
    if (has_layer_for_all_collision()) return;
    for (const Layer& layer : level_.layers) {
      if (!may_hold_ground(layer)) continue;
      std::set<std::string> labels;
      const auto is_unused_ground = [&](const Element& element) {
        if (&element.layer != &layer || !is_open(element)) return false;
        const std::string label = ground_label(element);
        if (!label.empty()) labels.insert(label);
        return !label.empty();
      };
      if (any_element(layer, is_unused_ground) &&
          lies_apart_from_solids({level_, is_unused_ground, settings_.file.place}))
        refuse_choice(fmt::format("'{}'", *labels.begin()),
                      layer.labels.name + ":" + *labels.begin());
    }
  }

  /// Where only a crate or a door says that it is solid, the floor is among what says nothing. It
  /// shows by stretching far beyond the solids, whatever its layer is called.
  void check_floor() const {
    constexpr std::int64_t kLeastColumns = 4;
    for (const Layer& layer : level_.layers) {
      if (!may_hold_ground(layer)) continue;
      const auto is_plain = [&](const Element& element) {
        return &element.layer == &layer && is_open(element) &&
               (element.object == nullptr ||
                (element.tileset == nullptr && element.labels.words().empty()));
      };
      const Coverage cells(level_, is_plain, settings_.file.place);
      const Coverage held = solid_cells().flattened();
      const std::int64_t bare = cells.flattened().cells_outside(held);
      if (bare < kLeastColumns || bare <= held.cells() || !lies_apart_from_solids(cells)) continue;
      const std::string name = quoted_selector(layer.labels.name);
      const std::string found = solid_selectors_with("");
      refuse(fmt::format(
          "whether the layer '{}' in the level '{}' is ground, as most of it has nothing solid "
          "under it. If it is, add to \"level\": \"solid\": [{}]; if not, {}",
          layer.labels.name, level_.name, solid_selectors_with(layer.labels.name, &layer),
          found.empty() ? "\"ignore\": " + name : "\"solid\": [" + found + "]"));
    }
  }

  /// A back wall is often drawn with the tiles of the ground, and most games collide with one
  /// layer.
  void check_backdrops() const {
    const auto is_behind = [&](const Layer& layer) {
      return layer.has_cells() && is_backdrop(layer) && &layer != roles_.solid_layer() &&
             !full_meaning({layer, {}}).collision;
    };
    for (const Layer& layer : level_.layers) {
      const auto is_in_doubt = [&](const Element& element) {
        return &element.layer == &layer && blocks(element) && !roles_.of(element).is_settled &&
               roles_.of(element).collision == Collision::solid;
      };
      if (!is_behind(layer) || !any_element(layer, is_in_doubt)) continue;
      const Coverage front(
          level_,
          [&](const Element& element) { return blocks(element) && !is_behind(element.layer); },
          settings_.file.place);
      if (front.cells() == 0 ||
          Coverage(level_, is_in_doubt, settings_.file.place).cells_outside(front) == 0)
        continue;
      refuse(
          fmt::format("whether the solid tiles of the layer '{}' in the level '{}' are only "
                      "scenery. If so, add "
                      "to \"level\": \"ignore\": {}; if not, \"solid\": [{}]",
                      layer.labels.name, level_.name, quoted_selector(layer.labels.name),
                      solid_selectors_with("")));
    }
  }

  /// Whether its slope label has a value, and only tiles with the same properties share that.
  [[nodiscard]] bool label_tells_shape(const Element& element) const {
    const std::string& label = roles_.of(element).slope_label;
    return label.find('=') != std::string::npos &&
           !any_element(element.layer, [&](const Element& other) {
             return roles_.of(other).slope_label == label &&
                    other.labels.properties != element.labels.properties;
           });
  }

  void check_slopes() const {
    std::set<std::string> entries;
    for (const Layer& layer : level_.layers) {
      for_each_element(layer, [&](const Element& element) {
        const Role& role = roles_.of(element);
        if (!is_shapeless_slope(element, role)) return;
        const bool is_telling = layer.kind == Layer::Kind::int_grid || element.object != nullptr ||
                                label_tells_shape(element);
        const std::string selector =
            is_telling ? role.slope_label : fmt::format("{}:{}", layer.labels.name, element.value);
        entries.insert(quoted_selector(selector) + ": [LEFT, RIGHT]");
      });
    }
    if (entries.empty()) return;
    refuse(fmt::format(
        "what shape the slopes in the level '{}' have. Add to \"level\": "
        "\"slopes\": {{{}}}, with the height of each side from 0 to 1: [0, 1] rises to the right, "
        "and [1, 1] is a full block",
        level_.name, join({entries.begin(), entries.end()}, ", ")));
  }

  const Level& level_;
  const LevelSettings& settings_;
  bool side_view_;
  Roles roles_;
  mutable std::optional<Coverage> solid_cells_;
  mutable std::set<std::string> pictures_;  ///< Labels that `is_picture_of_solids` has cleared.
};

}  // namespace

Roles assign_roles(const Level& level, const LevelSettings& settings, bool side_view) {
  return RoleInference(level, settings, side_view).infer();
}

}  // namespace feelbench::levels
