// Checks calls against their signatures, and shows them to their functions.
#include <algorithm>

#include "feelbench/base/text.hpp"
#include "feelbench/script/compiler.hpp"
#include "feelbench/script/resolver.hpp"
#include "feelbench/script/syntax.hpp"

namespace feelbench::script {

namespace {

/// Slots for a value of `size` parts, in a row.
Value scratch_value(Layout& layout, int size) {
  const Slot first = layout.scratch();
  if (size == 1) return Value::number(first);
  layout.scratch();
  layout.scratch();
  return Value::vector({first}, size);
}

}  // namespace

void Resolver::call(Node& node) {
  const Function* host = scope_.find_function(node.text);
  node.function = host != nullptr ? host : find_maths_function(node.text);
  if (const std::size_t bracket = node.text.find('[');
      host == nullptr && bracket != std::string::npos)
    fail_at(node, fmt::format("'{}' is no array", node.text.substr(0, bracket)));
  if (node.function == nullptr) {
    std::vector<std::string> known = scope_.function_names();
    for (std::string& name : maths_names()) known.push_back(std::move(name));
    fail_at(node, fmt::format("unknown function '{}'{}", node.text, suggest(node.text, known)));
  }
  const Form form = choose_form(node);
  bool needs_slots = false;
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    const Declared& declared = form.argument(i);
    if (declared.later) continue;
    argument(node.children[i], declared, node.children[0].value.size);
    needs_slots |= declared.type != Type::label;
  }
  node.value = result_type(node, form.result);
  if (host == nullptr) {
    node.constant = node.function->signature.reads.empty() &&
                    std::ranges::all_of(node.children, &Node::constant);
    return;
  }
  node.host = std::make_shared<HostCall>();
  attach(node, *host);
  if (needs_slots) return;
  Call call(node, *line_, scope_.layout(), this, nullptr);
  node.value = host->bind(call);
  node.host->bound = true;
  node.constant = node.value.size == 1 && scope_.layout().is_constant(node.value.slots[0]);
}

// Forms with as many arguments are told apart by their first.
Form Resolver::choose_form(Node& node) {
  const Signature& signature = node.function->signature;
  const std::size_t count = node.children.size();
  std::optional<Form> chosen;
  bool too_few = false;
  for (std::string_view forms = signature.forms; !forms.empty();) {
    const Form form = Form::take(forms);
    too_few |= count < form.least;
    if (!form.takes(count)) continue;
    chosen = form;
    if (forms.empty() || count == 0) break;
    Node& first = node.children[0];
    if (form.arguments[0].type == Type::label) {
      const bool unknown = first.kind == Node::Kind::name && find_local(first.text) == nullptr &&
                           !scope_.find({first.text, place_in(*line_, first.offset)});
      if (unknown || first.kind == Node::Kind::label) break;
    } else {
      if (first.value.size == 0) resolve(first);
      if (form.arguments[0].type != Type::vec2 || first.value.size == 2) break;
    }
  }
  if (!chosen) {
    fail_at(node, fmt::format("too {} arguments for {}", too_few ? "few" : "many",
                              usage_of(node.text, signature)));
  }
  return *chosen;
}

void Resolver::argument(Node& node, const Declared& declared, int first) {
  const bool named = node.kind == Node::Kind::name;
  if (declared.type == Type::label) {
    if (!named && node.kind != Node::Kind::label)
      fail_at(node, "expected a name; put an unusual one in quotes");
    node.kind = Node::Kind::label;
  } else if (declared.type == Type::variable) {
    if (!named || !name(node).writable || node.value.size != first) {
      fail_at(node,
              fmt::format("the {} must be {} in `vars`", declared.name, describe({first, {}, {}})));
    }
    node.assigned = true;
  } else {
    // Choosing the form may have resolved it.
    if (node.value.size == 0 && node.value.members.empty() && !node.host) resolve(node);
    check(node, declared.type, first);
  }
  node.declared_as = declared.type_name;
}

Value Resolver::result_type(const Node& node, std::string_view result) const {
  const auto size_of = [&](Type type) {
    if (type == Type::same) return node.children[0].value.size;
    if (type == Type::vector) return scope_.layout().dims();
    int size = type == Type::vec2 ? 2 : type == Type::vec3 ? 3 : 1;
    if (type != Type::value) return size;
    for (const Node& child : node.children) size = widest(size, child.value.size, node.children[0]);
    return size;
  };
  Value value;
  if (result.starts_with('{')) {
    for (const Declared& member : record_members(result)) {
      value.members.push_back(
          {std::string(member.name), scratch_value(scope_.layout(), size_of(member.type))});
    }
  } else if (!result.empty()) {
    value.size = size_of(type_named(result));
  }
  return value;
}

void Resolver::attach(Node& call, const Function& function) const {
  call.function = &function;
  call.host->implied.clear();
  for (const bool writes : {false, true}) {
    const std::string_view names = writes ? function.signature.writes : function.signature.reads;
    if (names.empty()) continue;
    for (const std::string_view name : split(names, ' ')) {
      Node& implied = call.host->implied.emplace_back();
      implied.kind = Node::Kind::name;
      implied.offset = call.offset;
      implied.assigned = writes;
      const Channel* channel = scope_.layout().find((function.owner + ".").append(name));
      implied.text = channel != nullptr ? channel->name : name;
      if (channel != nullptr) implied.value = Value::vector({channel->slot}, channel->size);
    }
  }
}

Expression Resolver::later(Node& call, int index) {
  Node& node = call.children[static_cast<std::size_t>(index)];
  std::string_view forms = call.function->signature.forms;
  const Form form = Form::take(forms);
  expression(node, *line_, form.argument(static_cast<std::size_t>(index)).type);
  call.value = result_type(call, form.result);
  Compiler apart(scope_);
  apart.code.begin_line(*line_);
  const Slot slot = apart.evaluate(node).slots[0];
  return {apart.code.finish(), slot};
}

Node& Call::argument(int index) const { return node_.children.at(static_cast<std::size_t>(index)); }
const std::string& Call::function() const { return node_.text; }
int Call::count() const { return static_cast<int>(node_.children.size()); }
const Value& Call::value(int index) const { return argument(index).value; }
bool Call::is_label(int index) const { return argument(index).kind == Node::Kind::label; }
Expression Call::later(int index) { return resolver_->later(node_, index); }
Place Call::place() const { return place_in(line_, node_.offset); }

Slot Call::number_or(int index, double otherwise) const {
  return index < count() ? number(index) : layout_.constant(otherwise);
}

SourceText Call::label(int index) const {
  return {argument(index).text.substr(skipped_), place_in(line_, argument(index).offset)};
}

std::string Call::text() const {
  return {line_.text.begin() + node_.offset, line_.text.begin() + node_.end};
}

Value Call::result() {
  return node_.value.size == 0 ? node_.value : scratch_value(layout_, node_.value.size);
}

void Call::emit(HostAction action) {
  if (code_ != nullptr) return code_->host(std::move(action));
  node_.host->action = std::move(action);
}

void Call::expand(const std::vector<SourceText>& lines) {
  node_.host->body = resolver_->script(lines);
}

void Call::leads_to(const std::shared_ptr<const Script>& lines) { node_.host->called = &lines; }

void Call::fail_at(int argument, std::string_view cause) const {
  fail_in(line_, argument < count() ? this->argument(argument).offset : node_.offset, cause);
}

Value Call::forward(const Function& target, std::size_t skipped) {
  resolver_->attach(node_, target);
  skipped_ = skipped;
  return target.bind(*this);
}

}  // namespace feelbench::script
