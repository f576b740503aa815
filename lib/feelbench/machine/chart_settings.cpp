#include <algorithm>

#include "feelbench/base/text.hpp"
#include "feelbench/machine/chart.hpp"

namespace feelbench {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

constexpr std::array<std::string_view, kActionLists.size()> kListMeanings = {
    "Script lines run on each fixed step while it is active.",
    "Script lines run once a frame while it is active.",
    "Script lines run after each move of the body while it is active.",
    "Script lines run at the end of the actor's frame while it is active.",
    "Script lines run when it is entered.",
    "Script lines run when it is left."};

/// A list of names, or names parted by spaces as in SCXML.
void declare_names(Setting setting, std::vector<SourceText>& names) {
  std::vector<SourceText> texts;
  setting.texts(texts);
  for (const SourceText& text : texts) {
    std::size_t begin = text.text.find_first_not_of(kBlanks);
    while (begin != std::string::npos) {
      const std::size_t end = text.text.find_first_of(kBlanks, begin);
      names.push_back({text.text.substr(begin, end - begin), text.place});
      begin = text.text.find_first_not_of(kBlanks, end);
    }
  }
  setting.check(!setting.given() || !names.empty(), "names nothing; leave the key out instead");
}

void declare_effect(Fields& fields, ChartTransition& transition) {
  declare_names(fields.key("to", "The state to enter, or several in parallel regions."),
                transition.to);
  fields.key("do", "Script lines run after the old states' exit and before the new ones' enter.")
      .texts(transition.actions);
}

void declare_transition(Fields& fields, ChartTransition& transition) {
  transition.place = fields.self().place();
  declare_names(fields.key("on", "Events that it waits for: 'a' also matches 'a.b', and '*' all."),
                transition.on);
  fields.key("if", "A condition that must hold.").expression(transition.guard);
  fields.key("after", "Seconds that its state must have been active, evaluated on entering.")
      .expression(transition.after);
  declare_effect(fields, transition);
  fields.key("internal", "Whether its state stays active when the target lies inside that state.")
      .flag(transition.internal);
}

void declare_initial(Setting setting, ChartTransition& initial) {
  initial.place = setting.place();
  const auto names = [&](Setting& value) { declare_names(value, initial.to); };
  const auto whole = [&](Setting& value) {
    value.object([&](Fields& fields) { declare_effect(fields, initial); });
  };
  setting.either(
      {{Json::Kind::text, names}, {Json::Kind::list, names}, {Json::Kind::object, whole}});
}

void declare_child(Chart& chart, StateId parent, const SourceText& name, Setting& setting);

void declare_contents(Chart& chart, StateId id, Fields& fields) {
  declare_initial(fields.key("initial",
                             "The state entered by default, which is otherwise the first. For a "
                             "history state, the one entered while nothing is remembered."),
                  chart.states[id].initial);
  chart.states[id].initial.source = id;
  for (std::size_t list = 0; list < kActionLists.size(); ++list) {
    fields.key(kActionLists[list], kListMeanings[list]).texts(chart.states[id].lists[list]);
  }
  fields.key("transitions", "Ways out, of which the first that applies is taken.")
      .list([&](Setting& item) {
        chart.states[id].transitions.push_back(
            static_cast<std::uint32_t>(chart.transitions.size()));
        ChartTransition& transition = chart.transitions.emplace_back();
        transition.source = id;
        item.shared("transition", [&](Setting& shared) {
          shared.object([&](Fields& keys) { declare_transition(keys, transition); });
        });
      });
  fields.key("states", "The states inside it, by ids that are unique in the machine.")
      .map([&](const SourceText& name, Setting& child) { declare_child(chart, id, name, child); },
           true);
  chart.states[id].end = static_cast<StateId>(chart.states.size());
}

void declare_child(Chart& chart, StateId parent, const SourceText& name, Setting& setting) {
  setting.check(!name.text.empty() && name.text.find_first_of(kBlanks) == std::string::npos,
                "a state's id is one word, without spaces");
  const auto id = static_cast<StateId>(chart.states.size());
  chart.states.emplace_back().id = name;
  chart.states[id].parent = parent;
  setting.shared("state", [&](Setting& shared) {
    shared.object([&](Fields& fields) {
      std::string description;
      fields.key("description", "What the state is for.").text(description);
      fields.key("type", "In a parallel state every child is active; history states remember.")
          .choice(chart.states[id].type, {"state", "parallel", "final", "history", "deep_history"});
      declare_contents(chart, id, fields);
    });
  });
  ChartState& above = chart.states[parent];
  (is_history(chart.states[id].type) ? above.histories : above.children).push_back(id);
}

/// Keys that editors and SCXML files leave behind, and that change no result.
void declare_annotations(Fields& machine) {
  machine.key("layout", "Where an editor draws each state: its id, and [x, y].")
      .map([](const SourceText&, Setting& entry) {
        Vec3 position;
        entry.vector(position, {}, 2);
      });
  machine.key("scxml", "Attributes of the <scxml> element, such as its name, kept for saving.")
      .object([](Fields& attributes) {
        for (const char* name : {"name", "datamodel", "binding", "profile"}) {
          std::string value;
          attributes.key(name, "The attribute of that name, which changes no result.").text(value);
        }
      });
}

template <class Named>
void declare_named(Setting setting, std::vector<Named>& out) {
  setting.map([&](const SourceText& name, Setting& entry) {
    entry.check(!name.text.empty() && name.text.find_first_of(kBlanks) == std::string::npos,
                "a name is one word, without spaces");
    Named& item = out.emplace_back();
    item.name = name;
    entry.object([&](Fields& fields) { item.declare(fields); });
  });
}

}  // namespace

void Chart::declare(Fields& machine) {
  states[kRootState].id.place = machine.self().place();
  declare_contents(*this, kRootState, machine);
  machine.key("routines", "Named scripts that any state can call, as NAME().")
      .map([&](const SourceText& name, Setting& entry) {
        entry.check(is_identifier(name.text), "a name holds only letters, digits and underscores");
        entry.texts(routines.emplace_back(Routine{name, {}}).lines);
      });
  declare_named(machine.key("clips", "Timelines that play(NAME) starts."), clips);
  declare_named(machine.key("shots", "Rays that shoot(NAME) fires along the facing."), shots);
  declare_annotations(machine);
}

}  // namespace feelbench
