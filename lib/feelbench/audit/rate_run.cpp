#include "feelbench/audit/rate_run.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/kernel/actor_scripts.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/measures/measures.hpp"
#include "feelbench/script/references.hpp"

namespace feelbench::auditing {
namespace {

bool is_measured(const Model& model, const std::string& channel) {
  const auto names_it = [&](const Measures::Formula& formula) {
    return script::first_reference(formula.program, channel).has_value();
  };
  const Measures& measures = model.system<Measures>();
  return std::any_of(measures.measures.begin(), measures.measures.end(), names_it) ||
         std::any_of(measures.expectations.begin(), measures.expectations.end(), names_it);
}

}  // namespace

std::vector<Signal> signals_of(const AuditContext& audit) {
  const Model& model = audit.model();
  const double share = audit.settings().tolerance;
  std::vector<Signal> signals;
  for (const auto& actor : model.actors) {
    if (is_recorded(model, *actor)) continue;
    const auto add = [&](const std::string& channel, int size, Signal signal) {
      signal.actor = actor.get();
      signal.channel = actor->name + "." + channel;
      for (signal.part = 0; signal.part < size; ++signal.part) {
        signal.name = size == 1 ? signal.channel : signal.channel + '.' + "xyz"[signal.part];
        signals.push_back(signal);
      }
    };
    add("pos", model.dims,
        {.unit = model.unit(), .least = unseen_distance(model, *actor), .share = share});
    if (is_games(model, *actor)) {
      for (const GameVariable& variable : audit.game()->info().variables) {
        if (variable.size > 0 && is_measured(model, actor->name + "." + variable.name))
          add(variable.name, variable.size, {.least = 1e-6, .share = 2.5 * share});
      }
      continue;
    }
    // Feedback goes round once a frame, and is the cause of whatever it does to a facing.
    if (!audit.has_found(Flaw::camera_feedback)) {
      for (const Signal::Form form : {Signal::Form::cosine, Signal::Form::sine})
        add("facing", 1, {.unit = "deg", .least = 0.1, .share = share, .slack = 4, .form = form});
    }
    for (const ActorScripts::Variable& variable : actor->scripts->variables) {
      if (is_measured(model, actor->name + "." + variable.name.text))
        add(variable.name.text, variable.size, {.least = 1e-6, .share = 2.5 * share});
    }
  }
  return signals;
}

RateRun::RateRun(const Variation& run, const std::vector<Signal>& signals)
    : hz(run.model().clock.hz()), series(signals.size()) {
  const Model& model = run.model();
  std::vector<Slot> slots;
  slots.reserve(signals.size());
  for (const Signal& signal : signals)
    slots.push_back(model.layout.find(signal.channel)->slot + static_cast<Slot>(signal.part));
  for (const auto& actor : model.actors) {
    History& history = histories_.emplace_back();
    history.stays.resize(actor->machine.chart().states.size());
    history.inputs.resize(actor->input->channels().size());
  }
  run.play([&](const State& state) {
    for (std::size_t i = 0; i < slots.size(); ++i) series[i].push_back(state[slots[i]]);
    for (const auto& actor : model.actors) {
      if (!is_recorded(model, *actor)) follow(model, *actor, state);
    }
  });
}

void RateRun::follow(const Model& model, const Actor& actor, const State& state) {
  History& history = histories_[static_cast<std::size_t>(actor.index)];
  const Moment& now = state.moment;
  const std::span<const Happening> events = actor.machine.happenings(state);
  bool changed = std::any_of(events.begin(), events.end(), [](Happening event) {
    return event.kind == Happening::Kind::accepted;
  });
  for (const StateId id : actor.machine.active(state)) {
    Stay& stay = history.stays[id];
    const bool entered = stay.seen < now.before;
    changed = changed || entered;
    if (stay.began < 0) stay.began = now.before;
    if (stay.seen < 0 || (!entered && stay.ended == stay.seen)) stay.ended = now.now;
    stay.seen = now.now;
  }
  if (actor.playback) {
    const std::string name = state_in_game(model, actor, state);
    changed = std::exchange(history.state_in_game, name) != name;
  }
  auto held = history.inputs.begin();
  for (const InputChannel& input : actor.input->channels()) {
    const Vec3 value = state.get({input.raw});
    if (std::exchange(*held++, value) != value) changed = false;
  }
  if (changed && now.frame > 0 && ++history.own_changes > change_times_.size())
    change_times_.push_back(state[kTimeSlot]);
}

std::vector<double> RateRun::compared(std::size_t index, const Signal& signal) const {
  std::vector<double> values = series[index];
  if (signal.form == Signal::Form::plain) return values;
  std::transform(values.begin(), values.end(), values.begin(),
                 signal.form == Signal::Form::cosine ? maths::cos_degrees : maths::sin_degrees);
  return values;
}

const RateRun::Stay& RateRun::stay(const Actor& actor, StateId id) const {
  return histories_[static_cast<std::size_t>(actor.index)].stays[id];
}

double RateRun::seconds_in(const Actor& actor, StateId id) const {
  const Stay& first = stay(actor, id);
  return first.began < 0 ? kNull : to_seconds(first.ended - first.began);
}

int RateRun::own_changes(double seconds) const {
  return static_cast<int>(std::upper_bound(change_times_.begin(), change_times_.end(), seconds) -
                          change_times_.begin());
}

}  // namespace feelbench::auditing
