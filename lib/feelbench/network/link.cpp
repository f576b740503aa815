#include "feelbench/network/link.hpp"

#include <algorithm>

namespace feelbench::net {
namespace {

constexpr Range kLinkDelay = between(0, 60, "s");
constexpr Range kChance = between(0, 1);
/// Normal jitter is cut off here, so that buffers can be sized.
constexpr double kJitterDeviations = 4;
/// A packet sent this close to a logged one is that packet.
constexpr Ticks kSamePacket = kTicksPerSecond / 100'000;

}  // namespace

void Link::declare(Setting& link) {
  const auto declare_keys = [&](Fields& fields) {
    Setting preset = fields.key("preset",
                                "A connection from Unity's Network Simulator, whose "
                                "latency, jitter and loss the other keys may override.");
    declare_preset(preset);
    declare_delay(fields);
    declare_loss(fields);
    Setting recording = fields.key(
        "recording", "Real packets to play back: `ping` output, a CSV of delays or a packet log.");
    declare_recording(recording);
  };
  link.either({{Json::Kind::text, [&](Setting& name) { declare_preset(name); }},
               {Json::Kind::object, [&](Setting& object) { object.object(declare_keys); }}});
}

void Link::declare_preset(Setting& preset) {
  // Latency and jitter in milliseconds, and loss in percent, in the order of the names.
  constexpr std::array<std::array<double, 3>, 15> kPresets = {{{32, 12, 2},
                                                               {10, 1, 0},
                                                               {25, 5, 0},
                                                               {30, 10, 0},
                                                               {100, 10, 0},
                                                               {50, 50, 1},
                                                               {520, 50, 7},
                                                               {480, 40, 7},
                                                               {440, 40, 7},
                                                               {360, 30, 7},
                                                               {160, 30, 6},
                                                               {130, 30, 6},
                                                               {100, 20, 4},
                                                               {80, 20, 4},
                                                               {30, 20, 4}}};
  int index = -1;
  preset.choice(index, {"HomeBroadband", "HomeOptical", "HomeCable", "HomeDSL", "HomeSatellite",
                        "HomeCongestedNetwork", "Mobile2G", "Mobile2_5G", "Mobile2_75G", "Mobile3G",
                        "Mobile3_5G", "Mobile3_75G", "Mobile4G", "Mobile4_5G", "Mobile5G"});
  if (index < 0) return;
  const std::array<double, 3>& figures = kPresets[static_cast<std::size_t>(index)];
  latency_ = figures[0] / 1000;
  jitter_ = figures[1] / 1000;
  loss_ = figures[2] / 100;
  jitter_shape_ = JitterShape::whole_ms;
}

void Link::declare_delay(Fields& link) {
  link.key("latency", "The delay, one way.").number(latency_, kLinkDelay);
  link.key("jitter", "How far each packet's delay may stray either side of the latency.")
      .number(jitter_, kLinkDelay);
  link.key("jitter_shape", "How jitter is drawn; for `normal`, `jitter` is the standard deviation.")
      .choice(jitter_shape_, {"uniform", "normal", "whole_ms"});
  link.key("reorder", "The share of packets held back, so that later ones overtake them.")
      .number(reorder_, kChance);
  link.key("reorder_delay", "How long such a packet is held back.")
      .number(reorder_delay_, kLinkDelay);
  link.key("in_order", "Whether packets wait behind a slow one, and so never overtake.")
      .flag(in_order_);
  link.key("duplicate", "The share of packets that arrive twice.").number(duplicate_, kChance);
}

void Link::declare_loss(Fields& link) {
  link.key("loss", "The share of packets lost.").number(loss_, kChance);
  std::optional<double> burst;
  Setting burst_length =
      link.key("burst_length", "If given, `loss` comes in bursts of this mean length.");
  burst_length.number(burst, at_least(1, "packets"));
  if (burst) {
    burst_length.check(loss_ <= *burst / (*burst + 1),
                       fmt::format("bursts this short cannot lose a share of {}", loss_));
    spells_ = {loss_ / (*burst * (1 - loss_)), 1 / *burst};
    loss_ = 0;
  }
  link.key("gilbert_elliott", "Good and bad spells, with `loss` as the loss in good ones.")
      .object([&](Fields& spells) {
        spells.self().check(!burst, "give either this or burst_length");
        spells.required("p", "The chance, at each packet, that good turns bad.")
            .number(spells_.turn_bad, kChance);
        spells.required("r", "The chance, at each packet, that bad turns good.")
            .number(spells_.turn_good, kChance);
        spells.key("loss", "The share of packets lost in a bad spell.")
            .number(spells_.loss_when_bad, kChance);
      });
  link.key("outages", "Spans in which every packet sent is lost.").list([&](Setting& item) {
    Outage& outage = outages_.emplace_back();
    item.object([&](Fields& span) {
      span.required("at", "When it begins.").number(outage.at, at_least(0, "s"));
      span.required("seconds", "How long it lasts.").number(outage.seconds, at_least(0, "s"));
    });
  });
}

void Link::declare_recording(Setting& recording) {
  const auto declare_keys = [&](Fields& fields) {
    fields.required("file", "The recording's path.").file(recording_file_);
    fields.key("run", "The run to play, counted from 1; without it, all of them in turn.")
        .integer(recording_options_.run, at_least(1));
    fields.key("start", "How far into the recording to begin.")
        .number(recording_start_, between(0, 1e8, "s"));
    fields.key("interval", "The time between packets, for a file that lacks send times.")
        .number(recording_options_.interval, between(1e-6, 3600, "s"));
    fields.key("one_way_share", "The share of a recorded round trip that one way takes.")
        .number(one_way_share_, between(0, 1));
  };
  recording.either({{Json::Kind::text, [&](Setting& path) { path.file(recording_file_); }},
                    {Json::Kind::object, [&](Setting& object) { object.object(declare_keys); }}});
}

void Link::load_recording(FileStore& files) {
  const std::string& path = recording_file_.text;
  if (path.empty()) return;
  const std::string& text = files.text(path, recording_file_.place);
  const std::string key = fmt::format("packets:{}:{}:{}", recording_options_.run,
                                      recording_options_.interval.value_or(0), path);
  recording_ = files.cached<Recording>(
      key, [&] { return Recording::parse(text, path, recording_options_); });
}

Link::Arrivals Link::carry(Memory& memory, Ticks now) const {
  // Each packet has draws of its own, so changing the loss leaves the others' jitter as it was.
  Random draws(memory.random.next());
  if (loses(memory, draws, now)) return {kNever, kNever};
  Arrivals arrivals = recording_ ? recorded_delays(now) : Arrivals{0, kNever};
  if (draws.uniform() < duplicate_) arrivals[1] = arrivals[0];
  for (Ticks& arrival : arrivals) {
    if (arrival == kNever) continue;
    arrival = now + std::max<Ticks>(0, arrival + own_delay(draws));
    if (in_order_) arrival = memory.last_arrival = std::max(arrival, memory.last_arrival);
  }
  return arrivals;
}

bool Link::loses(Memory& memory, Random& draws, Ticks now) const {
  if (draws.uniform() < (memory.bad != 0 ? spells_.turn_good : spells_.turn_bad)) memory.bad ^= 1;
  if (draws.uniform() < (memory.bad != 0 ? spells_.loss_when_bad : loss_)) return true;
  return std::any_of(outages_.begin(), outages_.end(), [&](const Outage& outage) {
    return now >= to_ticks(outage.at) && now < to_ticks(outage.at + outage.seconds);
  });
}

Link::Arrivals Link::recorded_delays(Ticks now) const {
  const Ticks time = now + to_ticks(recording_start_);
  const Recording::Packet packet = recording_->at(time);
  Arrivals delays = {one_way(packet.delay), one_way(packet.second_delay)};
  // The very packet of a log arrives when the log says, however its send time was rounded.
  if (!recording_->round_trip() && std::abs(packet.sent - time) <= kSamePacket) {
    for (Ticks& delay : delays) delay += delay == kNever ? 0 : packet.sent - time;
  }
  return delays;
}

Ticks Link::one_way(Ticks recorded) const {
  if (recorded == kNever || !recording_->round_trip()) return recorded;
  return round_ticks(static_cast<double>(recorded) * one_way_share_);
}

Ticks Link::own_delay(Random& draws) const {
  const double held = draws.uniform() < reorder_ ? reorder_delay_ : 0;
  double stray = jitter_shape_ == JitterShape::normal
                     ? jitter_ * clamp(draws.normal(), -kJitterDeviations, kJitterDeviations)
                     : draws.uniform(-jitter_, jitter_);
  if (jitter_shape_ == JitterShape::whole_ms) stray = std::floor(stray * 1000) / 1000;
  return to_ticks(latency_ + stray + held);
}

Ticks Link::longest_delay() const {
  const double stray = jitter_shape_ == JitterShape::normal ? kJitterDeviations * jitter_ : jitter_;
  const Ticks recorded = recording_ ? one_way(recording_->longest_delay()) + kSamePacket : 0;
  return recorded + to_ticks(latency_ + stray + (reorder_ > 0 ? reorder_delay_ : 0));
}

Json Link::describe() const {
  const double bad =
      spells_.turn_bad > 0 ? spells_.turn_bad / (spells_.turn_bad + spells_.turn_good) : 0;
  Json link = Json::object({{"latency", latency_},
                            {"jitter", jitter_},
                            {"loss", lerp(loss_, spells_.loss_when_bad, bad)},
                            {"outages", Json::list()}});
  for (const Outage& outage : outages_) {
    link["outages"].push(Json::object({{"at", outage.at}, {"seconds", outage.seconds}}));
  }
  if (recording_) link["recording"] = recording_file_.text;
  return link;
}

}  // namespace feelbench::net
