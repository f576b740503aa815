#pragma once

#include <string>
#include <vector>

#include "feelbench/world/levels/level.hpp"

// Which parts of a level are solid, one-way or triggers.

namespace feelbench::levels {

/// An object, or all the cells of a layer that hold one value.
struct Part {
  const Layer& layer;
  const Labels& labels;
  std::uint32_t value = 0;  ///< 0 for an object.
  bool has_shapes = false;  ///< Whether it shows a tile that has collision shapes.
};
Part part_of(const Layer& layer, std::uint32_t value);
Part part_of(const Layer& layer, const Object& object);

/// Each is "LAYER", "LABEL" or "LAYER:LABEL", where a label may be a value, and `*` is a wildcard.
using Selectors = std::vector<SourceText>;

/// How closely the best of `selectors` picks out a part: 0 not at all, 1 by its layer, 2 by its own
/// label, 3 by both.
int closeness(const Selectors& selectors, const Part& part);
/// Fails, listing what there is, if a selector picks out nothing in any of the file's levels.
void check_selectors(const Selectors& selectors, const LevelFile& file, const Level& level);

/// In rising order of precedence, for selectors that are equally close.
enum class Role : std::uint8_t { solid, one_way, trigger, none };

struct RoleRule {
  Role role = Role::none;
  Selectors selectors{};
  std::string trigger_name{};  ///< If empty, each trigger goes by its own label.
};

struct Casting {
  Role role = Role::none;
  std::string trigger_name{};
  std::vector<std::string> tags{};

  auto operator<=>(const Casting&) const = default;
};

/// Gives each part of a level its role.
class Roles {
 public:
  /// Without a rule for solids, what no rule picks out goes by the level's own conventions. If
  /// these do not say what is solid, this fails at `place`, listing the layers.
  Roles(const Level& level, std::vector<RoleRule> rules, const Place& place);

  [[nodiscard]] Casting of(const Part& part) const;

 private:
  [[nodiscard]] const RoleRule* closest_rule(const Part& part) const;
  [[nodiscard]] Role by_convention(const Part& part) const;
  void find_solid_layer(const Level& level, const Place& place);

  std::vector<RoleRule> rules_;
  bool follows_conventions_ = false;
  const Layer* solid_layer_ = nullptr;
};

}  // namespace feelbench::levels
