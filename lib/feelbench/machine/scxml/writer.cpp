#include <algorithm>
#include <pugixml.hpp>

#include "feelbench/base/text.hpp"
#include "feelbench/machine/scxml/content_writer.hpp"
#include "feelbench/machine/scxml/scxml.hpp"
#include "feelbench/machine/scxml/words.hpp"

namespace feelbench {
namespace {

using XmlNode = pugi::xml_node;
using scxml::ContentWriter;
using scxml::set_attribute;

bool is_xml_word(std::string_view key) {
  return is_identifier(key) && !lower_case(key).starts_with("xml") &&
         std::all_of(key.begin(), key.end(), [](unsigned char c) { return c < 0x80; });
}

/// Scalars and vectors.
bool fits_attribute(const Json& value) {
  if (!value.is_list()) return !value.is_object();
  return std::all_of(value.items().begin(), value.items().end(),
                     [](const Json& item) { return item.is_number(); });
}

void write_own_member(XmlNode node, const Json::Member& member, const std::string& prefix);

void write_own_value(XmlNode node, const Json& value) {
  if (fits_attribute(value)) {
    node.text().set(scxml::spell(value).c_str());
  } else if (value.is_list()) {
    for (const Json& item : value.items()) {
      write_own_value(node.append_child(item.is_text() ? "fb:line" : "fb:item"), item);
    }
  } else {
    for (const Json::Member& member : value.members()) write_own_member(node, member, "");
  }
}

/// Our attributes need a `prefix` on SCXML's elements, and none on our own.
void write_own_member(XmlNode node, const Json::Member& member, const std::string& prefix) {
  const bool word = is_xml_word(member.key);
  if (word && fits_attribute(member.value)) {
    return set_attribute(node, prefix + member.key, scxml::spell(member.value));
  }
  const bool named = word && member.key != "item" && member.key != "line";
  const XmlNode child = node.append_child(named ? ("fb:" + member.key).c_str() : "fb:entry");
  if (!named) set_attribute(child, "entry-key", scxml::spell(member.key));
  write_own_value(child, member.value);
}

void mark_other_form(XmlNode node, const std::string& key) {
  const std::string name = fmt::format("fb:{}", scxml::kOtherForm);
  pugi::xml_attribute keys = node.attribute(name.c_str());
  if (keys.empty()) return set_attribute(node, name, key);
  keys.set_value(fmt::format("{} {}", keys.value(), key).c_str());
}

void write_names(XmlNode node, const std::string& attribute, const Json::Member& member) {
  if (member.value.is_text()) return set_attribute(node, attribute, member.value.text());
  std::vector<std::string> names;
  for (const Json& name : member.value.items()) names.push_back(name.text());
  set_attribute(node, attribute, join(names, " "));
  mark_other_form(node, member.key);
}

void write_actions(const ContentWriter& content, XmlNode owner, XmlNode block,
                   const Json::Member& member) {
  if (member.value.is_list()) return content.write_actions(block, member.value.items());
  content.write_actions(block, {&member.value, 1});
  mark_other_form(owner, member.key);
}

/// Null, and empty lists and objects, have no standard spelling.
bool says_nothing(const Json& value) {
  return value.is_null() || (value.is_list() && value.items().empty()) ||
         (value.is_object() && value.members().empty()) ||
         (value.is_text() && trim(value.text()).empty());
}

void write_transition(const ContentWriter& content, XmlNode parent, const Json& transition) {
  const XmlNode node = parent.append_child("transition");
  for (const Json::Member& member : transition.members()) {
    const std::string_view key = says_nothing(member.value) ? std::string_view() : member.key;
    if (key == "on" || key == "to") {
      write_names(node, key == "on" ? "event" : "target", member);
    } else if (key == "if" &&
               content.write_condition(
                   node, member.value.is_text() ? member.value.text() : member.value.dump())) {
      if (!member.value.is_text()) mark_other_form(node, member.key);
    } else if (key == "internal" && member.value.is_flag()) {
      set_attribute(node, "type", member.value.flag() ? "internal" : "external");
    } else if (key == "do") {
      write_actions(content, node, node, member);
    } else {
      write_own_member(node, member, "fb:");
    }
  }
}

void write_states(const ContentWriter& content, XmlNode parent, const Json& states);

void write_state(const ContentWriter& content, XmlNode parent, const Json::Member& state) {
  const Json* given = state.value.find("type");
  const std::string type = given != nullptr && given->is_text() ? given->text() : "state";
  const bool history = type.ends_with("history");
  XmlNode node = parent.append_child(history ? "history" : type.c_str());
  set_attribute(node, "id", state.key);
  if (history) set_attribute(node, "type", type == "history" ? "shallow" : "deep");
  for (const Json::Member& member : state.value.members()) {
    const Json& value = member.value;
    const std::string_view key = says_nothing(value) ? std::string_view() : member.key;
    if (key == "initial" && history) {
      write_transition(content, node, value.is_object() ? value : Json::object({{"to", value}}));
    } else if (key == "initial" && value.is_object()) {
      write_transition(content, node.append_child("initial"), value);
    } else if (key == "initial") {
      write_names(node, "initial", member);
    } else if (key == "enter" || key == "exit") {
      write_actions(content, node, node.append_child(key == "enter" ? "onentry" : "onexit"),
                    member);
    } else if (key == "transitions") {
      for (const Json& transition : value.items()) write_transition(content, node, transition);
    } else if (key == "states") {
      write_states(content, node, value);
    } else if (key != "type" || type == "state") {
      write_own_member(node, member, "fb:");
    }
  }
}

void write_states(const ContentWriter& content, XmlNode parent, const Json& states) {
  for (const Json::Member& state : states.members()) {
    if (!state.value.is_null()) write_state(content, parent, state);
  }
}

struct XmlText : pugi::xml_writer {
  void write(const void* bytes, std::size_t count) override {
    text.append(static_cast<const char*>(bytes), count);
  }
  std::string text;
};

}  // namespace

std::string machine_to_scxml(Json machine) {
  const Json* attributes = machine.find("scxml");
  const Json* language = attributes != nullptr ? attributes->find("datamodel") : nullptr;
  const ContentWriter content(language != nullptr && language->is_text() ? language->text() : "");
  pugi::xml_document document;
  const XmlNode root = document.append_child("scxml");
  set_attribute(root, "xmlns", scxml::kStandardNamespace);
  set_attribute(root, "xmlns:fb", scxml::kOwnNamespace);
  set_attribute(root, "version", "1.0");
  content.write_data(root, machine);
  // SCXML allows no actions or transitions at the top, so those go in our namespace.
  for (const Json::Member& member : machine.members()) {
    const std::string_view key = says_nothing(member.value) ? std::string_view() : member.key;
    if (key == "initial" && !member.value.is_object()) {
      write_names(root, "initial", member);
    } else if (key == "states") {
      write_states(content, root, member.value);
    } else if (key == "scxml") {
      for (const Json::Member& kept : member.value.members()) {
        if (kept.value.is_text()) set_attribute(root, kept.key, kept.value.text());
      }
    } else {
      write_own_member(root, member, "fb:");
    }
  }
  XmlText out;
  document.save(out, "  ");
  return out.text;
}

}  // namespace feelbench
