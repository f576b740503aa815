#pragma once

#include <array>
#include <cmath>
#include <string_view>

#include "feelbench/base/random.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench::test {

inline constexpr auto kRigidGrounds =
    std::to_array<std::string_view>({"flat", "wall", "ceiling", "ledge", "ramp", "valley", "tiles",
                                     "platform", "boulder", "chain"});
inline constexpr auto kRigidBodies = std::to_array<std::string_view>({"box", "circle", "capsule"});

/// Makes a 2D scenario in which a rigid body runs right, jumps and turns back.
class RandomRigidCase {
 public:
  explicit RandomRigidCase(std::uint64_t seed) : random_(seed, "rigid") {}

  Json make(std::string_view ground, std::string_view body) {
    Json scenario = Json::object({{"dims", 2}});
    const double hz = one_of({30, 50, 50, 60, 120});
    scenario["clock"] = Json::object({{"hz", hz}, {"frames", 3 * hz}});
    scenario["world"]["solids"] = solids(ground);
    Json hero = Json::object({{"position", Json::list({0, draw(0.05, 1)})}});
    hero["body"] = shape(body);
    hero["mover"] = mover();
    hero["machine"]["update"] = script(scenario["params"], hero.at("mover").at("mass").number());
    hero["input"] = input(hz);
    scenario["actors"]["hero"] = hero;
    return scenario;
  }

 private:
  double draw(double low, double high) { return random_.uniform(low, high); }
  double one_of(std::initializer_list<double> values) {
    return values.begin()[random_.below(values.size())];
  }
  static Json pair(double x, double y) { return Json::list({x, y}); }
  static Json slab(double left, double bottom, double right, double top) {
    return Json::object(
        {{"box", Json::object({{"min", pair(left, bottom)}, {"max", pair(right, top)}})}});
  }
  static Json wedge(double foot, double peak, double height) {
    return Json::object(
        {{"convex", Json::list({pair(foot, 0), pair(peak, 0), pair(peak, height)})}});
  }

  Json solids(std::string_view ground) {
    const double near = draw(1.5, 4);
    const double size = draw(0.5, 2);
    Json floor = slab(-40, -1, ground == "ledge" ? near : 40, 0);
    floor["friction"] = one_of({0.02, 0.4, 0.4, 1});
    floor["bounciness"] = one_of({0, 0, 0, size / 3});
    if (ground == "platform") floor["velocity"] = pair(near - 2.75, size - 1.25);
    Json all = Json::list();
    if (ground == "tiles") {
      for (int i = -15; i < 25; ++i) all.push(slab(i * size - 0.1, -1, (i + 1) * size - 0.1, 0));
    } else if (ground == "chain") {
      floor.erase("box");
      floor["chain"] = Json::list({pair(40, 0), pair(near + 6, 0), pair(near + 3, size),
                                   pair(near, 0), pair(near / 2, 0), pair(-40, 0)});
      all.push(floor);
    } else {
      all.push(floor);
    }
    if (ground == "wall") all.push(slab(near, 0, near + 5, 12));
    if (ground == "ceiling") all.push(slab(-10, 3 + size / 2, 2 * near, 6));
    if (ground == "ledge") all.push(slab(-40, -6, 40, -2 * size));
    if (ground == "ramp" || ground == "valley") all.push(wedge(near, near + 10, 6 * size));
    if (ground == "valley") all.push(wedge(-1, -11, 2 * near));
    if (ground == "boulder") {
      all.push(Json::object(
          {{"circle", Json::object({{"centre", pair(near + 2, -size)}, {"radius", size + 0.6}})}}));
    }
    return all;
  }

  Json shape(std::string_view body) {
    const double width = draw(0.4, 1);
    const double height = body == "circle" ? width : draw(1.1, 1.9);
    if (body == "box") return Json::object({{"box", pair(width, height)}});
    return Json::object({{"capsule", Json::object({{"radius", width / 2}, {"height", height}})}});
  }

  Json mover() {
    return Json::object({{"model", "rigid"},
                         {"mass", draw(0.5, 3)},
                         {"gravity_scale", draw(1, 5)},
                         {"friction", one_of({0, 0.1, 0.4, 0.4})},
                         {"linear_damping", one_of({0, 0, 0.8, 3})},
                         {"continuous", random_.below(2) == 0}});
  }

  Json script(Json& params, double mass) {
    params["speed"] = draw(3, 9);
    const double jump = draw(5, 13);
    const std::uint64_t rule = random_.below(5);
    if (rule < 2) {
      params["jump_velocity"] = jump;
      return Json::list(
          {"vel.x = input.move.x * speed", "if pressed(jump): vel.y = jump_velocity"});
    }
    params["jump_impulse"] = jump * mass;
    if (rule < 4) params["gain"] = draw(3, 10) * mass;
    return Json::list({rule < 4 ? "add_force(vec((input.move.x * speed - vel.x) * gain, 0))"
                                : "pos.x += input.move.x * speed * dt",
                       "if pressed(jump): add_impulse(vec(0, jump_impulse))"});
  }

  Json input(double hz) {
    const auto change = [&](double from, double to, std::string_view name, const Json& value) {
      Json one = Json::object({{"frame", std::round(draw(from, to) * hz)}});
      one[name] = value;
      return one;
    };
    return Json::list({change(0.1, 0.5, "move", pair(1, 0)), change(0.8, 1.5, "jump", true),
                       change(1.6, 1.7, "jump", false), change(1.8, 2.2, "move", pair(-1, 0)),
                       change(2.3, 2.8, "move", pair(0, 0))});
  }

  Random random_;
};

}  // namespace feelbench::test
