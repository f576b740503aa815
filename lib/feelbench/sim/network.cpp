#include "feelbench/sim/builder.hpp"

namespace feelbench {
namespace {

enum class ReplicaModel : std::uint8_t { snap, lerp, velocity };

struct Update {
  Ticks arrival = 0;
  Vec3 pos;
  Vec3 vel;
  double facing = 0;
};

struct UpdateCounts {
  std::int64_t sent = 0;
  std::int64_t read = 0;
  Update newest;
};

struct Replica {
  SourceText name;
  SourceText of;
  SourceText link;
  double send_hz = 30;
  ReplicaModel model = ReplicaModel::snap;
  double rate = 10;
  Ticks latency = 0;
  BodySlots body;
  VecSlot pos;
  Slot facing = 0;
  Slot error = 0;
  Block<Update> in_flight;
  Block<UpdateCounts> counts;
};

class Network final : public System {
 public:
  void declare(Fields& scenario) override {
    scenario.key("links", "One-way connections.").map([&](const SourceText& name, Setting& link) {
      link.object([&](Fields& fields) {
        fields.key("latency", "The delay, one way.").number(links_[name.text], between(0, 60, "s"));
      });
    });
    scenario.key("replicas", "Actors as other machines see them.")
        .map([&](const SourceText& name, Setting& entry) {
          replicas_.emplace_back().name = name;
          entry.object([&](Fields& fields) { declare_replica(replicas_.back(), fields); });
        });
  }

  void allocate(Builder& builder) override {
    Layout& layout = builder.layout();
    for (Replica& replica : replicas_) {
      builder.claim_name(replica.name, "a replica");
      if (!links_.contains(replica.link.text)) fail(replica.link.place, "unknown link");
      const double latency = links_[replica.link.text];
      replica.latency = to_ticks(latency);
      replica.body = builder.actor(replica.of).body;
      replica.pos = layout.vector(replica.name.text + ".pos", {}, {.hashed = true});
      replica.facing = layout.number(replica.name.text + ".facing");
      replica.error = layout.number(replica.name.text + ".error", 0, {.hashed = true});
      layout.number(replica.name.text + ".teleported", 0, {.traced = false});
      replica.in_flight =
          layout.block<Update>(static_cast<std::size_t>(latency * replica.send_hz) + 4);
      replica.counts = layout.block<UpdateCounts>();
    }
  }

  [[nodiscard]] bool active() const override { return !replicas_.empty(); }

  void start(State& state) const override {
    for (const Replica& replica : replicas_) {
      state.set(replica.pos, state.get(replica.body.pos));
      state[replica.counts].newest.pos = state.get(replica.body.pos);
      advance(replica, state, 0);
    }
  }

  void step(State& state) const override {
    for (const Replica& replica : replicas_) advance(replica, state, state.moment.frame_dt);
  }

 private:
  static void declare_replica(Replica& replica, Fields& fields) {
    fields.required("of", "The actor that it shows.").text(replica.of);
    fields.required("link", "The link that its updates cross.").text(replica.link);
    fields.key("send_hz", "Updates a second.").number(replica.send_hz, between(0.01, 1e4, "1/s"));
    fields.key("smoothing", "How updates become motion.").object([&](Fields& smoothing) {
      smoothing.model({{"snap", "Jumps to each update.", [](Fields&) {}},
                       {"lerp", "Eases towards the newest update.",
                        [&](Fields& lerp) {
                          replica.model = ReplicaModel::lerp;
                          lerp.key("rate", "The share of the gap closed a second.")
                              .number(replica.rate, positive("1/s"));
                        }},
                       {"velocity", "Jumps to each update, then coasts.",
                        [&](Fields&) { replica.model = ReplicaModel::velocity; }}});
    });
  }

  static void advance(const Replica& replica, State& state, double dt) {
    const Ticks now = state.moment.now;
    const Vec3 truth = state.get(replica.body.pos);
    UpdateCounts& counts = state[replica.counts];
    const auto in_flight = state.all(replica.in_flight);
    const auto size = std::ssize(in_flight);
    for (; occurrence(counts.sent, replica.send_hz) <= now; ++counts.sent) {
      in_flight[counts.sent % size] = {now + replica.latency, truth, state.get(replica.body.vel),
                                       state[replica.body.facing]};
    }
    const std::int64_t read_before = counts.read;
    while (counts.read < counts.sent && in_flight[counts.read % size].arrival <= now) {
      counts.newest = in_flight[counts.read++ % size];
    }
    Vec3 pos = counts.newest.pos;
    if (replica.model == ReplicaModel::lerp) {
      pos = lerp(state.get(replica.pos), pos, clamp(replica.rate * dt, 0, 1));
    } else if (replica.model == ReplicaModel::velocity && counts.read == read_before) {
      pos = state.get(replica.pos) + counts.newest.vel * dt;
    }
    state.set(replica.pos, pos);
    state[replica.facing] = counts.newest.facing;
    state[replica.error] = distance(pos, truth);
  }

  std::map<std::string, double> links_;
  std::vector<Replica> replicas_;
};

}  // namespace

std::unique_ptr<System> make_network() { return std::make_unique<Network>(); }

}  // namespace feelbench
