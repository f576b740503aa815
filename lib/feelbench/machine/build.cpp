// Turns a chart into tables, programs and places in the state.
#include <algorithm>
#include <set>

#include "feelbench/base/text.hpp"
#include "feelbench/machine/functions.hpp"
#include "feelbench/machine/parts.hpp"

namespace feelbench {
namespace {

using Parts = Machine::Parts;

/// In a machine that lists no clips, each name that it plays is a clip that holds.
void add_unlisted_clips(Chart& chart) {
  const auto may_play = [](const std::vector<SourceText>* lines) {
    return std::any_of(lines->begin(), lines->end(), [](const SourceText& line) {
      return line.text.find("play") != std::string::npos;
    });
  };
  // Most machines play nothing, and are spared a second parse.
  if (!chart.clips.empty() || std::ranges::none_of(chart.scripts(), may_play)) return;
  std::set<std::string> played;
  for_each_reference(chart, [&](const script::Reference& reference) {
    if (reference.kind == "clip") played.insert(reference.node.text);
  });
  for (const std::string& name : played) {
    if (!name.empty() && name.find(' ') == std::string::npos)
      chart.clips.emplace_back().name = {name, chart.states[kRootState].id.place};
  }
}

/// For each state, the most states that can be active at once from it down.
std::vector<std::size_t> widths_of(const Chart& chart) {
  std::vector<std::size_t> widths(chart.states.size());
  for (std::size_t id = widths.size(); id-- > 0;) {
    const bool parallel = chart.states[id].type == StateType::parallel;
    std::size_t inside = 0;
    for (const StateId child : chart.states[id].children) {
      inside = parallel ? inside + widths[child] : std::max(inside, widths[child]);
    }
    widths[id] = inside + 1;
  }
  return widths;
}

void lay_out_graph(Parts& parts) {
  const Chart& chart = parts.chart;
  parts.edges.resize(chart.transitions.size());
  for (const ChartState& state : chart.states) {
    Parts::Node node{.parent = state.parent,
                     .end = state.end,
                     .type = state.type,
                     .leaf = state.children.empty(),
                     .has_history = !state.histories.empty(),
                     .active = parts.plain ? 0 : parts.layout->slot(),
                     .first_delay = static_cast<std::uint32_t>(parts.delays.size())};
    for (const std::uint32_t index : state.transitions) {
      const ChartTransition& transition = chart.transitions[index];
      Parts::Edge& edge = parts.edges[index];
      edge = {.source = transition.source,
              .domain = chart.domain(transition),
              .first_target = static_cast<std::uint32_t>(parts.targets.size()),
              .target_count = static_cast<std::uint32_t>(transition.targets.size())};
      parts.targets.insert(parts.targets.end(), transition.targets.begin(),
                           transition.targets.end());
      parts.has_eventless = parts.has_eventless || transition.on.empty();
      if (transition.after.text.empty()) continue;
      edge.delay = static_cast<std::uint32_t>(parts.delays.size());
      parts.delays.emplace_back();
      parts.has_timers = true;
    }
    node.end_delay = static_cast<std::uint32_t>(parts.delays.size());
    parts.nodes.push_back(node);
  }
}

void allocate_blocks(Parts& parts) {
  Layout& layout = *parts.layout;
  const std::vector<ChartState>& states = parts.chart.states;
  const std::vector<std::size_t> widths = widths_of(parts.chart);
  parts.active_count = layout.block<std::uint32_t>();
  parts.active = layout.block<StateId>(widths[kRootState]);
  parts.ages = layout.block<Ticks>(states.size());
  parts.countdowns = layout.block<Ticks>(parts.delays.size());
  for (const ChartState& state : states) {
    parts.memories.push_back(is_history(state.type) ? layout.block<StateId>(widths[state.parent])
                                                    : Block<StateId>{});
  }
  parts.work = layout.scratch_block<Parts::Work>();
  parts.aims = layout.scratch_block<Parts::Aim>(states.size());
  parts.selected = layout.scratch_block<std::uint32_t>(widths[kRootState]);
  parts.snapshot = layout.scratch_block<StateId>(widths[kRootState]);
  parts.entered = layout.scratch_block<bool>(states.size());
  parts.taken = layout.scratch_block<bool>(parts.edges.size());
  if (parts.chart.clips.empty()) return;
  parts.playing = layout.block<Parts::Playing>();
  parts.clip_frame = layout.number(parts.actor + ".clip_frame");
  parts.clip_end = parts.event("clip_end");
}

void name_done_events(Parts& parts) {
  parts.done_events.resize(parts.nodes.size());
  for (const StateId id : parts.chart.finishing_states()) {
    parts.done_events[id] = parts.event(parts.chart.done_event(id));
    parts.raises = true;
  }
}

Parts::Code add_program(Parts& parts, const std::vector<SourceText>& lines,
                        const script::Scope& scope) {
  if (lines.empty()) return 0;
  script::Program program = script::compile_script(lines, scope);
  if (program.empty()) return 0;
  parts.programs.push_back(std::move(program));
  return static_cast<Parts::Code>(parts.programs.size() - 1);
}

Parts::Code add_expression(Parts& parts, const SourceText& text, const script::Scope& scope) {
  if (text.text.empty()) return 0;
  parts.expressions.push_back(script::compile_expression(text, scope));
  return static_cast<Parts::Code>(parts.expressions.size() - 1);
}

void compile_state(Parts& parts, StateId id, const script::Scope& scope) {
  const ChartState& state = parts.chart.states[id];
  Parts::Node& node = parts.nodes[id];
  parts.compiling = id;
  for (std::size_t list = 0; list < kActionLists.size(); ++list) {
    node.lists[list] = add_program(parts, state.lists[list], scope);
    if (list < parts.has_phase.size() && node.lists[list] != 0) parts.has_phase[list] = true;
  }
  node.initial_actions = add_program(parts, state.initial.actions, scope);
  for (const std::uint32_t index : state.transitions) {
    const ChartTransition& transition = parts.chart.transitions[index];
    Parts::Edge& edge = parts.edges[index];
    edge.guard = add_expression(parts, transition.guard, scope);
    edge.actions = add_program(parts, transition.actions, scope);
    if (edge.delay != Parts::kNoDelay) {
      parts.delays[edge.delay] = add_expression(parts, transition.after, scope);
    }
  }
  parts.compiling = kRootState;
}

Parts::CompiledClip compile_clip(Parts& parts, const Clip& clip, const script::Scope& scope) {
  Parts::CompiledClip compiled{clip.resting_frame(), {}};
  for (const Cue& cue : clip.cues) {
    compiled.cues.push_back({cue.frame, add_program(parts, cue.lines, scope), {}});
    for (const SourceText& name : cue.raised) {
      compiled.cues.back().raised.push_back(parts.event(name.text));
      parts.raises = true;
    }
  }
  std::stable_sort(compiled.cues.begin(), compiled.cues.end(),
                   [](const auto& a, const auto& b) { return a.frame < b.frame; });
  return compiled;
}

}  // namespace

EventId Machine::Parts::event(std::string_view name) {
  const auto [entry, added] = event_ids.emplace(name, static_cast<EventId>(event_names.size()));
  if (added && finished) fail({}, "the event '{}' is named after its machine was built", name);
  if (added) event_names.emplace_back(name);
  return entry->second;
}

std::uint32_t Machine::Parts::send_id(const std::string& name, bool implicit) {
  return send_ids.try_emplace({name, implicit}, send_ids.size()).first->second;
}

void Machine::declare(Fields& machine) { parts_->chart.declare(machine); }

void Machine::allocate(const std::string& actor, script::Scope& scope) {
  Parts& parts = *parts_;
  Chart& chart = parts.chart;
  chart.link_or_fail();
  add_unlisted_clips(chart);
  for (const Clip& declared : chart.clips) declared.validate();
  parts.actor = actor;
  parts.layout = &scope.layout();
  parts.actor_scope = &scope;
  parts.plain = chart.states.size() == 1 && chart.transitions.empty() && chart.clips.empty();
  parts.record = parts.layout->block<Parts::Record>();
  lay_out_graph(parts);
  if (!parts.plain) allocate_blocks(parts);
  name_done_events(parts);
  parts.define_functions(scope);

  parts.layout->text(actor + ".state",
                     [this](const State& state, std::string& out) {
                       const char* gap = "";
                       for (const StateId id : active(state)) {
                         if (!parts_->nodes[id].leaf) continue;
                         out.append(gap).append(parts_->chart.states[id].id.text);
                         gap = " ";
                       }
                     },
                     {.hashed = true});
  parts.layout->text(actor + ".events",
                     [this](const State& state, std::string& out) { append_events(state, out); },
                     {.hashed = true});
  parts.layout->text(actor + ".clip",
                     [this](const State& state, std::string& out) {
                       if (const Clip* playing = clip(state).clip) out += playing->name.text;
                     },
                     {.hashed = true});
}

EventId Machine::event(std::string_view name) { return parts_->event(name); }

std::vector<SourceText> Machine::listened_events() const {
  std::vector<SourceText> names;
  for (const ChartTransition& transition : parts_->chart.transitions) {
    names.insert(names.end(), transition.on.begin(), transition.on.end());
  }
  return names;
}

void Machine::compile(const script::Scope& scope) {
  Parts& parts = *parts_;
  // A routine hides even the functions that systems have defined since `allocate`.
  parts.define_routines(*parts.actor_scope);
  for (StateId id = 0; id < parts.nodes.size(); ++id) compile_state(parts, id, scope);
  for (const Clip& declared : parts.chart.clips) {
    parts.clips.push_back(compile_clip(parts, declared, scope));
  }
}

void Machine::finish() {
  // Other systems may send an event while the machine is at work.
  constexpr std::size_t kSentByOthers = 32;
  Parts& parts = *parts_;
  parts.finished = true;
  if (parts.plain) return;
  for (auto& [name, id] : parts.cancellations)
    id = parts.send_id(name, !parts.send_ids.contains({name, false}));
  parts.settles = parts.has_eventless || !parts.delayed_events.empty();
  if (!parts.delayed_events.empty()) {
    parts.has_timers = true;
    parts.pending_count = parts.layout->block<std::uint32_t>();
    parts.pending = parts.layout->block<Parts::Pending>(kPendingEvents);
  }
  parts.table = EventTable(parts.chart, parts.event_names);
  parts.raised = parts.layout->scratch_block<EventId>(parts.raises ? kWaitingEvents : 0);
  parts.sent = parts.layout->scratch_block<EventId>(parts.sends ? kWaitingEvents : kSentByOthers);
}

}  // namespace feelbench
