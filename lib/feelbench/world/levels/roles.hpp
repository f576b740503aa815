#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "feelbench/world/levels/conventions.hpp"
#include "feelbench/world/levels/selectors.hpp"

// Which elements of a level are solid, one-way, slopes or triggers.

namespace feelbench::levels {

/// The scenario's keys, in rising order of precedence for selectors that are equally close.
enum class RuleKind : std::uint8_t { solid, one_way, trigger, ignore };

struct RoleRule {
  RuleKind kind = RuleKind::ignore;
  Selectors selectors{};
  std::string trigger_name{};  ///< If empty, each trigger goes by its own label.
};

/// The heights of a slope's surface at its two sides, as shares of its cell or object.
struct Slope {
  double left = 0;
  double right = 0;
};

struct SlopeRule {
  Selectors selectors{};
  Slope slope{};
};

/// What an element becomes in the world. It can be both a solid and a trigger.
struct Role {
  Collision collision = Collision::none;
  std::string trigger_name{};  ///< Empty if it is no trigger.
  std::optional<Term> trigger{};
  std::vector<std::string> tags{};
  std::optional<Slope> slope{};  ///< Its shape, in place of any that it has.
  std::string slope_label{};     ///< Empty unless the level calls it a slope.
  std::string unclear_label{};   ///< A label that could mean several things, and no rule settles.
  /// Whether a selector picked it by its own label, or left it out, or it says that it is not
  /// solid. Nothing is in doubt about such an element.
  bool is_settled = false;
};

/// Gives each element of a level its role: by the scenario's rules, and then by the level's labels.
class Roles {
 public:
  Roles(std::vector<RoleRule> rules, std::vector<SlopeRule> slopes);

  /// Whether the scenario says what is solid, so that nothing else is.
  [[nodiscard]] bool names_solids() const { return has_rule(RuleKind::solid); }
  /// Makes solid whatever in `layer` has no other role.
  void set_solid_layer(const Layer& layer);
  [[nodiscard]] const Layer* solid_layer() const { return solid_layer_; }
  /// Gives a shape to the slopes that show `tile`, where no rule does.
  void set_slope(const Labels& tile, Slope slope);

  [[nodiscard]] const Role& of(const Element& element) const;

 private:
  [[nodiscard]] bool has_rule(RuleKind kind) const;
  [[nodiscard]] Role work_out(const Element& element) const;
  [[nodiscard]] Meaning by_convention(const Element& element) const;
  [[nodiscard]] std::optional<Slope> chosen_slope(const Element& element) const;

  std::vector<RoleRule> rules_;
  std::vector<SlopeRule> slopes_;
  const Layer* solid_layer_ = nullptr;
  std::map<const Labels*, Slope> tile_slopes_;
  using Key = std::tuple<const Layer*, std::uint32_t, const Object*, const Object*>;
  mutable std::map<Key, Role> known_;
};

}  // namespace feelbench::levels
