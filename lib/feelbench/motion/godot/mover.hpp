#pragma once

#include <memory>

#include "feelbench/motion/godot/settings.hpp"
#include "feelbench/motion/solid_mover.hpp"

namespace feelbench {

struct Model;

namespace godot {

/// A move over a level floor. A body that stands, or runs at a steady speed, makes the same one in
/// every frame, so the last is kept.
struct FloorMoveCache {
  /// All that the result depends on.
  struct Given {
    bool operator==(const Given&) const = default;

    double gap = 0;
    Vec3 vel;
    double dt = 0;
    double girth = 0;
    int points = 0;
    bool was_grounded = false;
    std::uint32_t revision = 0;
  };

  Given given;
  Vec3 shift;
  Vec3 vel;
  bool grounded = false;
};

/// A move among fixed solids that ended where it began, as when a body leans on a wall or stands on
/// a slope. It too is kept, since the next is likely to be the same.
struct RestCache {
  /// All that the result depends on.
  struct Given {
    bool operator==(const Given&) const = default;

    Vec3 feet;
    Vec3 vel;
    double dt = 0;
    Vec3 last_floor;
    BodyShape body;
    Tags ignored = 0;
    Layers mask = 0;
    bool was_grounded = false;
    std::uint32_t revision = 0;
  };

  Given given;
  Vec3 vel;
  Contacts contacts;
};

}  // namespace godot

/// Godot 4's `move_and_slide`. It changes `vel` as Godot does.
class GodotMover final : public TunedMover<GodotSettings> {
 public:
  static constexpr std::string_view kName = "godot";
  static constexpr std::string_view kMeaning =
      "Godot 4's move_and_slide. It changes vel as Godot does.";

  [[nodiscard]] MoverTraits traits() const override {
    return {.collides = true, .corrects_vel = true, .max_steps_per_frame = 8};
  }
  GodotMover() : TunedMover(true) {}
  void declare(Fields& mover) override { GodotSettings::declare(mover, tunables_); }
  void allocate(Builder& builder, Actor& actor) override;
  [[nodiscard]] double clearance(const State& /*state*/) const override { return 0; }
  [[nodiscard]] double touching_gap(const State& state) const override;
  [[nodiscard]] double resting_gap(const State& state) const override;
  [[nodiscard]] Vec3 up(const State& state) const override;

 private:
  void resolve(State& state, MoveContext& context) const override;
  /// Among moving solids, or with settings that scripts have changed.
  void resolve_fully(State& state, MoveContext& context) const;
  Contact go_straight(State& state, MoveContext& context, Vec3 offset) const override;
  void prepare_for_jolt(const Model& model, Actor& actor);
  void move_with(const GodotSettings& settings, State& state, MoveContext& context) const;
  void move_among_solids(const GodotSettings& settings, State& state, MoveContext& context) const;

  Block<godot::FloorMoveCache> last_floor_move_;
  Block<godot::RestCache> last_rest_;
  std::shared_ptr<const godot::jolt::Rounding> rounding_;
};

}  // namespace feelbench
