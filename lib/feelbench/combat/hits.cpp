#include <algorithm>
#include <utility>

#include "feelbench/combat/combat.hpp"
#include "feelbench/motion/collider.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench {
namespace {

constexpr std::size_t kHitlagField = 1;

}  // namespace

/// The boxes of one frame. All are placed before any hit is handled, so two actors can trade hits
/// and their order decides nothing.
struct Combat::Frame {
  [[nodiscard]] std::span<const TurnedBox> boxes_of(const Target& target) const {
    return hurtboxes.subspan(target.first_box, target.box_count);
  }

  State& state;
  std::span<Attack> attacks;
  std::span<Target> targets;
  std::span<Box> bounds;
  std::span<TurnedBox> hurtboxes;
  std::size_t attack_count = 0;
};

TurnedBox Combat::body_box(const State& state, const Combatant& combatant) const {
  const Actor& actor = *combatant.actor;
  const Box box = combatant.collider->bounds(state, state.get(actor.body.pos));
  Vec3 half = box.size() * 0.5;
  if (dims_ == 2) half.z = 0;
  return {box.centre(), half};
}

void Combat::each_clip_box(const State& state, const Actor& actor,
                           const std::vector<ClipBox>& boxes, BoxVisitor visit) const {
  const int frame = actor.machine.clip(state).frame;
  for (const ClipBox& box : boxes) {
    if (!box.live_on(frame)) continue;
    const Stance stance = stance_of(state[actor.body.facing], dims_);
    visit({state.get(actor.body.pos) + to_world(stance, box.offset), box.size * 0.5, stance}, &box);
  }
}

void Combat::each_hitbox(const State& state, const Combatant& combatant, BoxVisitor visit) const {
  const Clip* clip = combatant.actor->machine.clip(state).clip;
  if (clip != nullptr) each_clip_box(state, *combatant.actor, clip->hitboxes, visit);
}

void Combat::each_hurtbox(const State& state, const Combatant& combatant, BoxVisitor visit) const {
  if (state.flag(combatant.intangible) || combatant.actor->playback) return;
  const Clip* clip = combatant.actor->machine.clip(state).clip;
  if (clip != nullptr && clip->replaces_hurtboxes) {
    each_clip_box(state, *combatant.actor, clip->hurtboxes, visit);
  } else {
    visit(body_box(state, combatant), nullptr);
  }
}

void Combat::step(State& state) const {
  Frame frame{state, state.all(attacks_), state.all(targets_), state.all(target_bounds_),
              state.all(hurtboxes_)};
  for (const std::uint32_t attacker : armed_) gather_attacks(frame, attacker);
  if (frame.attack_count == 0) return;
  gather_targets(frame);
  hash_.build(state, frame.bounds);
  for (const Attack& attack : frame.attacks.first(frame.attack_count)) {
    attack.swing == 0 ? shoot(frame, attack) : swing(frame, attack);
  }
}

void Combat::gather_attacks(Frame& frame, std::uint32_t attacker) const {
  State& state = frame.state;
  const Combatant& combatant = combatants_[attacker];
  const Actor& actor = *combatant.actor;
  if (actor.machine.take_clip_change(state)) {
    const std::span<std::uint64_t> struck = state.all(combatant.struck);
    std::fill(struck.begin(), struck.end(), 0);
  }
  const auto add = [&](const TurnedBox& box, double range, int number, const Payload& payload) {
    const std::span<double> fields =
        state.all(attack_fields_)
            .subspan(frame.attack_count * field_names_.size(), field_names_.size());
    std::fill(fields.begin(), fields.end(), 0);
    for (const Payload::Field& field : payload.fields) {
      fields[field.index] = field.value.evaluate(state);
    }
    frame.attacks[frame.attack_count++] = {box,
                                           state.get(actor.body.pos),
                                           state.get(actor.body.vel),
                                           state[actor.body.facing],
                                           range,
                                           attacker,
                                           static_cast<std::uint32_t>(number)};
  };
  each_hitbox(state, combatant, [&](const TurnedBox& box, const ClipBox* declared) {
    const Clip* clip = actor.machine.clip(state).clip;
    const std::vector<Payload>& payloads = combatant.hitboxes[clip - combatant.chart->clips.data()];
    add(box, 0, declared->swing, payloads[declared - clip->hitboxes.data()]);
  });
  for (std::size_t index = 0; index < combatant.shots.size(); ++index) {
    if (!std::exchange(state.all(combatant.shooting)[index], false)) continue;
    const Shot& shot = combatant.chart->shots[index];
    const Stance stance = stance_of(state[actor.body.facing], dims_);
    const Vec3 muzzle = shot.offset ? state.get(actor.body.pos) + to_world(stance, *shot.offset)
                                    : body_box(state, combatant).centre;
    add({muzzle, {}, stance}, shot.range, 0, combatant.shots[index]);
  }
}

void Combat::gather_targets(Frame& frame) const {
  std::size_t count = 0;
  std::uint32_t boxes = 0;
  for (std::uint32_t index = 0; index < combatants_.size(); ++index) {
    const std::uint32_t first = boxes;
    each_hurtbox(frame.state, combatants_[index], [&](const TurnedBox& box, const ClipBox*) {
      frame.bounds[count] =
          boxes == first ? box.bounds() : frame.bounds[count].joined(box.bounds());
      frame.hurtboxes[boxes++] = box;
    });
    if (boxes != first) frame.targets[count++] = {index, first, boxes - first};
  }
  frame.bounds = frame.bounds.first(count);
}

void Combat::swing(Frame& frame, const Attack& attack) const {
  const std::span<std::uint64_t> struck = frame.state.all(combatants_[attack.attacker].struck)
                                              .subspan((attack.swing - 1) * words_per_swing_);
  for (const std::uint32_t index : hash_.query(frame.state, frame.bounds, attack.box.bounds())) {
    const Target& target = frame.targets[index];
    std::uint64_t& word = struck[target.combatant / 64];
    const std::uint64_t bit = std::uint64_t{1} << (target.combatant % 64);
    if (target.combatant == attack.attacker || (word & bit) != 0) continue;
    const std::span<const TurnedBox> boxes = frame.boxes_of(target);
    const auto touched = [&](const TurnedBox& box) { return attack.box.meets(box); };
    if (std::none_of(boxes.begin(), boxes.end(), touched)) continue;
    word |= bit;
    land(frame, attack, combatants_[target.combatant]);
  }
}

void Combat::shoot(Frame& frame, const Attack& attack) const {
  State& state = frame.state;
  const Vec3 from = attack.box.centre;
  const Vec3 direction = attack.box.axes[0];
  const QueryFilter filter = combatants_[attack.attacker].collider->filter(state);
  const std::optional<RayHit> wall = world_->raycast(
      from, direction * attack.range, state.moment.game_now, filter.ignored, 0, filter.mask);
  double reach = wall ? wall->distance : attack.range;
  // Going a few cells at a time, the search ends at the first victim whatever lies beyond.
  const double cell = hash_.cell(state);
  const auto crowd = static_cast<double>(frame.bounds.size());
  const double stride = cell > 0 ? std::max(2 * cell, reach / crowd) : reach;
  const Combatant* victim = nullptr;
  for (int leg = 0; leg == 0 || leg * stride < reach; ++leg) {
    const Vec3 begin = from + direction * (leg * stride);
    const Vec3 end = from + direction * ((leg + 1) * stride);
    const Box area{lowest_parts(begin, end), highest_parts(begin, end)};
    for (const std::uint32_t index : hash_.query(state, frame.bounds, area)) {
      const Target& target = frame.targets[index];
      if (target.combatant == attack.attacker) continue;
      for (const TurnedBox& box : frame.boxes_of(target)) {
        const double distance = box.ray_distance(from, direction).value_or(kInfinity);
        if (distance > reach || (distance == reach && (victim != nullptr || wall))) continue;
        reach = distance;
        victim = &combatants_[target.combatant];
      }
    }
  }
  state.set(combatants_[attack.attacker].shot_end, from + direction * reach);
  if (victim != nullptr) land(frame, attack, *victim);
}

void Combat::land(Frame& frame, const Attack& attack, const Combatant& victim) const {
  State& state = frame.state;
  const Combatant& attacker = combatants_[attack.attacker];
  const auto index = static_cast<std::size_t>(&attack - frame.attacks.data());
  const std::span<const double> fields =
      state.all(attack_fields_).subspan(index * field_names_.size(), field_names_.size());
  const auto show = [&](const Combatant& to, Vec3 pos, Vec3 vel, double facing, Vec3 normal) {
    state.set(to.actor->other.pos, pos);
    state.set(to.actor->other.vel, vel);
    state.set(to.actor->other.normal, normal);
    state[to.other_facing] = facing;
    for (std::size_t i = 0; i < fields.size(); ++i) state[to.other_fields[i]] = fields[i];
    state[to.actor->frozen] = std::max(state[to.actor->frozen], std::floor(fields[kHitlagField]));
  };
  const BodySlots& body = victim.actor->body;
  show(victim, attack.pos, attack.vel, attack.facing, attack.box.axes[0]);
  show(attacker, state.get(body.pos), state.get(body.vel), state[body.facing], -attack.box.axes[0]);
  victim.actor->machine.dispatch(state, victim.damaged);
  attacker.actor->machine.dispatch(state, attacker.hit_dealt);
}

}  // namespace feelbench
