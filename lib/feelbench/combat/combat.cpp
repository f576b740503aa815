#include "feelbench/combat/combat.hpp"

#include <algorithm>

#include "feelbench/base/text.hpp"
#include "feelbench/kernel/builder.hpp"
#include "feelbench/kernel/draw_list.hpp"

namespace feelbench {
namespace {

bool is_armed(const Chart& chart) {
  return !chart.shots.empty() ||
         std::any_of(chart.clips.begin(), chart.clips.end(),
                     [](const Clip& clip) { return !clip.hitboxes.empty(); });
}

/// Such a machine must load even where nothing can hit it.
bool expects_hits(const Machine& machine) {
  const std::vector<SourceText> events = machine.listened_events();
  return !machine.chart().clips.empty() ||
         std::any_of(events.begin(), events.end(), [](const SourceText& name) {
           return event_matches("damaged", event_prefix(name.text));
         });
}

/// Another system may have named a part of `other` already.
Slot other_number(Layout& layout, const Actor& actor, const std::string& part) {
  const std::string name = fmt::format("{}.other.{}", actor.name, part);
  const Channel* present = layout.find(name);
  return present != nullptr ? present->slot : layout.number(name, 0, {.traced = false});
}

void append_box(std::string& out, const TurnedBox& box, int dims) {
  for (const Vec3 vector : {box.centre, box.half * 2}) {
    for (int axis = 0; axis < dims; ++axis) {
      append_number(out, vector[axis]);
      out += ':';
    }
  }
  append_number(out, facing_of(box.axes[0], dims));
}

}  // namespace

void Combat::name_fields(const Builder& builder) {
  field_names_ = {"damage", "hitlag"};
  const auto add = [&](const std::vector<HitField>& data) {
    for (const HitField& field : data) {
      const std::string& name = field.name.text;
      if (name == "pos" || name == "vel" || name == "normal" || name == "facing") {
        fail(field.name.place, "other.{} describes the attacker; give this value another name",
             name);
      }
      if (std::find(field_names_.begin(), field_names_.end(), name) != field_names_.end()) continue;
      field_names_.push_back(name);
    }
  };
  for (const auto& actor : builder.model().actors) {
    for (const Shot& shot : actor->machine.chart().shots) add(shot.data);
    for (const Clip& clip : actor->machine.chart().clips) {
      for (const ClipBox& box : clip.hitboxes) add(box.data);
    }
  }
}

void Combat::allocate(Builder& builder) {
  Model& model = builder.model();
  dims_ = model.dims;
  world_ = model.world.get();
  words_per_swing_ = (model.actors.size() + 63) / 64;
  name_fields(builder);
  const bool fighting =
      std::any_of(model.actors.begin(), model.actors.end(),
                  [](const auto& actor) { return is_armed(actor->machine.chart()); });
  for (const auto& actor : model.actors) {
    const Layout::Owner owner(model.layout, actor->name);
    Block<bool> shooting;
    if (fighting || expects_hits(actor->machine)) {
      allocate_combatant(builder, *actor);
      if (fighting) name_box_channels(model.layout, combatants_.size() - 1);
      shooting = combatants_.back().shooting;
    }
    builder.scope(*actor).define_function(
        {"shoot(shot: shot)", "", "shots"},
        [&chart = actor->machine.chart(), shooting](script::Call& call) {
          const std::uint32_t shot = index_of_named(chart.shots, call.label(0), "shot");
          call.emit([shooting, shot](State& state) { state.all(shooting)[shot] = true; });
          return script::Value::none();
        });
  }
  if (!fighting) return;
  attacks_ = model.layout.scratch_block<Attack>(most_attacks_);
  attack_fields_ = model.layout.scratch_block<double>(most_attacks_ * field_names_.size());
  targets_ = model.layout.scratch_block<Target>(combatants_.size());
  target_bounds_ = model.layout.scratch_block<Box>(combatants_.size());
  hurtboxes_ = model.layout.scratch_block<TurnedBox>(most_hurtboxes_);
  hash_.allocate(model.layout, combatants_.size());
}

void Combat::allocate_combatant(Builder& builder, Actor& actor) {
  Layout& layout = builder.layout();
  Combatant combatant{.actor = &actor,
                      .chart = &actor.machine.chart(),
                      .intangible = layout.number(actor.name + ".intangible", 0,
                                                  {.traced = false, .writable = true}),
                      .other_facing = other_number(layout, actor, "facing"),
                      .damaged = actor.machine.event("damaged")};
  for (const std::string& name : field_names_) {
    combatant.other_fields.push_back(other_number(layout, actor, name));
  }
  std::size_t hurtboxes = 1;
  for (const Clip& clip : combatant.chart->clips) {
    hurtboxes = std::max(hurtboxes, clip.hurtboxes.size());
  }
  most_hurtboxes_ += hurtboxes;
  if (is_armed(*combatant.chart)) allocate_weapons(builder, combatant);
  combatant.collider = combatant.actor->components.find<Collider>();
  combatants_.push_back(std::move(combatant));
}

void Combat::allocate_weapons(Builder& builder, Combatant& combatant) {
  Layout& layout = builder.layout();
  const Chart& chart = *combatant.chart;
  armed_.push_back(static_cast<std::uint32_t>(combatants_.size()));
  combatant.hit_dealt = combatant.actor->machine.event("hit_dealt");
  std::size_t hitboxes = 0;
  std::size_t swings = 0;
  for (const Clip& clip : chart.clips) {
    hitboxes = std::max(hitboxes, clip.hitboxes.size());
    for (const ClipBox& box : clip.hitboxes) swings = std::max<std::size_t>(swings, box.swing);
  }
  most_attacks_ += hitboxes + chart.shots.size();
  combatant.struck = layout.block<std::uint64_t>(swings * words_per_swing_);
  if (chart.shots.empty()) return;
  combatant.shooting = layout.block<bool>(chart.shots.size());
  combatant.shot_end = layout.vector(combatant.actor->name + ".shot_end");
}

void Combat::name_box_channels(Layout& layout, std::size_t index) const {
  const Combatant& combatant = combatants_[index];
  const auto add = [&](const char* name, auto each_box) {
    layout.text(combatant.actor->name + name, [this, index, each_box](const State& state,
                                                                      std::string& out) {
      const std::size_t start = out.size();
      (this->*each_box)(state, combatants_[index], [&](const TurnedBox& box, const ClipBox*) {
        if (out.size() > start) out += ' ';
        append_box(out, box, dims_);
      });
    });
  };
  if (combatant.struck.count != 0) add(".hitboxes", &Combat::each_hitbox);
  add(".hurtboxes", &Combat::each_hurtbox);
}

Combat::Payload Combat::compile_payload(const std::vector<HitField>& data,
                                        const script::Scope& scope) const {
  Payload payload;
  for (const HitField& field : data) {
    const auto name = std::find(field_names_.begin(), field_names_.end(), field.name.text);
    payload.fields.push_back({static_cast<std::uint32_t>(name - field_names_.begin()),
                              script::compile_expression(field.value, scope)});
  }
  return payload;
}

void Combat::link(Builder& builder) {
  for (const std::uint32_t index : armed_) {
    Combatant& combatant = combatants_[index];
    const Layout::Owner owner(builder.layout(), combatant.actor->name);
    const script::Scope& scope = builder.scope(*combatant.actor);
    for (const Clip& clip : combatant.chart->clips) {
      std::vector<Payload>& payloads = combatant.hitboxes.emplace_back();
      for (const ClipBox& box : clip.hitboxes) payloads.push_back(compile_payload(box.data, scope));
    }
    for (const Shot& shot : combatant.chart->shots) {
      combatant.shots.push_back(compile_payload(shot.data, scope));
    }
  }
}

void Combat::draw(const State& state, DrawList& list) const {
  if (most_attacks_ == 0) return;
  for (const Combatant& combatant : combatants_) {
    const auto as = [&](Geom::Role role) {
      return [&, role](const TurnedBox& box, const ClipBox*) {
        const auto& [forward, up, side] = box.axes;
        list.geoms.push_back({role, combatant.actor->name, box.centre,
                              box_corners(forward * box.half.x, up * box.half.y,
                                          dims_ == 3 ? side * box.half.z : Vec3{})});
      };
    };
    each_hurtbox(state, combatant, as(Geom::Role::hurtbox));
    each_hitbox(state, combatant, as(Geom::Role::hitbox));
  }
}

}  // namespace feelbench
