// The models that users write: script lines, or a function of the embedding language.

#include "feelbench/kernel/builder.hpp"
#include "feelbench/kernel/user_model.hpp"
#include "feelbench/network/smoothing/smoother.hpp"

namespace feelbench::net {
namespace {

#define FEELBENCH_PACKET                                                                        \
  "{found, time, arrival, teleported_at, resting, grounded, facing, pos: vector, vel: vector, " \
  "acceleration: vector}"
constexpr std::string_view kPacketType = FEELBENCH_PACKET;
constexpr std::string_view kNthPacket = "packet(n) -> " FEELBENCH_PACKET;
constexpr std::string_view kPacketBefore = "packet_before(ago) -> " FEELBENCH_PACKET;
constexpr std::string_view kPacketAfter = "packet_after(ago) -> " FEELBENCH_PACKET;
#undef FEELBENCH_PACKET

/// The record may lack its last two members.
void write_packet(State& state, const script::Value& record, const Snapshot& packet, bool found) {
  auto member = record.members.begin();
  for (const double number :
       {found ? 1.0 : 0.0, to_seconds(packet.stamp), to_seconds(packet.arrival),
        to_seconds(packet.teleported_at), static_cast<double>(packet.resting),
        static_cast<double>(packet.grounded), packet.pose.facing})
    state[member++->value.slots[0]] = number;
  for (const Vec3 vector : {packet.pose.pos, packet.vel, packet.acceleration}) {
    if (member != record.members.end()) state.set({member++->value.slots[0]}, vector);
  }
}

class UsersSmoother final : public Smoother {
 public:
  explicit UsersSmoother(bool is_function) : is_function_(is_function) {}

  void declare(Fields& smoothing) override {
    smoothing.key("history", "How far back it can look among the packets received.")
        .number(history_, between(0, 60, "s"));
    if (is_function_) {
      model_.declare_function(smoothing);
      smoothing.key("velocity", "Whether updates carry the actor's velocity.")
          .flag(protocol_.velocity);
      smoothing.key("acceleration", "Whether they carry its acceleration, and so its velocity.")
          .flag(protocol_.acceleration);
      smoothing.key("starves", "Whether it sets `starved`.").flag(protocol_.can_starve);
      protocol_.velocity = protocol_.velocity || protocol_.acceleration;
      return;
    }
    model_.declare_script(smoothing);
    model_.declare_receive(smoothing);
    protocol_.velocity = model_.reads_part("vel");
    protocol_.acceleration = model_.reads_part("acceleration");
    protocol_.can_starve = model_.assigns("starved");
  }
  [[nodiscard]] Protocol protocol() const override { return protocol_; }

  void allocate(Layout& layout, const SmootherContext& context) override {
    const Route& route = context.route;
    packets_.allocate(layout,
                      route.packets_within(to_ticks(history_) + route.longest_transit()) + 2);
    pos_ = layout.vec();
    model_.offer("pos", script::Value::vector(pos_, layout.dims()), true);
    const auto offer = [&](const char* name, bool writable) {
      const Slot slot = layout.slot();
      model_.offer(name, script::Value::number(slot), writable);
      return slot;
    };
    facing_ = offer("facing", true);
    teleported_at_ = offer("teleported_at", true);
    as_of_ = offer("as_of", true);
    if (protocol_.can_starve) starved_ = offer("starved", true);
    arrived_ = offer("arrived", false);
    kept_ = offer("packets", false);
    model_.offer("send_interval", script::Value::number(layout.slot(1 / route.send_hz)));
    model_.offer("newest", newest_ = make_packet(layout));
    received_ = make_packet(layout);
    offer_queries(layout);
    model_.allocate(layout, context.name);
  }

  void link(Builder& builder) override {
    script::Scope scope(builder.globals(), "");
    scope.define_function({"blend_facing(from, to, share) -> number"}, [](script::Call& call) {
      return call.emit_number(
          [from = call.number(0), to = call.number(1), share = call.number(2)](State& state) {
            return blend_facing(state[from], state[to], state[share]);
          });
    });
    model_.link(builder, scope, received_);
  }

  void reset(State& state, const Snapshot& snapshot) const override {
    packets_.clear(state);
    keep(state, snapshot);
    state.set(pos_, snapshot.pose.pos);
    state[facing_] = snapshot.pose.facing;
    model_.start(state);
  }

  void receive(State& state, const Snapshot& snapshot) const override {
    if (packets_.find(state, snapshot.stamp, &Snapshot::stamp) != nullptr) return;
    keep(state, snapshot);
    state[arrived_] += 1;
    write_packet(state, received_, snapshot, true);
    model_.receive(state);
  }

  View show(State& state, const Snapshot& newest, double /*dt*/) const override {
    state[as_of_] = to_seconds(newest.stamp);
    if (starved_) state[*starved_] = 0;
    if (state.moment.frame > 0) model_.update(state);
    state[arrived_] = 0;
    return {{state.get(pos_), state[facing_]},
            to_ticks(state[as_of_]),
            to_ticks(state[teleported_at_]),
            starved_ && state.flag(*starved_)};
  }

 private:
  /// The packets on either side of a time. Both are the same one where there is no such pair.
  struct Neighbours {
    const Snapshot& before;
    const Snapshot& after;
    double share = 0;
    bool has_before = true;
    bool has_after = true;
  };

  /// A function is not shown what its packets do not pay for.
  [[nodiscard]] script::Value make_packet(Layout& layout) const {
    script::Value record = make_result(layout, kPacketType);
    if (is_function_ && !protocol_.acceleration) record.members.pop_back();
    if (is_function_ && !protocol_.velocity) record.members.pop_back();
    return record;
  }

  void keep(State& state, const Snapshot& snapshot) const {
    packets_.insert(state, snapshot, &Snapshot::stamp);
    state[kept_] = packets_.size(state);
    write_packet(state, newest_, packets_.back(state), true);
  }

  [[nodiscard]] Neighbours around(const State& state, double ago, const Place& place) const {
    if (!(ago <= history_)) {
      fail(place, "this looks {} s back, but only {} s of packets are kept; raise `history`", ago,
           history_);
    }
    const Ticks time = state.moment.now - to_ticks(ago);
    std::uint32_t index = packets_.size(state) - 1;
    while (index > 0 && packets_.at(state, index).stamp > time) --index;
    const Snapshot& from = packets_.at(state, index);
    if (time <= from.stamp) return {from, from, 0, time == from.stamp};
    if (index + 1 == packets_.size(state)) return {from, from, 0, true, false};
    const Segment segment{from, packets_.at(state, index + 1)};
    if (!segment.has_cut()) return {from, segment.to, segment.share(time)};
    const Snapshot& side = time < segment.to.teleported_at ? from : segment.to;
    return {side, side};
  }

  void offer_queries(Layout& layout) {
    using script::Value;
    model_.offer({{kNthPacket},
                  [this](State& state, double n, const Value& out, const Place& place) {
                    if (!(n >= 0) || n != std::floor(n))
                      fail(place, "packets are counted back from 0, the newest, but n is {}", n);
                    const double last = packets_.size(state) - 1;
                    const auto index = static_cast<std::uint32_t>(std::max(last - n, 0.0));
                    write_packet(state, out, packets_.at(state, index), n <= last);
                  },
                  make_packet(layout)});
    model_.offer({{kPacketBefore},
                  [this](State& state, double ago, const Value& out, const Place& place) {
                    const Neighbours pair = around(state, ago, place);
                    write_packet(state, out, pair.before, pair.has_before);
                  },
                  make_packet(layout)});
    model_.offer({{kPacketAfter},
                  [this](State& state, double ago, const Value& out, const Place& place) {
                    const Neighbours pair = around(state, ago, place);
                    write_packet(state, out, pair.after, pair.has_after);
                  },
                  make_packet(layout)});
    model_.offer({{"share_between(ago) -> number"},
                  [this](State& state, double ago, const Value& out, const Place& place) {
                    state[out.slots[0]] = around(state, ago, place).share;
                  },
                  make_result(layout, "number")});
  }

  bool is_function_;
  UserModel model_;
  double history_ = 1;
  Protocol protocol_{.cuts = true, .queues = true};
  Queue<Snapshot> packets_;
  VecSlot pos_;
  Slot facing_ = 0;
  Slot teleported_at_ = 0;
  Slot as_of_ = 0;
  std::optional<Slot> starved_;
  Slot arrived_ = 0;
  Slot kept_ = 0;
  script::Value newest_;
  script::Value received_;
};

}  // namespace

std::unique_ptr<Smoother> make_script() { return std::make_unique<UsersSmoother>(false); }
std::unique_ptr<Smoother> make_function() { return std::make_unique<UsersSmoother>(true); }

}  // namespace feelbench::net
