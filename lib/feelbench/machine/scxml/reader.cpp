#include <algorithm>
#include <array>

#include "feelbench/base/function_ref.hpp"
#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/machine/scxml/scxml.hpp"
#include "feelbench/machine/scxml/words.hpp"
#include "feelbench/settings/xml_file.hpp"

namespace feelbench {
namespace {

/// Each state takes two levels of JSON, and the scenario round the machine a few more.
constexpr int kDeepestElement = limits::kNesting / 2 - 8;

/// A condition with ECMAScript's logical operators spelt as in scripts.
std::string with_script_operators(std::string_view condition) {
  using Spelling = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Spelling, 6> kSpellings{{{"!==", "!="},
                                                {"===", "=="},
                                                {"!=", "!="},
                                                {"!", " not "},
                                                {"&&", " and "},
                                                {"||", " or "}}};
  std::string out;
  while (!condition.empty()) {
    const char first = condition.front();
    const auto starts = [&](const Spelling& entry) { return condition.starts_with(entry.first); };
    const auto found = std::find_if(kSpellings.begin(), kSpellings.end(), starts);
    std::size_t length = found != kSpellings.end() ? found->first.size() : 1;
    if (first == '#') length = condition.size();
    if (first == '\'' || first == '"') {
      length = std::min(condition.find(first, 1), condition.size() - 1) + 1;
    }
    std::string_view word = found != kSpellings.end() ? found->second : condition.substr(0, length);
    condition.remove_prefix(length);
    if (found != kSpellings.end()) {
      if (word.starts_with(' ') && (out.empty() || out.back() == ' ')) word.remove_prefix(1);
      if (word.ends_with(' ') && condition.starts_with(' ')) word.remove_suffix(1);
    }
    out += word;
  }
  return out;
}

class ScxmlReader {
 public:
  ScxmlReader(std::string_view text, const std::string& file) : xml_(text, file) {}

  Json read() {
    const Node root = xml_.root();
    if (const Name name = name_of(root); name.space != Space::standard || name.local != "scxml") {
      fail(place_of(root), "expected SCXML's <scxml> element, but found <{}>", root.name());
    }
    Json machine = placed(Json::object(), root);
    each_attribute(root, machine, [&](std::string_view name, const char* value) {
      if (name == "initial") {
        set(machine, name, placed(value, root));
      } else if (name == "name" || name == "datamodel" || name == "binding" || name == "profile") {
        set(machine["scxml"], name, placed(value, root));
      } else if (name != "version") {
        refuse(root, name);
      }
    });
    read_contents(root, machine, 0);
    return machine;
  }

 private:
  using Node = pugi::xml_node;
  enum class Space : std::uint8_t { standard, own, foreign };
  struct Name {
    Space space;
    std::string_view local;
  };

  [[nodiscard]] Place place_of(Node node) const { return xml_.place_of(node); }
  [[nodiscard]] Json placed(Json value, Node node) const {
    value.place = place_of(node);
    return value;
  }

  [[nodiscard]] Name resolve(std::string_view name, Node node) const {
    const std::size_t colon = name.find(':');
    const bool prefixed = colon != std::string_view::npos;
    const std::string_view local = prefixed ? name.substr(colon + 1) : name;
    const std::string binding = prefixed ? fmt::format("xmlns:{}", name.substr(0, colon)) : "xmlns";
    for (Node outer = node; !outer.empty(); outer = outer.parent()) {
      const std::string_view uri = outer.attribute(binding.c_str()).value();
      if (uri == scxml::kStandardNamespace) return {Space::standard, local};
      if (uri.starts_with("urn:feelbench") && uri != scxml::kOwnNamespace) {
        fail(place_of(outer), "this release reads the namespace {}, not {}", scxml::kOwnNamespace,
             uri);
      }
      if (!uri.empty()) return {uri == scxml::kOwnNamespace ? Space::own : Space::foreign, local};
    }
    if (prefixed) fail(place_of(node), "'{}' needs the attribute {}", name, binding);
    return {Space::standard, local};
  }
  [[nodiscard]] Name name_of(Node node) const { return resolve(node.name(), node); }

  [[noreturn]] void refuse(Node node) const {
    fail(place_of(node), "the element <{}> is not supported inside <{}>", name_of(node).local,
         name_of(node.parent()).local);
  }
  [[noreturn]] void refuse(Node node, std::string_view attribute) const {
    fail(place_of(node), "the attribute '{}' of <{}> is not supported{}", attribute,
         name_of(node).local,
         attribute.starts_with("delay") ? "; give the transition an fb:after in seconds" : "");
  }
  void check_depth(Node node, int depth) const {
    if (depth <= kDeepestElement) return;
    fail(place_of(node), "nesting is past the limit of {}", kDeepestElement);
  }

  static void set(Json& object, std::string_view key, Json value) {
    if (object.find(key) != nullptr) fail(value.place, "'{}' is given twice", key);
    append(object, key, std::move(value));
  }
  static void append(Json& object, std::string_view key, Json value) {
    const Place place = value.place;
    if (object.is_null()) (object = Json::object()).place = place;
    object.members().push_back({std::string(key), std::move(value), place});
  }

  static std::vector<Node> elements_of(Node node) {
    std::vector<Node> elements;
    for (const Node child : node.children()) {
      if (child.type() == pugi::node_element) elements.push_back(child);
    }
    return elements;
  }

  /// Passes on the attributes that have no prefix. Ours become keys of `object`; other namespaces'
  /// are editors' notes.
  void each_attribute(Node node, Json& object,
                      FunctionRef<void(std::string_view, const char*)> read_plain) const {
    for (const pugi::xml_attribute attribute : node.attributes()) {
      const std::string_view full = attribute.name();
      if (full == "xmlns" || full.starts_with("xmlns:") || full.starts_with("xml:")) continue;
      if (full.find(':') == std::string_view::npos) {
        read_plain(full, attribute.value());
      } else if (const Name name = resolve(full, node); name.space == Space::own) {
        set(object, name.local, scxml::read_spelled(attribute.value(), place_of(node)));
      }
    }
  }

  /// One of our elements: text, a list of items or lines, or an object.
  [[nodiscard]] Json read_value(Node node, int depth) const {
    check_depth(node, depth);
    Json value = placed(Json::object(), node);
    each_attribute(node, value, [&](std::string_view name, const char* text) {
      set(value, name, scxml::read_spelled(text, place_of(node)));
    });
    value.erase("entry-key");
    const std::vector<Node> children = elements_of(node);
    if (children.empty() && value.members().empty() && !node.text().empty()) {
      std::string text;
      for (const Node part : node.children()) text += part.value();
      return scxml::read_spelled(text, place_of(node));
    }
    for (const Node child : children) {
      const Name name = name_of(child);
      if (name.space != Space::own) refuse(child);
      if (name.local != "item" && name.local != "line") {
        read_member(child, value, depth);
        continue;
      }
      if (value.is_object() && value.members().empty()) value = placed(Json::list(), node);
      value.push(read_value(child, depth + 1));
    }
    return value;
  }

  void read_member(Node node, Json& object, int depth) const {
    std::string key(name_of(node).local);
    if (const pugi::xml_attribute given = node.attribute("entry-key")) {
      key = scxml::read_spelled(given.value(), place_of(node)).text();
    }
    set(object, key, read_value(node, depth + 1));
  }

  /// Undoes what the writer did to fit a value into a standard attribute or element.
  static void restore_forms(Json& object) {
    const Json* hint = object.find(scxml::kOtherForm);
    if (hint == nullptr) return;
    const std::string keys = hint->text();
    object.erase(scxml::kOtherForm);
    for (const std::string_view key : split(keys, ' ')) {
      Json* value = object.find(key);
      if (value == nullptr) continue;
      if (value->is_list() && value->items().size() == 1) {
        *value = Json(value->items().front());
      } else if (value->is_text() && key == "if") {
        *value = scxml::read_spelled(value->text(), value->place);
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

  [[nodiscard]] std::string read_event_action(Node node, std::string_view function) const {
    Json unused = Json::object();
    const bool sent = function == "send";
    each_attribute(node, unused, [&](std::string_view name, std::string_view value) {
      if (sent && name == "target" && value == "#_internal") {
        function = "raise";
      } else if (name != "event" &&
                 !(sent && name == "type" && value.ends_with("#SCXMLEventProcessor"))) {
        refuse(node, name);
      }
    });
    const std::string_view event = trim(node.attribute("event").value());
    if (event.empty() || event.find_first_of(" \t\r\n") != std::string_view::npos) {
      fail(place_of(node), "<{}> needs one name as its 'event'", name_of(node).local);
    }
    return scxml::event_line(function, event);
  }

  [[nodiscard]] Json read_action(Node node) const {
    const Name name = name_of(node);
    if (name.space == Space::own && name.local == "line") return read_value(node, 0);
    const bool known = name.local == "log" || name.local == "raise" || name.local == "send";
    if (name.space != Space::standard || !known) refuse(node);
    for (const Node child : elements_of(node)) refuse(child);
    if (name.local != "log") return placed(read_event_action(node, name.local), node);
    Json attributes = Json::object();
    each_attribute(node, attributes, [&](std::string_view key, const char* value) {
      if (key != "label" && key != "expr") refuse(node, key);
      attributes[key] = value;
    });
    return placed(scxml::log_line(attributes), node);
  }

  void read_actions(Node node, Json& owner, std::string_view key, int depth) const {
    if (const Node stray = node.text().data(); !trim(stray.value()).empty()) {
      fail(place_of(stray), "text inside <{}> would never run; put each line in an <fb:line>",
           name_of(node).local);
    }
    for (const Node child : elements_of(node)) {
      const Name name = name_of(child);
      if (name.space == Space::foreign && name.local == "editorinfo") continue;  // Qt Creator's.
      if (key == "do" && name.space == Space::own && name.local != "line") {
        read_member(child, owner, depth);
      } else {
        owner[key].push(read_action(child));
      }
    }
  }

  [[nodiscard]] Json read_transition(Node node, int depth) const {
    Json transition = placed(Json::object(), node);
    each_attribute(node, transition, [&](std::string_view name, std::string_view value) {
      if (name == "type" && (value == "internal" || value == "external")) {
        set(transition, "internal", placed(value == "internal", node));
      } else if (name != "event" && name != "cond" && name != "target") {
        refuse(node, name);
      } else if (name == "cond" && !trim(value).empty()) {
        set(transition, "if", placed(with_script_operators(value), node));
      } else if (!trim(value).empty()) {
        set(transition, name == "event" ? "on" : "to", placed(value, node));
      }
    });
    read_actions(node, transition, "do", depth);
    restore_forms(transition);
    return transition;
  }

  [[nodiscard]] Json read_default(Node node, int depth) const {
    std::vector<Node> children = elements_of(node);
    std::erase_if(children, [&](Node child) { return name_of(child).space != Space::standard; });
    if (children.size() != 1 || name_of(children.front()).local != "transition") {
      fail(place_of(node), "<initial> holds exactly one <transition>");
    }
    return read_transition(children.front(), depth);
  }

  void read_state(Node node, Json& states, int depth) {
    check_depth(node, depth);
    const std::string_view element = name_of(node).local;
    Json state = placed(Json::object(), node);
    if (element != "state") set(state, "type", placed(element, node));
    each_attribute(node, state, [&](std::string_view name, std::string_view value) {
      if (name == "initial") {
        set(state, name, placed(value, node));
      } else if (element == "history" && name == "type" && value == "deep") {
        state["type"] = placed("deep_history", node);
      } else if (name != "id" && !(element == "history" && name == "type" && value == "shallow")) {
        refuse(node, name);
      }
    });
    const pugi::xml_attribute id = node.attribute("id");
    const std::string name = id.empty() ? fmt::format("_{}{}", element, ++unnamed_) : id.value();
    read_contents(node, state, depth);
    append(states, name, std::move(state));
  }

  void read_contents(Node node, Json& state, int depth) {
    for (const Node child : elements_of(node)) {
      const auto [space, name] = name_of(child);
      if (space == Space::foreign) continue;
      if (space == Space::own) {
        read_member(child, state, depth);
      } else if (name == "state" || name == "parallel" || name == "final" || name == "history") {
        read_state(child, state["states"], depth + 1);
      } else if (name == "onentry" || name == "onexit") {
        const std::string_view key = name == "onentry" ? "enter" : "exit";
        if (state.find(key) == nullptr) set(state, key, placed(Json::list(), child));
        read_actions(child, state, key, depth);
      } else if (name == "initial") {
        set(state, "initial", read_default(child, depth));
      } else if (name == "transition" && name_of(node).local == "history") {
        const Json way = read_transition(child, depth);
        const bool bare = way.members().size() == 1 && way.find("to") != nullptr;
        set(state, "initial", bare ? way.at("to") : way);
      } else if (name == "transition") {
        state["transitions"].push(read_transition(child, depth));
      } else {
        refuse(child);
      }
    }
    restore_forms(state);
  }

  XmlFile xml_;
  int unnamed_ = 0;
};

}  // namespace

Json machine_from_scxml(std::string_view text, const std::string& file) {
  return ScxmlReader(text, file).read();
}

}  // namespace feelbench
