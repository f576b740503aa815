#include "feelbench/reach/features.hpp"

#include <algorithm>
#include <array>

#include "feelbench/kernel/actor_scripts.hpp"
#include "feelbench/machine/parts.hpp"

namespace feelbench::reach {
namespace {

using Scale = Feature::Scale;

/// A timer that is not only compared with fixed numbers counts up to this many seconds.
constexpr double kLongestTimer = 8;

class FeatureFinder {
 public:
  FeatureFinder(const Subject& subject, const Survey& survey)
      : subject_(subject),
        model_(subject.model()),
        uses_(*subject.uses),
        survey_(survey),
        open_(slots_in(model_.layout.persistent(), model_.layout)),
        acts_(model_.any_system(&SystemTraits::couples_actors) ||
              model_.any_system(&SystemTraits::has_hidden_timers)) {}

  std::vector<Feature> find() {
    for (const Slot slot : {kFrameSlot, kTimeSlot, kDtSlot}) open_[slot] = false;
    for (const Parameter& parameter : model_.parameters) open_[parameter.slot] = false;
    add_timers(model_.timers);
    for (const Actor* actor : uses_.actors) add_actor(*actor);
    for (const InputChannel* input : subject_.inputs) {
      if (input->is_button) features_.push_back({.slot = input->was_down});
      for (int axis = 0; input->shaper && axis < input->size; ++axis) {
        features_.push_back(
            {.slot = input->value + static_cast<Slot>(axis), .scale = Scale::linear, .largest = 1});
      }
    }
    for (Slot slot = 0; slot < open_.size(); ++slot) {
      if (uses_[slot].read()) add_value(slot);
    }
    return std::move(features_);
  }

 private:
  bool claim(Slot slot) {
    const bool was_open = open_[slot];
    open_[slot] = false;
    return was_open;
  }

  void leave_out(VecSlot vector) {
    for (Slot axis = 0; axis < 3; ++axis) claim(vector.x + axis);
  }

  void add_actor(const Actor& actor) {
    const BodySlots& body = actor.body;
    for (const VecSlot vector :
         {body.pos, body.vel, body.motion, actor.other.pos, actor.other.vel, actor.other.normal})
      leave_out(vector);
    claim(body.grounded);
    for (const InputChannel& input : actor.input->channels()) {
      leave_out({input.value});
      claim(input.pressed);
      claim(input.released);
    }
    if (claim(body.facing) && (uses_[body.facing].read() || acts_ || subject_.on_grid()))
      features_.push_back({.slot = body.facing, .scale = Scale::angle});
    add_timers(actor.scripts->timers);
    add_states(actor.machine.parts());
    for (const Channel& channel : model_.layout.channels()) {
      if (channel.name.starts_with(actor.name + "."))
        add_channel(channel, std::string_view(channel.name).substr(actor.name.size() + 1));
    }
  }

  /// Movers and other systems read channels too, which no script shows.
  void add_channel(const Channel& channel, std::string_view name) {
    constexpr std::array kNeverMatter{"other.", "cell", "iso", "remainder", "teleported"};
    constexpr std::array kActivity{"inventory.", "health", "dead", "busy", "queue.", "clip_frame"};
    const auto is_among = [&](const auto& prefixes) {
      return !channel.use.user && std::any_of(prefixes.begin(), prefixes.end(), [&](auto* prefix) {
        return name.starts_with(prefix);
      });
    };
    for (Slot slot = channel.slot; slot < channel.slot + static_cast<Slot>(channel.size); ++slot) {
      if (is_among(kNeverMatter)) claim(slot);
      const bool steers = channel.use.writable && !channel.use.user && uses_[slot].written;
      if (!channel.use.user && name == "jump_current_count" && claim(slot))
        features_.push_back({.slot = slot, .scale = Scale::whole, .lasting = true});
      if (!channel.use.user && name == "jump_force_time_remaining" && claim(slot))
        features_.push_back({.slot = slot});
      const bool is_item = channel.use.user && uses_[slot].read_by_host;
      if (steers || is_item || is_among(kActivity) || name == "stepping") add_value(slot, true);
    }
  }

  void add_timers(const Timers& timers) {
    for (const Timers::Timer& timer : timers.all()) {
      const SlotUse& use = uses_[timer.seconds];
      if (!claim(timer.seconds) || !use.read()) continue;
      const double last = use.thresholds.empty() ? 0 : use.thresholds.back() + 1e-6;
      add({.slot = timer.seconds,
           .scale = use.computed ? Scale::doubling : Scale::thresholds,
           .high = std::max(last, use.computed ? kLongestTimer : 0),
           .thresholds = use.thresholds});
    }
  }

  void add_states(const Machine::Parts& machine) {
    if (machine.plain) return;
    for (const EventId event : machine.delayed_events) {
      // Whether it is pending, and how soon it comes.
      features_.push_back(
          {.machine = &machine, .delayed_event = event, .lasting = true, .high = 1e-12});
      features_.push_back({.machine = &machine,
                           .delayed_event = event,
                           .scale = Scale::doubling,
                           .high = kLongestTimer});
    }
    for (std::uint32_t id = 0; id < machine.nodes.size(); ++id) {
      const Machine::Parts::Node& node = machine.nodes[id];
      if (claim(node.active) && (node.leaf || uses_[node.active].in_goal))
        features_.push_back({.slot = node.active, .lasting = lasts(node.active)});
      if (!node.timed) continue;
      const Block<Ticks> age{machine.ages.offset + id * static_cast<std::uint32_t>(sizeof(Ticks))};
      features_.push_back({.ticks = age, .scale = Scale::doubling, .high = kLongestTimer});
    }
  }

  [[nodiscard]] bool lasts(Slot slot) const {
    return uses_[slot].in_goal || !survey_.habits[slot].restless;
  }

  void add_value(Slot slot, bool read_elsewhere = false) {
    if (!claim(slot)) return;
    const SlotUse& use = uses_[slot];
    const Habit& habit = survey_.habits[slot];
    const bool small = habit.whole && habit.largest < Feature::kGrades;
    Feature feature{.slot = slot, .largest = habit.largest};
    // What the ground refills is a resource, such as a dash or a second jump.
    feature.lasting = lasts(slot) || (small && habit.settles && use.written && !survey_.floats);
    feature.is_key = lasts(slot) && (use.written || read_elsewhere) && !habit.reverts;
    if (!use.computed && !read_elsewhere) {
      feature.scale = Scale::thresholds;
      feature.thresholds = use.thresholds;
      // Past these, a count that only grows changes nothing more. One that is spent still does.
      const double start = subject_.setup.start[slot];
      const double spare = habit.restless && habit.whole ? habit.largest : 0;
      feature.low = std::min({use.thresholds.front() - 1, start, -spare});
      feature.high = std::max({use.thresholds.back() + 1, start, spare});
    } else {
      feature.scale = !habit.restless ? Scale::doubling : Scale::linear;
    }
    if (small && habit.restless) feature.scale = Scale::whole;
    add(std::move(feature));
  }

  /// Passing a threshold is always new, however else the value is graded.
  void add(Feature feature) {
    const std::vector<double>& thresholds = uses_[feature.slot].thresholds;
    const bool coarse = feature.scale == Scale::linear || feature.scale == Scale::doubling;
    if (coarse &&
        std::any_of(thresholds.begin(), thresholds.end(), [](double at) { return at != 0; })) {
      Feature& passing = features_.emplace_back(feature);
      passing.scale = Scale::thresholds;
      passing.thresholds = thresholds;
    }
    features_.push_back(std::move(feature));
  }

  const Subject& subject_;
  const Model& model_;
  const SlotUses& uses_;
  const Survey& survey_;
  std::vector<bool> open_;  ///< By slot: it carries over between frames, and is not yet dealt with.
  bool acts_;
  std::vector<Feature> features_;
};

}  // namespace

unsigned Feature::grade(double value) const {
  const auto within = [](double grade) {
    return static_cast<unsigned>(clamp(grade, 0, kGrades - 1));
  };
  switch (scale) {
    case Scale::flag:
      return value != 0 ? 1 : 0;
    case Scale::whole:
      return within(value + 2);
    case Scale::thresholds: {
      unsigned passed = 0;
      for (const double threshold : thresholds)
        passed += unsigned{value >= threshold} + unsigned{value > threshold};
      return passed % kGrades;
    }
    case Scale::linear:
      return within(3 + sign(value) * (std::abs(value) * 2 > largest ? 2 : 1));
    case Scale::doubling:
      return std::abs(value) < 0.0625 ? 0 : 1 + (std::ilogb(value) + 4U) % (kGrades - 1);
    case Scale::angle:
      return static_cast<unsigned>(wrap_degrees(value) / 45 + 8.5) % kGrades;
  }
  return 0;
}

std::vector<Feature> find_features(const Subject& subject, const Survey& survey) {
  return FeatureFinder(subject, survey).find();
}

}  // namespace feelbench::reach
