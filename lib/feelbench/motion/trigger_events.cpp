#include <algorithm>

#include "feelbench/kernel/builder.hpp"
#include "feelbench/motion/physics_body.hpp"

namespace feelbench {
namespace {

/// How many differently named triggers a body may meet in one move.
constexpr std::size_t kMostTriggersAtOnce = 256;

/// A name whose region a body is in, or has just crossed.
struct TriggerVisit {
  std::uint32_t name = 0;
  ShapeId shape = 0;
  std::uint32_t ends_inside = 0;
};

/// A list in the state, sorted by name.
struct TriggerVisits {
  Block<std::uint32_t> count;
  Block<TriggerVisit> room;

  [[nodiscard]] std::span<TriggerVisit> in(State& state) const {
    return state.all(room).first(state[count]);
  }
};

bool visits(std::span<const TriggerVisit> list, std::uint32_t name) {
  return std::any_of(list.begin(), list.end(),
                     [&](const TriggerVisit& visit) { return visit.name == name; });
}

class TriggerEvents {
 public:
  TriggerEvents(Builder& builder, const PhysicsBody& body)
      : body_(body),
        triggers_(body.world.triggers()),
        broad_phase_(
            BroadPhase::allocate(builder.layout(), triggers_, body.collider.broad_phase.parts)),
        start_(builder.layout().scratch_block<Vec3>()) {
    Layout& layout = builder.layout();
    const std::size_t most = std::min(body.world.trigger_names().size(), kMostTriggersAtOnce);
    inside_ = {layout.block<std::uint32_t>(), layout.block<TriggerVisit>(most)};
    met_ = {layout.scratch_block<std::uint32_t>(), layout.scratch_block<TriggerVisit>(most)};
    Machine& machine = body.actor.machine;
    for (const std::string& name : body.world.trigger_names()) {
      events_.push_back({machine.event("trigger_enter." + name),
                         machine.event("trigger_stay." + name),
                         machine.event("trigger_exit." + name)});
    }
  }

  [[nodiscard]] Block<Vec3> start() const { return start_; }

  void operator()(State& state) const {
    find(state);
    const std::span<const TriggerVisit> met = met_.in(state);
    const std::span<TriggerVisit> before = inside_.in(state);
    if (met.empty() && before.empty()) return;
    const auto send = [&](EventId Events::*kind, const TriggerVisit& visit) {
      body_.send(state, events_[visit.name].*kind, triggers_, {{}, visit.shape},
                 state.moment.move_end);
    };
    for (const TriggerVisit& visit : before) {
      const auto stays = [&](const TriggerVisit& now) {
        return now.name == visit.name && now.ends_inside != 0;
      };
      if (std::none_of(met.begin(), met.end(), stays)) send(&Events::exit, visit);
    }
    for (const TriggerVisit& visit : met) {
      if (!visits(before, visit.name)) {
        send(&Events::enter, visit);
        if (visit.ends_inside == 0) send(&Events::exit, visit);
      } else if (visit.ends_inside != 0) {
        send(&Events::stay, visit);
      }
    }
    std::fill(before.begin(), before.end(), TriggerVisit{});
    state[inside_.count] = 0;
    for (const TriggerVisit& visit : met) {
      if (visit.ends_inside != 0) state.all(inside_.room)[state[inside_.count]++] = visit;
    }
  }

 private:
  struct Events {
    EventId enter;
    EventId stay;
    EventId exit;
  };

  /// The move is swept, so that no speed carries a body past a thin trigger.
  void find(State& state) const {
    state[met_.count] = 0;
    if (body_.path) {
      const Path& path = state[*body_.path];
      for (const Path::Leg& leg : std::span(path.legs).first(path.count))
        find_along(state, leg.from, leg.to, state.moment.move_end);
    }
    find_along(state, state[start_], state.get(body_.actor.body.pos), state.moment.move_begin);
  }

  /// The triggers move from `begin` to the end of the step meanwhile.
  void find_along(State& state, Vec3 from, Vec3 to, Ticks begin) const {
    const Vec3 feet = state.get(body_.actor.body.pos);
    const Ticks end = state.moment.move_end;
    ShapeQueries queries(triggers_, state, broad_phase_,
                         {.body = body_.collider.filter(state).body,
                          .time = end,
                          .mask = body_.collider.layers(state)});
    const double drift = triggers_.top_speed() * to_seconds(end - begin);
    queries.each(area_swept(from, to - from).grown(drift), [&](const Obstacle& obstacle) {
      const bool inside = queries.overlap(obstacle, feet);
      if (!inside) {
        const Vec3 seen_from =
            from + (queries.offset(obstacle.shape, end) - queries.offset(obstacle.shape, begin));
        const Hit hit = queries.sweep(obstacle, seen_from, to - seen_from, 1);
        if (hit.inside || hit.fraction > 1 - 1e-9) return;
      }
      add(state, {body_.world.name_of(obstacle.whole), obstacle.whole, inside ? 1U : 0U});
    });
  }

  void add(State& state, const TriggerVisit& visit) const {
    const std::span<TriggerVisit> room = state.all(met_.room);
    std::uint32_t& count = state[met_.count];
    std::uint32_t at = 0;
    while (at < count && room[at].name < visit.name) ++at;
    if (at < count && room[at].name == visit.name) {
      if (visit.ends_inside > room[at].ends_inside) room[at] = visit;
      return;
    }
    if (count == room.size()) {
      fail(body_.actor.place, "{} met more than {} differently named triggers in one move",
           body_.actor.name, room.size());
    }
    for (std::uint32_t i = count++; i > at; --i) room[i] = room[i - 1];
    room[at] = visit;
  }

  const PhysicsBody& body_;
  const ShapeSet& triggers_;
  BroadPhase broad_phase_;
  Block<Vec3> start_;  ///< The feet before the move.
  TriggerVisits inside_;
  TriggerVisits met_;
  std::vector<Events> events_;  ///< By name.
};

}  // namespace

void watch_triggers(Builder& builder, const PhysicsBody& body) {
  if (body.world.triggers().size() == 0) return;
  TriggerEvents events(builder, body);
  Actor& actor = body.actor;
  actor.before_move.emplace_back([start = events.start(), pos = actor.body.pos](State& state) {
    state[start] = state.get(pos);
  });
  actor.after_move.emplace_back(std::move(events));
}

}  // namespace feelbench
