#include <algorithm>
#include <deque>
#include <map>

#include "feelbench/base/limits.hpp"
#include "feelbench/kernel/draw_list.hpp"
#include "feelbench/network/network.hpp"
#include "feelbench/network/replica.hpp"

namespace feelbench {
namespace {

struct Replica {
  SourceText name;
  SourceText of;
  SourceText link;
  std::optional<double> send_hz;
  std::string model;
  bool reruns = false;
  std::optional<bool> sends_motion;
  net::Sender sender;
  std::unique_ptr<Feed> feed;

  const Replica* relay = nullptr;  ///< The replica that it is of, if not of an actor.
  ReplicaSite site;
};

void declare_smoothing(Replica& replica, Fields& smoothing) {
  const auto use = [&](std::unique_ptr<Feed> feed, Fields& fields) {
    replica.feed = std::move(feed);
    replica.feed->declare(fields);
  };
  const auto smooths = [&](std::unique_ptr<net::Smoother> (*make)()) {
    return [&, make](Fields& fields) { use(make_snapshot_feed(replica.sender, make()), fields); };
  };
  const auto reruns = [&](std::unique_ptr<Feed> (*make)()) {
    return [&, make](Fields& fields) {
      replica.reruns = true;
      use(make(), fields);
    };
  };
  smoothing.model({
      {"snap", "Jumps to each update.", smooths(net::make_snap)},
      {"lerp", "Eases towards the newest update.", smooths(net::make_lerp)},
      {"velocity", "Jumps to each update, then coasts at its velocity.",
       smooths(net::make_velocity)},
      {"projective", "Projective velocity blending: coasts, and blends into each update.",
       smooths(net::make_projective)},
      {"buffered", "Shows the actor as it was a set time ago.", smooths(net::make_buffered)},
      {"mirror", "Mirror's snapshot interpolation.", smooths(net::make_mirror)},
      {"netcode", "Netcode for GameObjects' interpolator.", smooths(net::make_netcode)},
      {"unet", "Unity's old NetworkTransform.", smooths(net::make_unet)},
      {"source", "The Source engine's entity interpolation.", smooths(net::make_source)},
      {"script", "Your own lines, which turn the packets into `pos`.", smooths(net::make_script)},
      {"function", "Your own function, in Python only.", smooths(net::make_function)},
      {"prediction", "The player's own view, under client prediction with reconciliation.",
       reruns(make_prediction)},
      {"rollback", "The other peer's view, under input delay with rollback.",
       reruns(make_rollback)},
  });
  if (const Json* written = smoothing.self().json()) replica.model = written->at("model").text();
}

void declare_replica(Replica& replica, Fields& fields) {
  fields.required("of", "The actor that it shows, or the replica that passes that actor on.")
      .text(replica.of);
  fields.key("link", "The link that its packets cross; without one, they arrive at once.")
      .text(replica.link);
  fields.key("send_hz", "Packets a second, at most one a frame; the default depends on the model.")
      .number(replica.send_hz, between(0.01, 1e5, "1/s"));
  fields.key("header_bytes", "What each packet costs besides its contents.")
      .number(replica.site.header_bytes, between(0, 1e6, "B"));
  replica.model = "snap";
  replica.feed = make_snapshot_feed(replica.sender, net::make_snap());
  fields.key("smoothing", "How packets become motion; by default, `snap`.")
      .object([&](Fields& smoothing) { declare_smoothing(replica, smoothing); });
  if (replica.reruns && !fields.self().describing()) return;
  replica.sender.declare(fields);
  Setting motion =
      fields.key("send_motion",
                 "Whether updates carry the actor's `motion` in place of its `vel`. By default "
                 "they do with the `unity` and `translate` movers, which leave `vel` alone.");
  bool chosen = false;
  motion.flag(chosen);
  if (motion.given()) replica.sends_motion = chosen;
}

net::Subject subject_of(const BodySlots& body) {
  return {body.pos, body.vel, body.facing, body.grounded, body.teleported};
}

net::ReplicaSlots make_replica_channels(Layout& layout, const std::string& name) {
  const auto untraced = [&](std::string_view channel) {
    return layout.number(fmt::format("{}.{}", name, channel), 0, {.traced = false});
  };
  net::ReplicaSlots slots;
  slots.shown.pos = layout.vector(name + ".pos", {}, {.hashed = true});
  slots.shown.facing = layout.number(name + ".facing");
  slots.error = layout.number(name + ".error", 0, {.hashed = true});
  slots.shown.vel = layout.vector(name + ".vel", {}, {.traced = false});
  slots.shown.grounded = untraced("grounded");
  slots.shown.teleported = untraced("teleported");
  slots.as_of = untraced("as_of");
  slots.traffic = {untraced("sent"), untraced("lost"), untraced("received"), untraced("bytes")};
  return slots;
}

class Network final : public System {
 public:
  void declare(Fields& scenario) override {
    scenario.key("links", "Connections that packets cross, by name.")
        .map([&](const SourceText& name, Setting& link) { links_[name.text].declare(link); });
    scenario.key("replicas", "Actors as other machines see them, by name.")
        .map([&](const SourceText& name, Setting& entry) {
          if (std::ssize(replicas_) == limits::kActors)
            fail(name.place, "replicas: there are more than the limit of {}", limits::kActors);
          Replica& replica = replicas_.emplace_back();
          replica.name = name;
          entry.object([&](Fields& fields) { declare_replica(replica, fields); });
        });
  }

  void allocate(Builder& builder) override {
    for (auto& entry : links_) entry.second.load_recording(builder.files());
    for (Replica& replica : replicas_) builder.claim_name(replica.name, "a replica");
    for (Replica& replica : replicas_) place_chain(builder, replica);
  }

  void link(Builder& builder) override {
    const std::int64_t frames = builder.model().clock.frames();
    if (std::ssize(replicas_) * frames / 10 > limits::kKeptValues) {
      fail(replicas_.back().name.place,
           "each replica keeps a tenth of its errors, so with clock.frames at {} they pass the "
           "limit of {} values",
           frames, limits::kKeptValues);
    }
    for (const Replica& replica : replicas_) {
      const ReplicaSite& site = replica.site;
      replica.feed->link(builder);
      builder.add_meter(net::replica_meter(site.name, site.slots, subject_of(site.actor->body)));
    }
  }

  void finish(Builder& builder) override {
    for (Replica& replica : replicas_) replica.feed->finish(builder);
  }

  [[nodiscard]] SystemTraits traits() const override {
    return {replicas_.empty() ? Stage::none : Stage::presentation};
  }

  void start(State& state) const override {
    for (const Replica* replica : in_order_) {
      replica->feed->start(state);
      compare(*replica, state);
    }
  }

  void before_actors(State& state) const override {
    for (const Feed* feed : rerunning_) feed->before_actors(state);
  }

  void step(State& state) const override {
    for (const Replica* replica : in_order_) {
      replica->feed->step(state);
      compare(*replica, state);
    }
  }

  void draw(const State& state, DrawList& list) const override {
    std::map<std::string, std::vector<Geom>> parts;
    for (const Geom& geom : list.geoms) {
      if (geom.role == Geom::Role::body_part) parts[geom.name].push_back(geom);
    }
    for (const Replica& replica : replicas_) {
      const Vec3 shown = state.get(replica.site.slots.shown.pos);
      const auto add = [&](Geom::Role role, const Geom& real) {
        list.geoms.push_back({role, replica.name.text, shown, real.points, real.radius});
      };
      add(Geom::Role::replica, list.geoms[replica.site.actor->index]);
      for (const Geom& part : parts[replica.site.actor->name]) add(Geom::Role::body_part, part);
    }
  }

  /// Adds `replicas`: a list of {`name`, `actor` (the real one), `of` (that actor, or the replica
  /// before it in a chain), `link` (empty if none), `model`, `send_hz`, `threshold`, and `delay` in
  /// seconds for `buffered` and `source`}; and `links`: a list of what `Link::describe` gives, with
  /// `name`.
  void describe(Json& scene) const override {
    Json& links = scene["links"] = Json::list();
    for (const auto& [name, link] : links_) links.push(link.describe())["name"] = name;
    Json& list = scene["replicas"] = Json::list();
    for (const Replica& replica : replicas_) {
      Json facts = Json::object({{"name", replica.name.text},
                                 {"actor", replica.site.actor->name},
                                 {"of", replica.of.text},
                                 {"link", replica.link.text},
                                 {"model", replica.model},
                                 {"send_hz", replica.site.route.send_hz},
                                 {"threshold", replica.sender.threshold()}});
      if (const std::optional<double> delay = replica.feed->delay()) facts["delay"] = *delay;
      list.push(std::move(facts));
    }
  }

 private:
  static void compare(const Replica& replica, State& state) {
    const net::ReplicaSlots& slots = replica.site.slots;
    state[slots.error] =
        distance(state.get(slots.shown.pos), state.get(replica.site.actor->body.pos));
    if (replica.relay != nullptr) {
      state[slots.as_of] -= state[kTimeSlot] - state[replica.relay->site.slots.as_of];
    }
  }

  Replica* find_replica(const std::string& name) {
    const auto found =
        std::partition_point(replicas_.begin(), replicas_.end(),
                             [&](const Replica& other) { return other.name.text < name; });
    return found != replicas_.end() && found->name.text == name ? &*found : nullptr;
  }

  /// Places the replicas that lead to `last`, the actor's end first, so that a frame's update can
  /// cross every hop.
  void place_chain(Builder& builder, Replica& last) {
    std::vector<Replica*> chain;
    for (Replica* hop = &last; hop != nullptr && hop->site.actor == nullptr;
         hop = find_replica(hop->of.text)) {
      if (chain.size() == replicas_.size()) {
        fail(hop->of.place, "replica '{}' leads back to itself, and never to an actor",
             hop->name.text);
      }
      chain.push_back(hop);
    }
    for (auto hop = chain.rbegin(); hop != chain.rend(); ++hop) place(builder, **hop);
  }

  void place(Builder& builder, Replica& replica) {
    ReplicaSite& site = replica.site;
    site.name = replica.name.text;
    replica.relay = find_replica(replica.of.text);
    if (replica.relay == nullptr) {
      site.actor = &builder.actor(replica.of);
      site.source = subject_of(site.actor->body);
      if (replica.sends_motion.value_or(!site.actor->playback &&
                                        !site.actor->traits.corrects_vel)) {
        const Clock& clock = builder.model().clock;
        site.source.motion = site.actor->body.motion;
        site.source.fixed_dt =
            clock.fixed_hz() && !clock.interpolates() && site.actor->moves_on_fixed_step
                ? clock.fixed_dt()
                : 0;
      }
    } else if (replica.reruns) {
      fail(replica.of.place, "{} runs an actor again, but '{}' is a replica", replica.model,
           replica.of.text);
    } else {
      site.actor = replica.relay->site.actor;
      site.source = replica.relay->site.slots.shown;
    }
    site.route = route_of(builder.model(), replica);
    site.own_rate = replica.send_hz.has_value();
    site.slots = make_replica_channels(builder.layout(), site.name);
    replica.feed->allocate(builder, site);
    in_order_.push_back(&replica);
    if (replica.reruns) rerunning_.push_back(replica.feed.get());
  }

  [[nodiscard]] net::Route route_of(const Model& model, const Replica& replica) const {
    // Replicas on one link meet the same luck, which makes comparing them fair. The hops of a chain
    // do not.
    int hop = 0;
    for (const Replica* relay = replica.relay; relay != nullptr; relay = relay->relay) ++hop;
    return {&link_named(replica.link), fmt::format("links.{}.{}", replica.link.text, hop),
            replica.send_hz.value_or(replica.feed->default_send_hz(model.clock)),
            std::max<Ticks>(1, model.clock.shortest_frame()), model.clock.longest_frame()};
  }

  [[nodiscard]] const net::Link& link_named(const SourceText& name) const {
    if (name.text.empty()) return perfect_link_;
    if (const auto found = links_.find(name.text); found != links_.end()) return found->second;
    std::vector<std::string> known;
    known.reserve(links_.size());
    for (const auto& entry : links_) known.push_back(entry.first);
    fail(name.place, "there is no link '{}'{}", name.text, suggest(name.text, known));
  }

  std::map<std::string, net::Link> links_;
  net::Link perfect_link_;
  std::deque<Replica> replicas_;  ///< In name order.
  std::vector<const Replica*> in_order_;
  std::vector<const Feed*> rerunning_;
};

}  // namespace

void add_network(Model& model) { model.add_system<Network>(); }

}  // namespace feelbench
