// Moves that a script makes, and the list of what the last move met.

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "feelbench/kernel/builder.hpp"
#include "feelbench/machine/parts.hpp"
#include "feelbench/motion/hit_record.hpp"
#include "feelbench/motion/solid_actors.hpp"
#include "feelbench/script/references.hpp"

namespace feelbench {
namespace {

constexpr std::string_view kMoveReads = "pos vel grounded world";

/// Adds what one move met to what earlier ones did. Only the last can leave the body on a floor.
void add_contacts(const Contacts& move, Contacts& all) {
  all.floor = move.floor;
  if (move.wall.found()) all.wall = move.wall;
  if (move.ceiling.found()) all.ceiling = move.ceiling;
  for (const Contact& contact : std::span(move.all).first(move.count)) all.note(contact);
}

void keep_slide(const PhysicsBody& body, State& state) {
  LastSlide& slide = state[*body.last_slide] = {.feet = state.get(body.actor.body.pos)};
  add_contacts(state[body.collider.contacts], slide.contacts);
}

void log_leg(State& state, const PhysicsBody& body, Vec3 from) {
  Path& path = state[*body.unreported].path;
  // Past its room, the last leg goes straight on to wherever the body ends.
  if (path.count < path.legs.size()) path.legs.at(path.count++).from = from;
  path.legs.at(path.count - 1).to = state.get(body.actor.body.pos);
}

void need_slide(PhysicsBody& body, Layout& layout) {
  const Layout::Owner owner(layout, body.actor.name);
  if (!body.last_slide) body.last_slide = layout.block<LastSlide>();
}

void allow_moves(PhysicsBody& body, script::Call& call) {
  const Actor& actor = body.actor;
  if (actor.traits.on_grid || actor.traits.integrates) {
    fail(call.place(), "a script cannot call {}(), since the {} mover makes its own moves",
         call.function(), actor.mover_name);
  }
  if (body.unreported) return;
  need_slide(body, call.layout());
  const Layout::Owner owner(call.layout(), actor.name);
  body.unreported = call.layout().block<Moves>();
  body.path = call.layout().scratch_block<Path>();
}

/// Moves by `vel * dt`, and says whether that met anything.
bool slide_now(const PhysicsBody& body, State& state, double dt) {
  const Vec3 from = state.get(body.actor.body.pos);
  if (body.space.crowd) before_move_in_crowd(body, state, state.get(body.actor.body.vel) * dt);
  body.own_mover.move(state, dt);
  if (body.space.crowd) after_move_in_crowd(body, state);
  log_leg(state, body, from);
  if (body.mover == nullptr) return false;
  keep_slide(body, state);
  const Contacts& contacts = state[body.collider.contacts];
  add_contacts(contacts, state[*body.unreported].met);
  state[*body.unreported].slid = 1;
  return contacts.count > 0;
}

script::Binder move_and_slide_function(PhysicsBody& body) {
  return [&body](script::Call& call) {
    allow_moves(body, call);
    return call.emit_number(
        [&body](State& state) { return slide_now(body, state, state[kDtSlot]); });
  };
}

script::Binder move_function(PhysicsBody& body) {
  return [&body](script::Call& call) {
    allow_moves(body, call);
    return call.emit_number([&body, offset = call.value(0)](State& state) {
      const VecSlot vel = body.actor.body.vel;
      const Vec3 kept = state.get(vel);
      state.set(vel, offset.read(state));
      const bool met = slide_now(body, state, 1);
      state.set(vel, kept);
      return met;
    });
  };
}

void collide_now(const PhysicsBody& body, State& state, Vec3 offset, const HitRecord& out) {
  const Vec3 from = state.get(body.actor.body.pos);
  if (body.space.crowd) before_move_in_crowd(body, state, offset);
  Contacts& contacts = state[body.collider.contacts];
  contacts.clear();
  Contact met;
  if (body.mover != nullptr && body.collider.collides(state)) {
    met = body.mover->move_and_collide(state, offset);
  } else {
    state.set(body.actor.body.pos, from + offset);
  }
  const Vec3 feet = state.get(body.actor.body.pos);
  if (met.found()) {
    const ShapeQueries queries = body.queries(state);
    out.set(state, met.shape, distance(from, feet), met.normal,
            queries.nearest_point(queries.obstacle(met.shape), feet));
    contacts.note({met.normal, without_parts(met.shape)});
  } else {
    out.miss(state, distance(from, feet), feet);
  }
  if (body.space.crowd) after_move_in_crowd(body, state);
  for (const Contact& contact : std::span(contacts.all).first(contacts.count))
    state[*body.unreported].met.note(contact);
  log_leg(state, body, from);
}

script::Binder move_and_collide_function(PhysicsBody& body) {
  return [&body](script::Call& call) {
    allow_moves(body, call);
    script::Value record = call.result();
    call.emit([&body, offset = call.value(0), out = HitRecord(body.space, record)](State& state) {
      collide_now(body, state, offset.read(state), out);
    });
    return record;
  };
}

script::Binder slide_count_function(PhysicsBody& body) {
  return [&body](script::Call& call) {
    need_slide(body, call.layout());
    return call.emit_number(
        [&body](State& state) { return state[*body.last_slide].contacts.count; });
  };
}

script::Binder slide_collision_function(PhysicsBody& body) {
  return [&body](script::Call& call) {
    need_slide(body, call.layout());
    script::Value record = call.result();
    call.emit([&body, number = call.number(0), out = HitRecord(body.space, record)](State& state) {
      const LastSlide& slide = state[*body.last_slide];
      const double index = std::floor(state[number]);
      if (index < 0 || index >= slide.contacts.count) return out.miss(state, 0, slide.feet);
      const Contact& contact = slide.contacts.all.at(static_cast<std::size_t>(index));
      ShapeQueries queries = body.queries(state);
      const Obstacle obstacle = queries.nearest_pair(contact.shape, slide.feet);
      out.set(state, contact.shape, queries.gap(obstacle, slide.feet, kInfinity).size,
              contact.normal, queries.nearest_point(obstacle, slide.feet));
    });
    return record;
  };
}

/// Stands in for the mover of an actor whose scripts move it. It shows the events of a step all
/// the moves since the last, as if they were one. Their handlers may move again.
class ScriptedMover final : public Mover {
 public:
  /// With `slides`, each step still has a move by `vel * dt`.
  ScriptedMover(const PhysicsBody& body, std::unique_ptr<Mover> own, bool slides)
      : body_(body), own_(std::move(own)), slides_(slides) {}

  [[nodiscard]] MoverTraits traits() const override { return own_->traits(); }
  void allocate(Builder& /*builder*/, Actor& /*actor*/) override {}
  void halt(State& state) const override { own_->halt(state); }
  void settle(State& state) const override { own_->settle(state); }

  void move(State& state, double dt) const override {
    if (slides_) slide_now(body_, state, dt);
    Moves& moves = state[*body_.unreported];
    Contacts& contacts = state[body_.collider.contacts] = moves.met;
    if (moves.slid == 0) {
      // `grounded` and its like are as the last slide left them.
      const Contacts& last = state[*body_.last_slide].contacts;
      contacts.floor = last.floor;
      contacts.wall = last.wall;
      contacts.ceiling = last.ceiling;
      if (body_.mover != nullptr) body_.mover->sit_out(state);
    }
    state[*body_.path] = moves.path;
    moves = {};
  }

 private:
  const PhysicsBody& body_;
  std::unique_ptr<Mover> own_;
  bool slides_;
};

/// Whether any state's lines for that phase call a function that moves the body.
bool moves_in(const Actor& actor, Phase phase) {
  const Machine::Parts& machine = actor.machine.parts();
  bool found = false;
  for (const Machine::Parts::Node& node : machine.nodes) {
    const script::Program& lines = machine.programs[node.lists.at(static_cast<std::size_t>(phase))];
    if (!lines.source) continue;
    script::for_each_reference(lines.source->statements, [&](const script::Reference& reference) {
      const script::Node& name = reference.node;
      found = found || (reference.implied && name.assigned && name.value.size > 0 &&
                        name.value.slots[0] == actor.body.pos.x);
    });
  }
  return found;
}

}  // namespace

void define_moves(Builder& builder, PhysicsBody& body) {
  script::Scope& scope = builder.scope(body.actor);
  scope.define_function({"move_and_slide() -> number", kMoveReads,
                         "pos vel grounded on_wall on_ceiling floor_normal wall_normal"},
                        move_and_slide_function(body));
  scope.define_function({"move(offset: vector) -> number", "pos grounded world",
                         "pos grounded on_wall on_ceiling floor_normal wall_normal"},
                        move_function(body));
  scope.define_function({"move_and_collide(offset: vector) -> {hit, distance, normal: vector, "
                         "point: vector, collider}",
                         "pos world", "pos"},
                        move_and_collide_function(body));
  scope.define_function({"slide_count() -> number", "pos world"}, slide_count_function(body));
  scope.define_function(
      {"slide_collision(index) -> {hit, distance, normal: vector, point: vector, collider}",
       "pos world"},
      slide_collision_function(body));
}

void finish_moves(PhysicsBody& body) {
  Actor& actor = body.actor;
  if (body.unreported) {
    const bool in_steps = moves_in(actor, Phase::fixed_update);
    const bool in_frames = moves_in(actor, Phase::update);
    if (in_steps != in_frames) actor.moves_on_fixed_step = in_steps;
    actor.mover =
        std::make_unique<ScriptedMover>(body, std::move(actor.mover), !in_steps && !in_frames);
  } else if (body.last_slide) {
    // After the crowd's hook, which adds the actors that were pushed.
    actor.after_move.emplace(actor.after_move.begin() + (body.space.crowd ? 1 : 0),
                             [&body](State& state) { keep_slide(body, state); });
  }
}

}  // namespace feelbench
