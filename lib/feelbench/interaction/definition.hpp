#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/settings/settings.hpp"

// Items, recipes, nodes and stations as a scenario writes them, before any name is resolved.

namespace feelbench::interact {

/// The largest count that can be written or asked for. Sums of such counts stay exact.
inline constexpr std::int64_t kMostItems = 1'000'000'000'000;

/// Where `name` stands in `known`. Fails, with the nearest name, if it is not there.
std::size_t index_of(const SourceText& name, const std::vector<std::string>& known,
                     std::string_view kind);

struct ItemDefinition {
  SourceText name;
  double value = 1;
};

struct StackDefinition {
  SourceText item;
  std::int64_t count = 0;
};

struct StorageDefinition {
  std::vector<StackDefinition> contents;
  std::int64_t capacity = kMostItems;
  bool given = false;
};

struct RecipeDefinition {
  SourceText name;
  std::vector<StackDefinition> inputs{};
  std::vector<StackDefinition> outputs{};
  double time = 0;
  std::vector<SourceText> stations{};
};

/// An amount of an item, of a recipe or of health: one expression, or one for each class.
struct AmountDefinition {
  struct ForClass {
    std::string name;
    SourceText amount;
  };

  SourceText of;
  SourceText otherwise{"0", {}};
  std::vector<ForClass> classes{};
};

enum class Verb : std::uint8_t { add, move, craft, heal, raise };

struct EffectDefinition {
  Verb verb = Verb::add;
  /// For a move, empty means everything.
  std::vector<AmountDefinition> amounts;
  SourceText from;
  SourceText to;
  SourceText event;
};

/// A point given by position, by cell, or as a level's marker.
struct SpotDefinition {
  enum class Kind : std::uint8_t { none, position, cell, marker };

  Kind kind = Kind::none;
  Vec3 point;
  SourceText marker;
  Place place;
};

struct StockDefinition {
  enum class Start : std::uint8_t { used, empty };

  std::int64_t size = -1;  ///< Negative for a node that never runs out.
  std::optional<double> regrow_time;
  std::int64_t regrow_amount = 1;
  Start regrow_when = Start::used;
};

/// A node or a station.
struct SiteDefinition {
  SourceText name;
  bool is_node = false;
  SpotDefinition spot;
  std::optional<double> range;
  std::vector<SourceText> tools;
  std::vector<SourceText> users;
  SourceText condition;
  std::vector<StackDefinition> cost;
  double time = 0;
  double noise = 0;
  std::vector<EffectDefinition> effects;
  StorageDefinition storage;
  StockDefinition stock;
  bool stash = false;
};

/// An actor's own keys.
struct AgentDefinition {
  void declare(Fields& actor);

  bool given = false;  ///< Whether the actor has any of them.
  SourceText tool;
  std::string class_name;
  std::optional<double> health;
  std::optional<double> max_health;
  StorageDefinition storage;
  int queue_size = 16;
  std::optional<double> drop_range;
  std::optional<double> respawn_after;
  SpotDefinition respawn_spot;
};

/// The keys at the top of a scenario.
struct Definition {
  void declare(Fields& scenario);
  /// Fails if the tables that pair actors, sites and items would be too large.
  void check_size(std::size_t actors) const;
  [[nodiscard]] bool empty() const { return items.empty() && recipes.empty() && sites.empty(); }

  std::vector<ItemDefinition> items;
  std::vector<RecipeDefinition> recipes;
  std::vector<SiteDefinition> sites;  ///< In name order.
};

}  // namespace feelbench::interact
