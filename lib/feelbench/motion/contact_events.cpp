#include "feelbench/kernel/builder.hpp"
#include "feelbench/motion/physics_body.hpp"

namespace feelbench {
namespace {

/// What the last move left the body touching.
struct Touched {
  [[nodiscard]] bool has(ShapeId shape) const {
    for (std::uint32_t i = 0; i < count; ++i) {
      if (shapes[i] == shape) return true;
    }
    return false;
  }

  /// Any facet of a mesh stands for all of it.
  [[nodiscard]] bool has_whole_of(ShapeId shape, const ShapeSet& solids) const {
    const ShapeId whole = whole_of(solids, shape);
    for (std::uint32_t i = 0; i < count; ++i) {
      if (shapes[i] == shape || whole_of(solids, shapes[i]) == whole) return true;
    }
    return false;
  }

  std::uint32_t count = 0;
  std::uint32_t kinds = 0;
  std::array<ShapeId, Contacts::kMost> shapes{};
};

constexpr std::uint32_t kOnFloor = 1;
constexpr std::uint32_t kOnWall = 2;
constexpr std::uint32_t kOnCeiling = 4;

class ContactEvents {
 public:
  ContactEvents(Builder& builder, const PhysicsBody& body)
      : body_(body),
        contacts_(body.collider.contacts),
        touched_(builder.layout().block<Touched>()),
        landed_(body.actor.machine.event("landed")),
        left_ground_(body.actor.machine.event("left_ground")),
        hit_wall_(body.actor.machine.event("hit_wall")),
        hit_ceiling_(body.actor.machine.event("hit_ceiling")),
        collision_enter_(body.actor.machine.event("collision_enter")) {}

  [[nodiscard]] Block<Touched> touched() const { return touched_; }

  void operator()(State& state) const {
    const Contacts& now = state[contacts_];
    const Touched& before = state[touched_];
    std::uint32_t kinds = now.floor.found() ? kOnFloor : 0;
    if (now.wall.found() || now.ceiling.found()) [[unlikely]]
      kinds |= (now.wall.found() ? kOnWall : 0) | (now.ceiling.found() ? kOnCeiling : 0);
    if (kinds != before.kinds || now.count != before.count) return report(state, kinds);
    for (std::size_t i = now.count; i-- > 0;) {
      if (now.all[i].shape != before.shapes[i]) return report(state, kinds);
    }
  }

 private:
  [[gnu::noinline]] void report(State& state, std::uint32_t kinds) const {
    // A copy, since a handler may move the body again.
    const Contacts now = state[contacts_];
    const Touched before = state[touched_];
    const QueryFilter filter = body_.filter(state);
    state[touched_] = still_touched(state, filter, before);
    state[touched_].kinds = kinds;

    const auto send = [&](EventId event, const Contact& contact) {
      body_.send(state, event, body_.world.solids(), contact, filter.time);
    };
    Touched entered;
    for (const Contact& contact : std::span(now.all).first(now.count)) {
      const ShapeSet& solids = body_.world.solids();
      if (before.has_whole_of(contact.shape, solids) || entered.has_whole_of(contact.shape, solids))
        continue;
      entered.shapes[entered.count++] = contact.shape;
      send(collision_enter_, contact);
    }
    const std::uint32_t begun = kinds & ~before.kinds;
    if ((begun & kOnFloor) != 0) send(landed_, now.floor);
    if ((before.kinds & ~kinds & kOnFloor) != 0) body_.actor.machine.dispatch(state, left_ground_);
    if ((begun & kOnWall) != 0) send(hit_wall_, now.wall);
    if ((begun & kOnCeiling) != 0) send(hit_ceiling_, now.ceiling);
  }

  /// A body that rests against a solid without pushing into it has not left it.
  [[nodiscard]] Touched still_touched(State& state, const QueryFilter& filter,
                                      const Touched& before) const {
    const Contacts& now = state[contacts_];
    Touched after;
    for (const Contact& contact : std::span(now.all).first(now.count)) {
      after.shapes[after.count++] = contact.shape;
    }
    if (!body_.collider.collides(state)) return after;
    const ShapeQueries queries(body_.world.solids(), state, body_.collider.broad_phase, filter);
    const double within = body_.mover->touching_gap(state);
    const Vec3 feet = state.get(body_.actor.body.pos);
    for (const ShapeId shape : std::span(before.shapes).first(before.count)) {
      if (after.has(shape) || after.count == Contacts::kMost) continue;
      if (std::abs(queries.gap(queries.nearest_pair(shape, feet), feet, within).size) < within) {
        after.shapes[after.count++] = shape;
      }
    }
    return after;
  }

  const PhysicsBody& body_;
  Block<Contacts> contacts_;
  Block<Touched> touched_;
  EventId landed_;
  EventId left_ground_;
  EventId hit_wall_;
  EventId hit_ceiling_;
  EventId collision_enter_;
};

script::Binder touches_function(const Space& space, Block<Touched> touched) {
  return [&space, touched](script::Call& call) {
    const Tags tag = space.tag(call.label(0));
    return call.emit_number([&space, touched, tag](State& state) {
      Tags tags = 0;
      const Touched& all = state[touched];
      for (std::uint32_t i = 0; i < all.count; ++i) tags |= space.tags_of(all.shapes[i]);
      return (tags & tag) != 0;
    });
  };
}

}  // namespace

void watch_contacts(Builder& builder, const PhysicsBody& body) {
  const ContactEvents events(builder, body);
  builder.scope(body.actor)
      .define_function({"touches(tag: tag) -> number", "pos world"},
                       touches_function(body.space, events.touched()));
  if (body.mover != nullptr) body.actor.after_move.emplace_back(events);
}

}  // namespace feelbench
