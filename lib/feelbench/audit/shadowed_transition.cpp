// Guards are tried on copies of the state, with the values that they read drawn at random. That
// reaches situations which no timeline does, so a transition that a run merely missed is no
// finding.
#include <algorithm>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/trials.hpp"
#include "feelbench/kernel/step.hpp"
#include "feelbench/machine/lint.hpp"
#include "feelbench/machine/parts.hpp"
#include "feelbench/script/ops.hpp"

namespace feelbench::auditing {
namespace {

constexpr int kDraws = 10'000;
/// How often a guard must be seen to lose, and never to win.
constexpr int kLeastLosses = 200;

/// A guarded transition, and the guarded ones of its state that are offered its events first.
struct Contest {
  std::uint32_t later = 0;
  std::vector<std::uint32_t> earlier{};
};

bool hears_all_of(const ChartTransition& earlier, const ChartTransition& later) {
  if (earlier.on.empty() || later.on.empty()) return earlier.on.empty() && later.on.empty();
  return std::all_of(later.on.begin(), later.on.end(), [&](const SourceText& event) {
    return std::any_of(earlier.on.begin(), earlier.on.end(), [&](const SourceText& name) {
      return event_matches(event_prefix(event.text), event_prefix(name.text));
    });
  });
}

std::vector<Contest> contests_in(const Chart& chart) {
  std::vector<Contest> contests;
  for (const ChartState& state : chart.states) {
    for (auto later = state.transitions.begin(); later != state.transitions.end(); ++later) {
      Contest contest{*later};
      std::copy_if(state.transitions.begin(), later, std::back_inserter(contest.earlier),
                   [&](std::uint32_t index) {
                     const ChartTransition& earlier = chart.transitions[index];
                     return !earlier.guard.text.empty() && earlier.after.text.empty() &&
                            hears_all_of(earlier, chart.transitions[*later]);
                   });
      if (!contest.earlier.empty()) contests.push_back(std::move(contest));
    }
  }
  return contests;
}

class Guards {
 public:
  Guards(AuditContext& audit, const Actor& actor)
      : audit_(audit),
        actor_(actor),
        parts_(actor.machine.parts()),
        expressions_(parts_.expressions) {}

  /// From now on the guards no longer ask the world or the machine, whose answers can then be
  /// drawn.
  void stop_asking() {
    for (script::Expression& each : expressions_) {
      for (script::Instruction& instruction : each.program.code) {
        if (instruction.op == script::Op::host) instruction = {script::Op::jump, 0, 0, 0, 0};
      }
    }
  }

  /// False too where the values are such that it cannot be worked out.
  [[nodiscard]] bool holds(std::uint32_t transition, State& state) const {
    try {
      return parts_.edges[transition].guard == 0 || guard(transition).holds(state);
    } catch (const Error&) {
      return false;
    }
  }

  [[nodiscard]] std::optional<std::uint32_t> winner(const Contest& contest, State& state) const {
    const auto first = std::find_if(contest.earlier.begin(), contest.earlier.end(),
                                    [&](std::uint32_t index) { return holds(index, state); });
    return first != contest.earlier.end() ? std::optional(*first) : std::nullopt;
  }

  /// Looks for a transition that never wins, or a value that opens its guard only where it loses.
  void draw(const Contest& contest) {
    Draws draws;
    note_operands(contest.later, draws);
    const std::vector<Slot> own = draws.slots;
    for (const std::uint32_t index : contest.earlier) note_operands(index, draws);
    State state = audit_.written().setup.start;
    // By the value that opened the guard, and last for the guard as a whole.
    std::vector<int> losses(own.size() + 1);
    std::vector<bool> wins(own.size() + 1);
    std::vector<std::uint32_t> beaten_by(own.size() + 1);
    for (int draw = 0; draw < kDraws && std::count(wins.begin(), wins.end(), false) > 0; ++draw) {
      for (const Slot slot : draws.slots) state[slot] = draws.next();
      if (!holds(contest.later, state)) continue;
      const std::optional<std::uint32_t> first = winner(contest, state);
      for (std::size_t i = 0; i <= own.size(); ++i) {
        if (i < own.size() && !decides(contest.later, own[i], draws.next(), state)) continue;
        ++losses[i];
        wins[i] = wins[i] || !first;
        beaten_by[i] = first.value_or(0);
      }
    }
    for (std::size_t i = own.size() + 1; i-- > 0;) {
      if (!wins[i] && losses[i] >= kLeastLosses)
        return report(
            audit_, contest.later, beaten_by[i],
            i == own.size() ? "is never taken" : "is never taken on one of its conditions", 0);
    }
  }

  void report(AuditContext& audit, std::uint32_t later, std::uint32_t earlier,
              const std::string& fate, Ticks time) const {
    const Chart& chart = parts_.chart;
    add(audit, chart.transitions[later].place,
        fmt::format("{}'s transition '{}' {}: '{}' comes first, and always applies then",
                    actor_.name, chart.describe(chart.transitions[later]), fate,
                    chart.describe(chart.transitions[earlier])),
        time);
  }

  void add(AuditContext& audit, const Place& place, std::string symptom, Ticks time) const {
    audit.add({Flaw::shadowed_transition, actor_.name, time, 1, "transitions", std::move(symptom),
               "Put the narrower transition first, or narrow the guard of the other.", place},
              {}, place.text());
  }

 private:
  /// The values that guards read, and the numbers that they are compared with.
  struct Draws {
    double next() {
      const std::uint64_t kind = random.below(6);
      if (kind < 2) return 0;
      const double mark = marks[random.below(marks.size())] * (random.below(4) == 0 ? -1 : 1);
      return kind == 2   ? mark
             : kind == 3 ? mark + random.uniform(-1e-3, 1e-3)
                         : mark * random.uniform(0, kind == 4 ? 2 : 100);
    }

    std::vector<Slot> slots;
    std::vector<double> marks{1};
    Random random;
  };

  [[nodiscard]] const script::Expression& guard(std::uint32_t transition) const {
    return expressions_[parts_.edges[transition].guard];
  }

  void note_operands(std::uint32_t transition, Draws& draws) const {
    if (parts_.edges[transition].guard == 0) return;
    const Model& model = audit_.model();
    std::set<Slot> known(draws.slots.begin(), draws.slots.end());
    const auto note = [&](Slot slot) {
      const bool is_set = model.layout.is_constant(slot) || slot == kDtSlot ||
                          std::any_of(model.parameters.begin(), model.parameters.end(),
                                      [&](const Parameter& each) { return each.slot == slot; });
      if (!known.insert(slot).second) return;
      if (is_set) return draws.marks.push_back(audit_.written().setup.start[slot]);
      draws.slots.push_back(slot);
    };
    for (const script::Instruction& each : guard(transition).program.code) {
      for (const Slot slot : {each.a, each.b, each.c}) note(slot);
      if (each.op < script::Op::jump) known.insert(each.to);
    }
    note(guard(transition).result);
  }

  /// Whether another value in that slot closes the guard.
  bool decides(std::uint32_t transition, Slot slot, double other, State& state) const {
    const double was = std::exchange(state[slot], other);
    const bool closes = !holds(transition, state);
    state[slot] = was;
    return closes;
  }

  AuditContext& audit_;
  const Actor& actor_;
  const Machine::Parts& parts_;
  std::vector<script::Expression> expressions_;
};

/// Draws take a timer and `grounded` to be unrelated. So in real falls, this looks for a guard that
/// stays open for a moment after the ground is left, and loses throughout.
void check_grace(AuditContext& audit, const Actor& actor) {
  const std::vector<Contest> contests = contests_in(actor.machine.chart());
  if (contests.empty()) return;
  const Path path = Path::of(audit.written(), actor.name);
  const std::vector<Flight> flights = path.flights();
  const auto fall = std::find_if(flights.begin(), flights.end(), [&](const Flight& flight) {
    return path.moves[flight.first].motion.y <= 0 && flight.end > flight.first + 3 &&
           flight.rise <= 0;
  });
  if (fall == flights.end()) return;
  const Move& first = path.moves[fall->first];
  const Ticks end = std::min(path.moves[fall->end - 1].time, first.time + kTicksPerSecond / 2);
  const Guards guards(audit, actor);
  State left = audit.written().setup.start;
  while (left.moment.now < first.time) step(audit.model(), left);
  for (const Contest& contest : contests) {
    const StateId source = actor.machine.chart().transitions[contest.later].source;
    if (!left.flag(actor.machine.parts().nodes[source].active)) continue;
    State state = left;
    std::optional<std::uint32_t> beaten_by;
    for (State copy = state; state.moment.now < end && guards.holds(contest.later, copy);
         copy = state) {
      beaten_by = guards.winner(contest, copy);
      if (!beaten_by) break;
      step(audit.model(), state);
    }
    const double open = to_seconds(state.moment.now - first.time);
    if (beaten_by && state.moment.now < end && open > std::max(0.04, 2.5 * first.dt))
      guards.report(audit, contest.later, *beaten_by,
                    fmt::format("is never taken in its {:.2g} s of grace after a ledge", open),
                    first.time);
  }
}

void check_shadows(AuditContext& audit, const Actor& actor) {
  const Chart& chart = actor.machine.chart();
  Guards guards(audit, actor);
  for (const MachineFinding& finding : lint(chart, {})) {
    if (finding.kind == name_of(Flaw::shadowed_transition))
      guards.add(audit, finding.place,
                 fmt::format("{}'s transition {}", actor.name, finding.message), 0);
  }
  guards.stop_asking();
  for (const Contest& contest : contests_in(chart)) guards.draw(contest);
  check_grace(audit, actor);
}

void try_grace(Trials& trials) {
  if (!trials.controls().run || !trials.controls().falls ||
      contests_in(trials.actor().machine.chart()).empty())
    return;
  Played played = trials.off_ledge(1);
  check_grace(played.audit, played.path.actor());
}

}  // namespace

Check shadowed_transition_check() {
  return {.of_design = check_shadows, .trial = try_grace, .suits_trials = false};
}

}  // namespace feelbench::auditing
