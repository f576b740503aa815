#include "feelbench/audit/path.hpp"

#include <algorithm>
#include <bit>

#include "feelbench/kernel/actor_scripts.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/motion/collider.hpp"

namespace feelbench::auditing {

Path::Path(const Variation& run, const Actor& actor, std::size_t most)
    : model_(run.setup.model),
      actor_(&actor),
      size_(size_of(*model_, actor)),
      most_(most),
      in_game_(is_games(*model_, actor)),
      in_steps_(model_->clock.fixed_hz() && actor.moves_on_fixed_step && !actor.playback) {}

Path Path::of(const Variation& run, const std::string& actor) {
  Path path(run, *run.model().find_actor(actor));
  run.play([&](const State& state) { path.observe(state); });
  return path;
}

std::vector<Path> Path::for_all(const Variation& run) {
  const Model& model = run.model();
  constexpr std::size_t kMostInAll = 20 * kMostMoves;
  std::vector<Path> paths;
  paths.reserve(model.actors.size());
  for (const auto& actor : model.actors)
    paths.emplace_back(run, *actor, std::min(kMostMoves, kMostInAll / model.actors.size() + 1));
  return paths;
}

void Path::observe(const State& state) {
  if (moves.size() == most_) return;
  const Clock& clock = model_->clock;
  const BodySlots& body = actor_->body;
  const bool drawn = clock.interpolates() && state.flag(actor_->scripts->drawn);
  const std::span<const StateId> active = actor_->machine.active(state);
  Move move{.time = state.moment.now,
            .pos = state.get(drawn ? actor_->scripts->true_pos : body.pos),
            .vel = state.get(body.vel),
            .facing = state[body.facing],
            .state = active.empty() ? kRootState : active.back(),
            .grounded = state.flag(body.grounded),
            .on_wall = state.flag(body.on_wall),
            .on_ceiling = state.flag(body.on_ceiling),
            .teleported = state.flag(body.teleported)};
  for (const InputChannel& input : actor_->input->channels()) {
    const Vec3 value = state.get({input.raw});
    if (value == Vec3{}) continue;
    move.steered = move.steered || (input.size == 2 && input.name != "mouse");
    for (const double part : {value.x, value.y})
      move.held = Random(move.held + input.raw + std::bit_cast<std::uint64_t>(part)).next();
  }
  if (moves.empty()) return moves.push_back(move);

  const Move& last = moves.back();
  const bool still = move.pos == last.pos && move.facing == last.facing;
  move.dt = to_seconds(move.time - last.time);
  // An engine chooses for itself in which frames its steps fall.
  if (in_game_ && still && move.dt < 0.99 * clock.fixed_dt()) return;
  if (in_steps_ && state.moment.fixed_due == 0) {
    if (still) return;
    in_steps_ = move.pos == last.pos;
  } else if (in_steps_) {
    move.dt = static_cast<double>(state.moment.fixed_due) * clock.fixed_dt();
  }
  if (!move.teleported) move.motion = (move.pos - last.pos) / move.dt;
  moves.push_back(move);
}

std::size_t Path::at(Ticks time) const {
  const auto found = std::partition_point(moves.begin(), moves.end() - 1,
                                          [&](const Move& move) { return move.time < time; });
  return static_cast<std::size_t>(found - moves.begin());
}

std::vector<Flight> Path::flights() const {
  std::vector<Flight> all;
  for (std::size_t first = 1; first < moves.size(); ++first) {
    if (moves[first].grounded || !moves[first - 1].grounded) continue;
    Flight flight{first, first};
    bool whole = true;
    for (; flight.end < moves.size() && !moves[flight.end].grounded; ++flight.end) {
      flight.rise = std::max(flight.rise, moves[flight.end].pos.y - moves[first - 1].pos.y);
      whole = whole && !moves[flight.end].teleported;
    }
    if (whole) all.push_back(flight);
  }
  return all;
}

std::optional<RayHit> Path::ground_under(std::size_t move) const {
  const Collider* collider = actor_->components.find<Collider>();
  const Layers mask =
      collider != nullptr ? collider->filter(model_->layout.initial()).mask : kAllLayers;
  return model_->world->raycast(moves[move].pos + Vec3{0, size_ / 2, 0}, {0, -8 * size_, 0},
                                moves[move].time, 0, 0, mask);
}

double slope_of(Vec3 normal) { return maths::atan2_degrees(length(level(normal)), normal.y); }

void displace(const Model& model, const Actor& actor, State& state, Vec3 offset) {
  const ActorScripts& scripts = *actor.scripts;
  std::vector<VecSlot> places{actor.body.pos, scripts.last_row_pos};
  if (model.clock.interpolates())
    places.insert(places.end(), {scripts.true_pos, scripts.earlier_pos});
  for (const VecSlot place : places) state.set(place, state.get(place) + offset);
  actor.mover->settle(state);
}

}  // namespace feelbench::auditing
