// The structure of a chart. content_reader.cpp reads what runs inside it.
#include <utility>

#include "feelbench/base/text.hpp"
#include "feelbench/machine/scxml/content_reader.hpp"
#include "feelbench/machine/scxml/scxml.hpp"
#include "feelbench/machine/scxml/words.hpp"

namespace feelbench {
namespace scxml {
namespace {

/// Undoes what the writer did to fit a value into a standard attribute or element.
void restore_forms(Json& object) {
  const Json* hint = object.find(kOtherForm);
  if (hint == nullptr) return;
  const std::string keys = hint->text();
  object.erase(kOtherForm);
  for (const std::string_view key : split(keys, ' ')) {
    Json* value = object.find(key);
    if (value == nullptr) continue;
    if (value->is_list() && value->items().size() == 1) {
      *value = Json(value->items().front());
    } else if (value->is_text() && key == "if") {
      *value = read_spelled(value->text(), value->place);
    } else if (value->is_text()) {
      Json names = Json::list();
      names.place = value->place;
      for (const std::string_view name : split(value->text(), ' ')) {
        names.push(name).place = value->place;
      }
      *value = std::move(names);
    }
  }
}

void prepend_to_enter(Json& state, std::vector<Json> lines) {
  if (lines.empty()) return;
  Json& enter = state["enter"];
  if (enter.is_list()) lines.insert(lines.end(), enter.items().begin(), enter.items().end());
  if (!enter.is_list() && !enter.is_null()) lines.push_back(enter);
  enter = Json::list();
  enter.place = lines.front().place;
  enter.items() = std::move(lines);
}

class ChartReader {
 public:
  ChartReader(std::string_view text, const std::string& file)
      : document_(text, file), content_(document_) {}

  Json read() {
    const Element root = document_.root();
    Json machine = document_.placed(Json::object(), root);
    document_.each_attribute(root, machine, [&](std::string_view name, std::string_view value) {
      if (name == "initial") {
        set_member(machine, name, document_.placed(value, root));
      } else if (name == "name" || name == "datamodel" || name == "binding" || name == "profile") {
        set_member(machine["scxml"], name, document_.placed(value, root));
        late_binding_ = late_binding_ || (name == "binding" && value == "late");
      } else if (name != "version" && name != "exmode") {
        document_.refuse(root, name);
      }
    });
    if (const std::string& name = content_.data_model_name(); !name.empty())
      machine["scxml"]["datamodel"] = document_.placed(name, root);
    read_contents(root, machine, 0);
    prepend_to_enter(machine, std::move(initialisers_));
    if (!vars_.is_null()) add_vars(machine);
    return machine;
  }

 private:
  /// Those of `<fb:vars>` follow those of `<data>`.
  void add_vars(Json& machine) {
    if (const Json* own = machine.find("vars"); own != nullptr && !own->is_null()) {
      for (const Json::Member& variable : own->members())
        set_member(vars_, variable.key, variable.value);
    } else if (own == nullptr) {
      machine.members().insert(machine.members().begin(), {"vars", Json(), vars_.place});
    }
    machine["vars"] = std::move(vars_);
  }

  [[nodiscard]] Json read_transition(Element element, int depth) const {
    Json transition = document_.placed(Json::object(), element);
    document_.each_attribute(
        element, transition, [&](std::string_view name, std::string_view value) {
          const auto set = [&](std::string_view key, Json given) {
            set_member(transition, key, document_.placed(std::move(given), element));
          };
          if (name == "type" && (value == "internal" || value == "external"))
            return set("internal", value == "internal");
          if (name == "cond") return set("if", content_.condition(element));
          if (name != "event" && name != "target") document_.refuse(element, name);
          set(name == "event" ? "on" : "to", value);
        });
    transition.erase(kSpelling);
    content_.read_actions(element, transition, "do", depth);
    restore_forms(transition);
    return transition;
  }

  /// The transition of an `<initial>` or a `<history>`.
  [[nodiscard]] Json read_default_transition(Element element, int depth) const {
    Json transition = read_transition(element, depth);
    // It leaves no state, so its type changes nothing.
    transition.erase("internal");
    if (transition.find("on") != nullptr) document_.refuse(element, "event");
    if (transition.find("if") != nullptr) document_.refuse(element, "cond");
    return transition;
  }

  [[nodiscard]] Json read_initial(Element element, int depth) const {
    std::vector<Element> children = document_.children_of(element);
    std::erase_if(children, [&](Element child) {
      return document_.name_of(child).space != Namespace::standard;
    });
    if (children.size() != 1 || document_.name_of(children.front()).local != "transition")
      fail(document_.place_of(element), "<initial> holds exactly one <transition>");
    return read_default_transition(children.front(), depth);
  }

  void read_state(Element element, Json& states, int depth) {
    document_.check_depth(element, depth);
    const std::string_view kind = document_.name_of(element).local;
    Json state = document_.placed(Json::object(), element);
    if (kind != "state") set_member(state, "type", document_.placed(kind, element));
    std::string id;
    document_.each_attribute(element, state, [&](std::string_view name, std::string_view value) {
      if (name == "id") {
        id = value;
      } else if (name == "initial") {
        set_member(state, name, document_.placed(value, element));
      } else if (kind != "history" || name != "type" || (value != "deep" && value != "shallow")) {
        document_.refuse(element, name);
      } else if (value == "deep") {
        state["type"] = document_.placed("deep_history", element);
      }
    });
    if (id.empty()) id = fmt::format("_{}{}", kind, ++unnamed_);
    read_contents(element, state, depth);
    append_member(states, id, std::move(state));
  }

  void read_contents(Element element, Json& state, int depth) {
    const bool late = late_binding_ && depth > 0;
    std::vector<Json> late_initialisers;
    for (const Element child : document_.children_of(element)) {
      const auto [space, name, uri] = document_.name_of(child);
      if (space == Namespace::own) {
        document_.read_member(child, state, depth);
      } else if (name == "state" || name == "parallel" || name == "final" || name == "history") {
        read_state(child, state["states"], depth + 1);
      } else if (name == "onentry" || name == "onexit") {
        const std::string_view key = name == "onentry" ? "enter" : "exit";
        if (state.find(key) == nullptr)
          set_member(state, key, document_.placed(Json::list(), child));
        content_.read_actions(child, state, key, depth);
      } else if (name == "datamodel") {
        content_.read_data(child, late, vars_, late ? late_initialisers : initialisers_);
      } else if (name == "initial") {
        set_member(state, "initial", read_initial(child, depth));
      } else if (name == "transition" && document_.name_of(element).local == "history") {
        const Json way = read_default_transition(child, depth);
        const bool bare = way.members().size() == 1 && way.find("to") != nullptr;
        set_member(state, "initial", bare ? way.at("to") : way);
      } else if (name == "transition") {
        state["transitions"].push(read_transition(child, depth));
      } else {
        document_.refuse(child);
      }
    }
    restore_forms(state);
    prepend_to_enter(state, std::move(late_initialisers));
  }

  Document document_;
  ContentReader content_;
  bool late_binding_ = false;
  Json vars_;
  /// Lines that give data their values when the machine starts.
  std::vector<Json> initialisers_;
  int unnamed_ = 0;
};

}  // namespace
}  // namespace scxml

Json machine_from_scxml(std::string_view text, const std::string& file) {
  return scxml::ChartReader(text, file).read();
}

}  // namespace feelbench
