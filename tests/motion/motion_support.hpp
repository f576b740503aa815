#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "feelbench/kernel/model.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {

inline std::vector<Vec3> vectors(const Played& played, const std::string& channel) {
  const VecSlot slot{played.setup.model->layout.find(channel)->slot};
  std::vector<Vec3> all;
  for (const State& row : played.rows) all.push_back(row.get(slot));
  return all;
}

/// The rows whose `hero.events` hold `event`.
inline std::vector<int> rows_with(const Played& played, std::string_view event) {
  std::vector<int> rows;
  const std::vector<std::string> events = played.texts("hero.events");
  for (std::size_t row = 0; row < events.size(); ++row) {
    if (events[row].find(event) != std::string::npos) rows.push_back(static_cast<int>(row));
  }
  return rows;
}

/// A scenario in pixels at 60 Hz whose actor, `hero`, is 8 wide and 16 tall.
struct Stage {
  [[nodiscard]] Json point(Vec3 v) const {
    return dims == 2 ? Json::list({v.x, v.y}) : Json::list({v.x, v.y, v.z});
  }
  /// The text of a vector in a script.
  [[nodiscard]] std::string vec(Vec3 v) const {
    return dims == 2 ? fmt::format("vec({}, {})", v.x, v.y)
                     : fmt::format("vec({}, {}, {})", v.x, v.y, v.z);
  }
  [[nodiscard]] Json box(Vec3 min, Vec3 max) const {
    return Json::object({{"box", Json::object({{"min", point(min)}, {"max", point(max)}})}});
  }
  /// A box that reaches far along z.
  [[nodiscard]] Json slab(double left, double bottom, double right, double top) const {
    return box({left, bottom, -5000}, {right, top, 5000});
  }
  Json& add(Json solid) { return solids.push(std::move(solid)); }
  void add_floor() { add(slab(-5000, -16, 5000, 0)); }

  /// Gives an actor the stage's mover, and its body unless it has shapes of its own.
  [[nodiscard]] Json cast(Json actor, Vec3 position, std::vector<std::string> update) const {
    actor["position"] = point(position);
    actor["mover"]["model"] = mover;
    if (mover == "unity") {
      // A skin and steps that are slight beside the body, as the other movers' gaps are.
      for (const auto& [key, length] :
           {std::pair{"skin_width", 0.08}, {"step_offset", 0.3}, {"min_move_distance", 0.001}}) {
        if (actor["mover"].find(key) == nullptr) actor["mover"][key] = length;
      }
    }
    for (std::string& line : update) actor["machine"]["update"].push(std::move(line));
    if (actor.find("body") != nullptr && actor["body"].find("shapes") != nullptr) return actor;
    if (capsule) {
      actor["body"]["capsule"] = Json::object({{"radius", 4}, {"height", 16}});
    } else {
      actor["body"]["box"] = point({8, 16, 8});
    }
    return actor;
  }
  /// Adds a solid actor that is built like the hero.
  Json& add_solid_actor(const std::string& name, Vec3 position, std::vector<std::string> update) {
    return others[name] = cast(Json::object({{"solid", true}}), position, std::move(update));
  }

  [[nodiscard]] Played play(int frames, std::vector<std::string> update) const {
    Json scenario = extra;
    scenario["dims"] = dims;
    scenario["unit"] = "px";
    scenario["seed"] = seed;
    scenario["clock"]["frames"] = frames;
    if (scenario["clock"].find("hz") == nullptr) scenario["clock"]["hz"] = 60;
    scenario["world"] = Json::object({{"solids", solids}, {"triggers", triggers}});
    scenario["actors"] = others;
    scenario["actors"]["hero"] = cast(hero, start, std::move(update));
    return test::play(scenario.dump());
  }
  /// Adds keys, written as JSON, to the hero.
  void give(std::string_view key, std::string_view json) { hero[key] = Json::parse(json, "test"); }

  std::string mover = "godot";
  int dims = 2;
  bool capsule = false;
  int seed = 0;
  Vec3 start{};
  Json hero = Json::object();
  Json others = Json::object();
  Json extra = Json::object();  ///< Further keys of the scenario.
  Json solids = Json::list();
  Json triggers = Json::object();
};

inline constexpr const char* kFall = "vel.y = -30 if grounded else vel.y - 900 * dt";
/// No mover rests further than this from a surface.
inline constexpr double kRestingGap = 0.1;

/// Calls `test` with an empty stage for each colliding mover, body shape and dimension.
template <class Test>
void for_each_mover(const Test& test) {
  for (const char* mover : {"godot", "unity", "pixel"}) {
    for (const int dims : {2, 3}) {
      for (const bool capsule : {false, true}) {
        SCOPED_TRACE(fmt::format("{} {}D {}", mover, dims, capsule ? "capsule" : "box"));
        Stage stage{.mover = mover, .dims = dims, .capsule = capsule};
        test(stage);
      }
    }
  }
}

}  // namespace feelbench::test
