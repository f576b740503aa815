#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/interaction/amount.hpp"
#include "feelbench/interaction/crafting.hpp"

namespace feelbench::interact {

using Event = std::uint32_t;

/// What the rest of the library tells this system about an actor.
struct ActorLink {
  std::string name;
  Place place;
  VecSlot pos;
  VecSlot vel;
  VecSlot motion;
  Slot frozen = 0;
  script::Scope* scope = nullptr;
  /// The `interact` button's presses, if there is anything to interact with.
  std::optional<Slot> pressed{};
  /// Stops the body, and ends any route.
  std::function<void(State&)> halt{};
  std::function<void(State&, Vec3 to)> teleport{};
  /// The id of an event, at load.
  std::function<Event(const std::string& name)> event{};
  /// Sends an event about something at a position, and with a velocity.
  std::function<void(State&, Event, Vec3 pos, Vec3 vel)> send{};
};

/// How an attempt to interact ended. All after `used` are refusals.
enum class Result : std::uint8_t {
  none,
  started,
  used,
  out_of_range,
  wrong_tool,
  not_allowed,
  depleted,
  lacks_items,
  no_room,
  queue_full,
  healthy,
  busy,
  interrupted,
};
inline constexpr std::array<std::string_view, 13> kResultNames{
    "",           "started",     "used",    "out_of_range", "wrong_tool", "not_allowed",
    "depleted",   "lacks_items", "no_room", "queue_full",   "healthy",    "busy",
    "interrupted"};

/// A site's index, or past the sites an agent's, for what it dropped.
using Target = std::int32_t;
inline constexpr Target kNoTarget = -1;
inline constexpr Target kNearest = -2;

struct UseResult {
  Result result = Result::none;
  Target target = kNoTarget;
  std::int32_t item = -1;  ///< The one that was lacking.
};

/// The part of an agent's state that is no channel.
struct Activity {
  Ticks use_ends = 0;
  Ticks died_at = 0;
  Target in_use = kNoTarget;
  Target request = kNoTarget;  ///< What a script asked for, not yet tried.
  std::int32_t tool = -1;
  /// In this frame: how a use that takes time ended, and what came of a new attempt.
  UseResult ended{};
  UseResult tried{};
  std::int32_t uses = 0;
  std::int32_t refusals = 0;
  std::int32_t deaths = 0;
  std::int32_t full_bags = 0;
};

/// What one death left on the ground.
struct Bag {
  Inventory contents;
  VecSlot pos;
};

/// An actor's part in the economy.
struct Agent {
  /// Deaths whose drops can lie in different places. After more, the oldest joins the newest.
  static constexpr std::size_t kBags = 4;

  /// A site as one agent finds it.
  struct Terms {
    bool visible = false;
    std::optional<script::Expression> condition{};
    std::vector<std::vector<Amount>> amounts{};  ///< Of each effect.
    std::vector<Event> raised{};
    Event used = 0;
    Event noise = 0;
  };
  struct Channels {
    Slot grounded = 0;
    Slot health = 0;
    Slot dead = 0;
    Slot busy = 0;
    Slot waiting = 0;
    Slot carried = 0;
    Slot at_risk = 0;
    Slot banked = 0;
    Slot lost = 0;
    Slot queue_length = 0;
    Slot queue_time = 0;
    Slot drop_value = 0;
    VecSlot drop_pos;
  };
  struct Events {
    Event died = 0;
    Event respawned = 0;
    Event looted = 0;
    std::array<Event, kResultNames.size()> refused{};
    std::vector<Event> crafted;
  };

  [[nodiscard]] bool is_dead(const State& state) const { return state.flag(channels.dead); }
  [[nodiscard]] bool stands_still(const State& state) const;
  /// Brings the channels that sum up its inventory and queue up to date.
  void tally(State& state) const;
  /// Sends an event about something that stands still at `pos`.
  void tell(State& state, Event event, Vec3 pos) const;
  /// Changes health, within its bounds, and says whether it did change.
  bool heal(State& state, double amount) const;
  /// Dies once health is gone, stays frozen while dead, and respawns when that is due.
  void live(State& state) const;
  /// The nearest of its bags that holds anything, or null.
  [[nodiscard]] const Bag* nearest_bag(const State& state, Vec3 to) const;
  /// Takes all that fits from one of `owner`'s bags, the most valuable first.
  bool loot(State& state, const Agent& owner, const Bag& bag) const;

  const AgentDefinition* definition = nullptr;
  const Items* items = nullptr;
  ActorLink actor;
  double max_health = 0;  ///< Infinite where `health` is the user's own var, and so kills nobody.
  double drop_range = 0;
  Vec3 respawn_pos;
  Inventory inventory;
  CraftQueue queue;
  std::vector<Bag> bags;  ///< The newest first.
  Block<Activity> activity;
  Channels channels;
  Events events;
  std::vector<Terms> terms;  ///< For each site.

 private:
  void die(State& state) const;
  void drop_everything(State& state) const;
  void tally_bags(State& state) const;
};

}  // namespace feelbench::interact
