#include "feelbench/machine/scxml/content_writer.hpp"

#include <algorithm>
#include <vector>

#include "feelbench/base/text.hpp"
#include "feelbench/machine/scxml/words.hpp"

namespace feelbench::scxml {
namespace {

/// The middle of a single line that has this beginning and end.
std::optional<std::string> between(std::string_view line, std::string_view prefix,
                                   std::string_view suffix) {
  if (!line.starts_with(prefix) || line.find_first_of("\r\n") != std::string_view::npos)
    return std::nullopt;
  line.remove_prefix(prefix.size());
  if (!line.ends_with(suffix)) return std::nullopt;
  return std::string(line.substr(0, line.size() - suffix.size()));
}

/// The indented lines that follow the first, less their indent.
std::vector<Json> block_after(std::span<const Json> lines) {
  std::vector<Json> body;
  for (const Json& line : lines.subspan(1)) {
    const std::optional<std::string> inner = between(line.text(), kIndent, "");
    if (!inner) break;
    body.emplace_back(*inner);
  }
  return body;
}

bool write_log(pugi::xml_node element, std::string_view line) {
  const std::optional<Json> log = log_in_line(line);
  if (!log) return false;
  element.set_name("log");
  for (const Json::Member& member : log->members())
    set_attribute(element, member.key, member.value.text());
  return true;
}

/// Whether `read` gives `script`.
template <class Read>
bool reads_as(Read read, std::string_view script) try {
  return read() == script;
} catch (const Error&) {
  return false;
}

}  // namespace

void set_attribute(pugi::xml_node element, const std::string& name, const std::string& value) {
  element.append_attribute(name.c_str()).set_value(value.c_str());
}

bool ContentWriter::write_expression(pugi::xml_node element, const char* attribute,
                                     const std::string& script, Read read) const {
  const std::optional<std::string> text = model_.write(script);
  if (!text) return false;
  const bool exact = reads_as([&] { return (model_.*read)(*text); }, script);
  if (!exact && !model_.is_ecmascript()) return false;
  set_attribute(element, attribute, *text);
  if (!exact) set_attribute(element, fmt::format("fb:{}", kSpelling), spell(script));
  return true;
}

bool ContentWriter::write_condition(pugi::xml_node element, const std::string& script) const {
  return write_expression(element, "cond", script, &DataModel::read_condition);
}

bool ContentWriter::write_event_call(pugi::xml_node element, std::string_view line) const {
  const std::optional<EventCall> call = EventCall::parse(line);
  if (!call) return false;
  const std::optional<double> seconds = parse_number(call->delay);
  const bool literal = seconds >= 0 && make_number(*seconds).text == call->delay &&
                       call->delay.find('e') == std::string::npos;
  const std::optional<std::string> delay =
      literal ? call->delay + "s" : model_.write_delay(call->delay);
  if (!call->delay.empty() && !delay) return false;
  element.set_name(call->function.c_str());
  set_attribute(element, call->function == "cancel" ? "sendid" : "event", call->name);
  if (!call->id.empty()) set_attribute(element, "id", call->id);
  if (delay) set_attribute(element, literal ? "delay" : "delayexpr", *delay);
  return true;
}

bool ContentWriter::write_assignment(pugi::xml_node element, std::string_view line) const {
  const std::string name(line.substr(0, line.find(' ')));
  const std::optional<std::string> value = between(line, name + " = ", "");
  const std::optional<script::Node> target = value ? parse_if_script(name) : std::nullopt;
  if (!target || target->kind != script::Node::Kind::name ||
      !reads_as([&] { return model_.read_value(name); }, name) ||
      !write_expression(element, "expr", *value, &DataModel::read_value))
    return false;
  element.set_name("assign");
  element.prepend_attribute("location").set_value(name.c_str());
  return true;
}

std::size_t ContentWriter::write_if(pugi::xml_node element, std::span<const Json> lines) const {
  constexpr std::size_t kDeepest = 32;
  std::size_t depth = 0;
  for (pugi::xml_node outer = element.parent(); std::string_view(outer.name()) == "if";
       outer = outer.parent())
    ++depth;
  std::size_t done = 0;
  for (bool otherwise = false; done < lines.size() && !otherwise && depth < kDeepest;) {
    const std::string& heading = lines[done].text();
    otherwise = done > 0 && heading == "else:";
    const std::optional<std::string> condition = between(heading, done == 0 ? "if " : "elif ", ":");
    if (!condition && !otherwise) break;
    std::vector<Json> body = block_after(lines.subspan(done));
    const auto statements = std::count_if(
        body.begin(), body.end(), [](const Json& line) { return is_statement(line.text()); });
    if (statements == 0 || (condition && !model_.write(*condition))) break;
    const pugi::xml_node branch =
        done == 0 ? element : element.append_child(otherwise ? "else" : "elseif");
    if (condition) write_condition(branch, *condition);
    element.set_name("if");
    done += 1 + body.size();
    // The reader gives an empty branch its `pass`.
    if (statements == 1 && body.back().text() == "pass") body.pop_back();
    write_actions(element, body);
  }
  return done;
}

void ContentWriter::write_actions(pugi::xml_node block, std::span<const Json> lines) const {
  while (!lines.empty()) {
    // Each way of writing a line renames the element if it succeeds.
    const pugi::xml_node element = block.append_child("fb:line");
    const std::string& line = lines.front().text();
    const std::size_t branched = model_.is_ecmascript() ? write_if(element, lines) : 0;
    if (branched == 0 && !write_event_call(element, line) && !write_log(element, line) &&
        !(model_.is_ecmascript() && write_assignment(element, line))) {
      element.text().set(spell(line).c_str());
    }
    lines = lines.subspan(std::max<std::size_t>(branched, 1));
  }
}

/// The `expr` of a `<data>` that the reader turns into `line`.
std::optional<std::string> ContentWriter::initialiser(const std::string& name,
                                                      const Json& line) const {
  const std::optional<std::string> script = between(line.text(), name + " = ", "");
  const std::optional<std::string> text = script ? model_.write(*script) : std::nullopt;
  return text && reads_as([&] { return model_.read_initial_value(*text).text(); }, *script)
             ? text
             : std::nullopt;
}

void ContentWriter::write_data(pugi::xml_node root, Json& machine) const {
  Json* vars = machine.find("vars");
  if (!model_.is_ecmascript() || vars == nullptr || !vars->is_object()) return;
  // Only those before the first vector, since the order of variables is that of their channels.
  std::vector<Json::Member>& members = vars->members();
  const auto end = std::find_if(members.begin(), members.end(), [](const Json::Member& member) {
    return !(member.value.is_number() || member.value.is_flag()) || !is_identifier(member.key) ||
           script_name(member.key) != member.key;
  });
  if (end == members.begin()) return;
  Json* enter = machine.find("enter");
  const std::span<const Json> lines =
      enter != nullptr && enter->is_list() ? enter->items() : std::span<const Json>();
  std::ptrdiff_t taken = 0;
  pugi::xml_node model = root.append_child("datamodel");
  for (const Json::Member& variable : std::span(members.begin(), end)) {
    const bool may_be_computed = variable.value == Json(0) && taken < std::ssize(lines);
    const auto computed = may_be_computed
                              ? initialiser(variable.key, lines[static_cast<std::size_t>(taken)])
                              : std::nullopt;
    taken += computed ? 1 : 0;
    const pugi::xml_node data = model.append_child("data");
    set_attribute(data, "id", variable.key);
    set_attribute(data, "expr", computed.value_or(variable.value.dump()));
  }
  members.erase(members.begin(), end);
  if (taken > 0) enter->items().erase(enter->items().begin(), enter->items().begin() + taken);
  if (taken > 0 && enter->items().empty()) machine.erase("enter");
  if (machine.at("vars").members().empty()) machine.erase("vars");
}

}  // namespace feelbench::scxml
