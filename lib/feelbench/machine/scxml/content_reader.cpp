#include "feelbench/machine/scxml/content_reader.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/base/text.hpp"
#include "feelbench/machine/scxml/words.hpp"

namespace feelbench::scxml {
namespace {

std::string_view attribute_text(Element element, const char* name) {
  return trim(element.attribute(name).value());
}

/// SCXML leaves the default to each platform. Editors mean ECMAScript, but our own files hold
/// script expressions, unless they also use SCXML's data elements.
std::string implied_data_model(const Document& document) {
  const std::string_view named = attribute_text(document.root(), "datamodel");
  if (!named.empty()) return std::string(named);
  const bool has_data = !document.all("data").empty() || !document.all("assign").empty();
  return has_data || !document.declares_own_namespace() ? "ecmascript" : "";
}

bool has_chained_comparison(const script::Node& node) {
  return (node.kind == script::Node::Kind::comparison && node.children.size() > 2) ||
         std::any_of(node.children.begin(), node.children.end(), has_chained_comparison);
}

/// For a `cond` that is valid in both languages, in a file that could mean either.
void refuse_if_ambiguous(const Document& document, std::string_view condition) {
  const std::optional<script::Node> script = parse_if_script(condition);
  if (!script) return;
  const bool ours = document.declares_own_namespace();
  const bool unnamed = attribute_text(document.root(), "datamodel").empty();
  if (ours && unnamed && has_chained_comparison(*script)) {
    fail({},
         "a chain of comparisons means one thing in scripts and another in ECMAScript; join them "
         "with &&, or give <scxml> datamodel=\"ecmascript\"");
  }
  if ((ours || unnamed) && condition.find("//") != std::string_view::npos) {
    fail({},
         "// divides in scripts, but begins a comment in ECMAScript; write Math.floor(a / b), or "
         "/* a comment */");
  }
}

/// Appends `body` as the block of the last of `lines`.
void append_block(std::vector<Json>& lines, std::vector<Json> body) {
  if (std::none_of(body.begin(), body.end(),
                   [](const Json& line) { return is_statement(line.text()); }))
    body.emplace_back("pass").place = lines.back().place;
  for (const Json& line : body) {
    std::vector<std::string> indented;
    for (const std::string_view part : split(line.text(), '\n'))
      indented.push_back(fmt::format("{}{}", kIndent, part));
    lines.emplace_back(join(indented, "\n")).place = line.place;
  }
}

}  // namespace

ContentReader::ContentReader(const Document& document)
    : document_(document),
      data_model_name_(implied_data_model(document)),
      model_(data_model_name_) {
  infer_types();
}

template <class Read>
auto ContentReader::explained(Element element, std::string_view attribute, std::string_view text,
                              Read read) const {
  try {
    return read(text);
  } catch (const Error& error) {
    constexpr std::size_t kShown = 200;
    fail(document_.place_of(element), "in the '{}' of <{}>: {}{}", attribute,
         document_.name_of(element).local, error.what(),
         text.size() <= kShown ? fmt::format("\n  {}", text) : "");
  }
}

/// A variable's type is that of everything assigned to it, which may depend on other variables'.
void ContentReader::infer_types() {
  std::vector<std::pair<std::string_view, Element>> assignments;
  for (const Element data : document_.all("data")) {
    assignments.emplace_back(attribute_text(data, "id"), data);
    model_.types.emplace(assignments.back().first, DataType::unset);
  }
  for (const Element assign : document_.all("assign"))
    assignments.emplace_back(attribute_text(assign, "location"), assign);
  constexpr int kMostPasses = 16;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const DataTypes before = model_.types;
    for (const auto& [name, element] : assignments) {
      const auto variable = model_.types.find(name);
      if (variable == model_.types.end()) continue;
      try {
        variable->second =
            common_type(variable->second, parse_ecmascript(value_text(element), model_.types).type);
      } catch (const Error&) {
        continue;  // It is reported when the element is read, in document order.
      }
    }
    if (model_.types == before) return;
  }
  for (auto& [name, type] : model_.types) type = DataType::mixed;
}

void ContentReader::require_ecmascript(Element element) const {
  if (model_.is_ecmascript()) return;
  fail(document_.place_of(element),
       "<{}> is supported in the data model 'ecmascript', but not in '{}'",
       document_.name_of(element).local, data_model_name_);
}

/// A `<data>` or `<assign>` may hold its value as text, in place of an `expr`.
std::string_view ContentReader::value_text(Element element) const {
  const std::string_view expression = attribute_text(element, "expr");
  return expression.empty() ? trim(element.text().get()) : expression;
}

/// The script from which the writer made `text`, unless `text` has been edited since.
std::optional<std::string> ContentReader::saved_spelling(Element element,
                                                         std::string_view text) const {
  const std::optional<Json> saved = document_.own_attribute(element, kSpelling);
  if (!saved || !saved->is_text() || model_.write(saved->text()) != text) return std::nullopt;
  return saved->text();
}

std::string ContentReader::condition(Element element) const {
  return explained(element, "cond", element.attribute("cond").value(), [&](std::string_view text) {
    if (const std::optional<std::string> saved = saved_spelling(element, text)) return *saved;
    if (trim(text).empty()) fail({}, "the condition is missing");
    if (model_.is_ecmascript()) refuse_if_ambiguous(document_, text);
    return model_.read_condition(text);
  });
}

/// One word from the attribute, or from its twin that ends in "expr". Empty if neither is given.
std::string ContentReader::name_attribute(Element element, const std::string& attribute) const {
  std::string name(attribute_text(element, attribute.c_str()));
  const std::string computed = attribute + "expr";
  if (const std::string_view text = attribute_text(element, computed.c_str()); !text.empty()) {
    if (!name.empty())
      fail(document_.place_of(element), "give '{}' or '{}', but not both", attribute, computed);
    name = explained(element, computed, text,
                     [&](std::string_view given) { return model_.read_name(given); });
  }
  if (name.find_first_of(" \t\r\n") != std::string::npos ||
      (name.empty() && attribute.ends_with("sendid")) || (name.empty() && attribute == "event")) {
    fail(document_.place_of(element), "<{}> needs one name as its '{}'",
         document_.name_of(element).local, attribute);
  }
  return name;
}

std::string ContentReader::assign_line(Element element) const {
  require_ecmascript(element);
  document_.expect_leaf(element, {"location", "expr", "type"});
  // The schema's default, which some editors spell out. The other types edit XML data.
  if (const std::string_view type = attribute_text(element, "type");
      !type.empty() && type != "replacechildren")
    document_.refuse(element, "type");
  const std::string_view location = attribute_text(element, "location");
  const std::string name = explained(element, "location", location, [&](std::string_view text) {
    const script::Node node = parse_ecmascript(text, model_.types).node;
    if (node.kind != script::Node::Kind::name) fail({}, "only a name can be assigned");
    return node.text;
  });
  return name + " = " + explained(element, "expr", value_text(element), [&](std::string_view text) {
           const std::optional<std::string> saved = saved_spelling(element, text);
           return saved ? *saved : model_.read_value(text);
         });
}

std::string ContentReader::send_line(Element element) const {
  document_.expect_leaf(element, {"event", "eventexpr", "id", "delay", "delayexpr", "target",
                                  "targetexpr", "type", "typeexpr"});
  EventCall call{.function = "send",
                 .name = name_attribute(element, "event"),
                 .id = name_attribute(element, "id")};
  const std::string_view delay = attribute_text(element, "delay");
  const std::string_view computed = attribute_text(element, "delayexpr");
  if (!delay.empty() && !computed.empty())
    fail(document_.place_of(element), "give 'delay' or 'delayexpr', but not both");
  if (!delay.empty()) append_number(call.delay, explained(element, "delay", delay, read_duration));
  if (!computed.empty())
    call.delay = explained(element, "delayexpr", computed,
                           [&](std::string_view text) { return model_.read_delay(text); });
  if (call.delay.empty()) call.id.clear();

  const std::string type = name_attribute(element, "type");
  if (!type.empty() && type != "scxml" && !type.ends_with("#SCXMLEventProcessor"))
    document_.refuse(element, "type");
  const std::string target = name_attribute(element, "target");
  if (target.empty()) return call.line();
  if (target != "#_internal" || !call.delay.empty()) {
    fail(document_.place_of(element),
         "the 'target' of <send> is not supported, but for #_internal with no delay");
  }
  return EventCall{"raise", call.name}.line();
}

Json ContentReader::simple_action(Element element) const {
  const auto [space, name, uri] = document_.name_of(element);
  if (space == Namespace::own && name == "line") return document_.read_value(element, 0);
  if (space != Namespace::standard) document_.refuse(element);
  if (name == "assign") return assign_line(element);
  if (name == "send") return send_line(element);
  if (name == "raise") {
    document_.expect_leaf(element, {"event"});
    return EventCall{"raise", name_attribute(element, "event")}.line();
  }
  if (name == "cancel") {
    document_.expect_leaf(element, {"sendid", "sendidexpr"});
    return EventCall{"cancel", name_attribute(element, "sendid")}.line();
  }
  if (name != "log") document_.refuse(element);
  document_.expect_leaf(element, {"label", "expr"});
  Json attributes = Json::object();
  for (const pugi::xml_attribute attribute : element.attributes()) {
    const std::string_view key = attribute.name();
    if (key == "label" || key == "expr") attributes[key] = attribute.value();
  }
  return log_line(attributes);
}

void ContentReader::read_action(Element element, std::vector<Json>& lines, int depth) const {
  const QualifiedName name = document_.name_of(element);
  if (name.space == Namespace::standard && name.local == "if")
    return read_if(element, lines, depth + 1);
  lines.push_back(document_.placed(simple_action(element), element));
}

void ContentReader::read_if(Element element, std::vector<Json>& lines, int depth) const {
  document_.check_depth(element, depth);
  document_.expect_attributes(element, {"cond"});
  refuse_stray_text(element);
  lines.push_back(document_.placed(fmt::format("if {}:", condition(element)), element));
  std::vector<Json> body;
  bool after_else = false;
  for (const Element child : document_.children_of(element)) {
    const auto [space, name, uri] = document_.name_of(child);
    if (space != Namespace::standard || (name != "elseif" && name != "else")) {
      read_action(child, body, depth);
      continue;
    }
    if (after_else) fail(document_.place_of(child), "<{}> cannot follow <else>", name);
    after_else = name == "else";
    document_.expect_leaf(child, {after_else ? "" : "cond"});
    append_block(lines, std::exchange(body, {}));
    lines.push_back(
        document_.placed(after_else ? "else:" : fmt::format("elif {}:", condition(child)), child));
  }
  append_block(lines, std::move(body));
}

void ContentReader::refuse_stray_text(Element element) const {
  if (const Element stray = element.text().data(); !trim(stray.value()).empty()) {
    fail(document_.place_of(stray),
         "text inside <{}> would never run; put each line in an <fb:line>",
         document_.name_of(element).local);
  }
}

void ContentReader::read_actions(Element element, Json& owner, std::string_view key,
                                 int depth) const {
  refuse_stray_text(element);
  for (const Element child : document_.children_of(element)) {
    const QualifiedName name = document_.name_of(child);
    if (key == "do" && name.space == Namespace::own && name.local != "line") {
      document_.read_member(child, owner, depth);
      continue;
    }
    std::vector<Json> lines;
    read_action(child, lines, 0);
    for (Json& line : lines) owner[key].push(std::move(line));
  }
}

void ContentReader::read_data(Element element, bool late, Json& vars,
                              std::vector<Json>& lines) const {
  document_.expect_attributes(element, {});
  std::vector<Json> assignments;
  for (const Element data : document_.children_of(element)) {
    if (const QualifiedName name = document_.name_of(data);
        name.space != Namespace::standard || name.local != "data")
      document_.refuse(data);
    require_ecmascript(data);
    document_.expect_leaf(data, {"id", "expr"});
    const std::string name = script_name(attribute_text(data, "id"));
    if (!is_identifier(name))
      fail(document_.place_of(data),
           "the 'id' of <data> must be made of letters, digits and underscores");
    const Json value = explained(data, "expr", value_text(data), [&](std::string_view text) {
      return text.empty() ? Json(0) : model_.read_initial_value(text);
    });
    const bool assigned = late || value.is_text();
    set_member(vars, name, document_.placed(assigned ? Json(0) : value, data));
    if (assigned)
      assignments.push_back(
          document_.placed(name + " = " + (value.is_text() ? value.text() : value.dump()), data));
  }
  if (!late || assignments.empty()) {
    lines.insert(lines.end(), assignments.begin(), assignments.end());
    return;
  }
  const std::string bound = vars.members().back().key + "_is_bound";
  set_member(vars, bound, document_.placed(false, element));
  assignments.push_back(document_.placed(bound + " = true", element));
  lines.push_back(document_.placed(fmt::format("if not {}:", bound), element));
  append_block(lines, std::move(assignments));
}

}  // namespace feelbench::scxml
