#pragma once

#include <string>
#include <vector>

#include "feelbench/base/function_ref.hpp"
#include "feelbench/combat/shapes.hpp"
#include "feelbench/geometry/box_hash.hpp"
#include "feelbench/kernel/actor.hpp"
#include "feelbench/kernel/system.hpp"
#include "feelbench/motion/collider.hpp"

namespace feelbench {

/// Hitboxes and shots against hurtboxes. combat.cpp builds it, and combat_hits.cpp runs it.
class Combat final : public System {
 public:
  void allocate(Builder& builder) override;
  void link(Builder& builder) override;
  [[nodiscard]] SystemTraits traits() const override {
    if (most_attacks_ == 0) return {};
    return {.stage = Stage::simulation, .couples_actors = true};
  }
  void step(State& state) const override;
  void draw(const State& state, DrawList& list) const override;

 private:
  /// What one hitbox or shot carries.
  struct Payload {
    struct Field {
      std::uint32_t index;  ///< In `field_names_`.
      script::Expression value;
    };
    std::vector<Field> fields;
  };

  struct Combatant {
    Actor* actor = nullptr;
    const Chart* chart = nullptr;
    const Collider* collider = nullptr;
    Slot intangible = 0;
    Slot other_facing = 0;
    std::vector<Slot> other_fields{};
    EventId damaged = 0;
    EventId hit_dealt = 0;
    std::vector<std::vector<Payload>> hitboxes{};  ///< By clip.
    std::vector<Payload> shots{};
    Block<bool> shooting{};  ///< By shot.
    VecSlot shot_end{};
    /// For each swing of the playing clip, a bit for each combatant that it has hit.
    Block<std::uint64_t> struck{};
  };

  /// A live hitbox or a shot, as it stood before any of the frame's hits was handled.
  struct Attack {
    TurnedBox box;  ///< A shot runs from its centre along its first axis.
    Vec3 pos;
    Vec3 vel;
    double facing = 0;
    double range = 0;
    std::uint32_t attacker = 0;
    std::uint32_t swing = 0;  ///< 0 for a shot.
  };
  /// A combatant who can be hit in this frame.
  struct Target {
    std::uint32_t combatant = 0;
    std::uint32_t first_box = 0;
    std::uint32_t box_count = 0;
  };
  struct Frame;
  using BoxVisitor = FunctionRef<void(const TurnedBox&, const ClipBox*)>;

  void name_fields(const Builder& builder);
  void allocate_combatant(Builder& builder, Actor& actor);
  void allocate_weapons(Builder& builder, Combatant& combatant);
  void name_box_channels(Layout& layout, std::size_t index) const;
  [[nodiscard]] Payload compile_payload(const std::vector<HitField>& data,
                                        const script::Scope& scope) const;

  [[nodiscard]] TurnedBox body_box(const State& state, const Combatant& combatant) const;
  void each_clip_box(const State& state, const Actor& actor, const std::vector<ClipBox>& boxes,
                     BoxVisitor visit) const;
  void each_hitbox(const State& state, const Combatant& combatant, BoxVisitor visit) const;
  void each_hurtbox(const State& state, const Combatant& combatant, BoxVisitor visit) const;
  void gather_attacks(Frame& frame, std::uint32_t attacker) const;
  void gather_targets(Frame& frame) const;
  void swing(Frame& frame, const Attack& attack) const;
  void shoot(Frame& frame, const Attack& attack) const;
  void land(Frame& frame, const Attack& attack, const Combatant& victim) const;

  int dims_ = 3;
  const World* world_ = nullptr;
  std::vector<Combatant> combatants_;
  std::vector<std::uint32_t> armed_;
  /// The names of all hits' data. The first two are `damage` and `hitlag`.
  std::vector<std::string> field_names_;
  std::size_t most_attacks_ = 0;
  std::size_t most_hurtboxes_ = 0;
  std::size_t words_per_swing_ = 0;

  Block<Attack> attacks_;
  Block<double> attack_fields_;
  Block<Target> targets_;
  Block<Box> target_bounds_;
  Block<TurnedBox> hurtboxes_;
  BoxHash hash_;
};

}  // namespace feelbench
