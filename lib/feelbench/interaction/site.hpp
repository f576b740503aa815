#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/interaction/inventory.hpp"
#include "feelbench/interaction/stock.hpp"

namespace feelbench::interact {

/// One end of a move.
struct Holder {
  const Inventory* inventory = nullptr;  ///< Null for the actor who uses the site.
  bool is_stash = false;
};

struct Effect {
  const EffectDefinition* definition = nullptr;
  /// The item or recipe of each of the definition's amounts.
  std::vector<std::size_t> subjects{};
  Holder from{};
  Holder to{};
};

/// A node or a station, with its names resolved.
struct Site {
  [[nodiscard]] const std::string& name() const { return definition->name.text; }

  const SiteDefinition* definition = nullptr;
  Vec3 pos;
  double range = 0;
  Ticks time = 0;
  std::vector<std::size_t> tools;
  std::vector<Stack> cost;
  std::vector<Effect> effects;
  std::optional<Stock> stock;
  std::optional<Inventory> inventory;
};

}  // namespace feelbench::interact
