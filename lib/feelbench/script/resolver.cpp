#include "feelbench/script/resolver.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/script/compiler.hpp"
#include "feelbench/script/references.hpp"
#include "feelbench/script/syntax.hpp"

namespace feelbench::script {

std::string describe(const Value& value) {
  if (value.size == 0) return value.members.empty() ? "no value" : "a record";
  return value.size == 1 ? "a number" : fmt::format("a {}-vector", value.size);
}

Value member_of(Value value, std::string_view path, const SourceText& line, int offset) {
  for (const std::string_view part : split(path, '.')) {
    const std::string_view axes("xyz", value.size > 1 ? static_cast<std::size_t>(value.size) : 0);
    const auto member = std::ranges::find(value.members, part, &Value::Member::name);
    if (part.size() == 1 && axes.find(part) != std::string_view::npos) {
      value = Value::number(value.slots[axes.find(part)]);
    } else if (member != value.members.end()) {
      value = Value(member->value);
    } else {
      std::vector<std::string> names;
      for (const char axis : axes) names.emplace_back(1, axis);
      for (const Value::Member& other : value.members) names.push_back(other.name);
      fail_in(line, offset,
              fmt::format("{} has no part '{}'{}{}", describe(value), part,
                          names.empty() ? "" : "; it has ", join(names, ", ")));
    }
  }
  return value;
}

void Resolver::fail_at(const Node& node, std::string_view cause) const {
  fail_in(*line_, node.offset, cause);
}

std::vector<Statement> Resolver::script(const std::vector<SourceText>& lines) {
  if (std::ranges::count(frames_, &lines, &Frame::lines) > 0)
    fail_in(*line_, 0, "a routine may not call itself");
  const SourceText* caller = line_;
  frames_.push_back({&lines});
  std::vector<Statement> statements = parse_script(lines);
  block(statements);
  frames_.pop_back();
  line_ = caller;
  return statements;
}

void Resolver::function(std::vector<Statement>& body, std::vector<Local> locals) {
  frames_.push_back({nullptr, std::move(locals)});
  block(body);
  frames_.pop_back();
}

void Resolver::expression(Node& node, const SourceText& line, Type type) {
  line_ = &line;
  frames_.push_back({nullptr});
  require(node, type);
  frames_.pop_back();
}

void Resolver::block(std::vector<Statement>& statements) {
  if (++depth_ > 2 * limits::kExpressionDepth) {
    fail_in(*line_, 0,
            fmt::format("branches and routines nest past the limit of {}",
                        2 * limits::kExpressionDepth));
  }
  const std::size_t outer_locals = frames_.back().locals.size();
  for (Statement& next : statements) statement(next);
  frames_.back().locals.resize(outer_locals);
  --depth_;
}

void Resolver::statement(Statement& statement) {
  line_ = &statement.line;
  if (++statements_ > limits::kScriptInstructions / 10) {
    fail_in(statement.line, 0,
            fmt::format("with its routines, the script is past the limit of {} statements",
                        limits::kScriptInstructions / 10));
  }
  switch (statement.kind) {
    case Statement::Kind::assign:
      return assign(statement);
    case Statement::Kind::let:
      return declare_local(statement);
    case Statement::Kind::expression:
      return resolve(statement.value);
    case Statement::Kind::leave:
      return block(statement.body);
    case Statement::Kind::leave_loop:
    case Statement::Kind::next_turn:
    case Statement::Kind::pause:
      return;
    case Statement::Kind::loop:
      require(statement.value, Type::number);
      block(statement.body);
      return block(statement.otherwise);
    case Statement::Kind::branch:
      require(statement.value, Type::number);
      if (const auto known = truth(statement.value))
        prune(std::exchange(*known ? statement.otherwise : statement.body, {}));
      block(statement.body);
      block(statement.otherwise);
  }
}

void Resolver::assign(Statement& statement) {
  Node& target = statement.target;
  const Symbol symbol = name(target);
  if (!symbol.writable || target.value.size == 0) {
    fail_at(
        target,
        fmt::format("'{}' cannot be assigned here; keep a value of your own in `vars` or a `let`",
                    target.text));
  }
  target.assigned = true;
  target.whole = symbol.whole;
  statement.written = symbol.written;
  Node& value = statement.value;
  require(value, Type::value);
  if (statement.operation.empty() || arithmetic(statement.operation, target.value.size,
                                                value.value.size, value) != target.value.size)
    check_size(value, target.value.size);
}

void Resolver::declare_local(Statement& statement) {
  Node& target = statement.target;
  if (std::ssize(frames_.back().locals) >= limits::kLocals)
    fail_at(target, fmt::format("locals pass the limit of {}", limits::kLocals));
  if (find_local(target.text) != nullptr)
    fail_at(target, fmt::format("'{}' is already the name of another value", target.text));
  resolve(statement.value);
  // A record has slots of its own already.
  target.value = statement.value.value;
  if (target.value.members.empty()) check(statement.value, Type::value, 0);
  for (int i = 0; i < target.value.size; ++i) target.value.slots[i] = scope_.layout().scratch();
  target.stem = static_cast<int>(target.text.size());
  target.local = target.assigned = true;
  frames_.back().locals.push_back({target.text, target.value});
}

void Resolver::resolve(Node& node) {
  std::vector<Node>& children = node.children;
  switch (node.kind) {
    case Node::Kind::number:
      node.value = Value::number(scope_.layout().constant(node.number));
      node.constant = true;
      return;
    case Node::Kind::name:
      name(node);
      return;
    case Node::Kind::label:
      fail_at(node, "values are numbers and vectors, not text; test a state with in_state(NAME)");
    case Node::Kind::call:
      return call(node);
    case Node::Kind::logical:
    case Node::Kind::conditional:
      return choice(node);
    case Node::Kind::member:
      resolve(children[0]);
      node.value = member_of(children[0].value, node.text, *line_, node.offset);
      node.selects = true;
      break;
    case Node::Kind::negate:
    case Node::Kind::logical_not:
      require(children[0], node.kind == Node::Kind::negate ? Type::value : Type::number);
      node.value.size = children[0].value.size;
      break;
    case Node::Kind::arithmetic:
      for (Node& child : children) require(child, Type::value);
      node.value.size = arithmetic(node.text, children[0].value.size, children[1].value.size, node);
      break;
    case Node::Kind::comparison:
      comparison(node);
  }
  node.constant = std::ranges::all_of(children, &Node::constant);
}

void Resolver::require(Node& node, Type type, int first) {
  resolve(node);
  check(node, type, first);
}

void Resolver::check(const Node& node, Type type, int first) const {
  const Value& value = node.value;
  if (value.size == 0) {
    fail_at(node, value.members.empty()
                      ? "this gives no value"
                      : fmt::format("this has several parts; name one, such as .{}",
                                    value.members[0].name));
  }
  if (type == Type::number && value.size != 1) {
    fail_at(node, fmt::format("expected a number, but this is {}; take a part or its length",
                              describe(value)));
  }
  if (type == Type::anyvec && value.size == 1)
    fail_at(node, "expected a vector, but this is a number");
  if (type == Type::vector) check_size(node, scope_.layout().dims());
  if (type == Type::vec2 || type == Type::vec3) check_size(node, type == Type::vec2 ? 2 : 3);
  if (type == Type::same) check_size(node, first);
}

void Resolver::check_size(const Node& node, int size) const {
  if (node.value.size == size) return;
  fail_at(node, fmt::format("expected {}, but this is {}", describe({size, {}, {}}),
                            describe(node.value)));
}

const Local* Resolver::find_local(std::string_view name) const {
  const std::vector<Local>& locals = frames_.back().locals;
  const auto found = std::ranges::find(locals, name.substr(0, name.find('.')), &Local::name);
  return found == locals.end() ? nullptr : &*found;
}

Symbol Resolver::name(Node& node) {
  const std::string& text = node.text;
  const auto accept = [&](Symbol symbol, std::size_t stem) {
    node.stem = static_cast<int>(stem);
    node.value = stem == text.size()
                     ? symbol.value
                     : member_of(symbol.value, text.substr(stem + 1), *line_, node.offset);
    const Value& value = node.value;
    node.constant =
        value.size > 0 && std::all_of(value.slots.begin(), value.slots.begin() + value.size,
                                      [&](Slot slot) { return scope_.layout().is_constant(slot); });
    return symbol;
  };
  if (const Local* local = find_local(text)) {
    node.local = true;
    return accept({.value = local->value, .writable = true, .whole = local->whole},
                  std::min(text.find('.'), text.size()));
  }
  // No channel's name has more parts than this.
  constexpr int kMostParts = 16;
  SourceText stem{text, place_in(*line_, node.offset)};
  for (int i = 0; i < kMostParts; ++i) {
    if (auto found = scope_.find(stem)) return accept(std::move(*found), stem.text.size());
    if (stem.text.find('.') == std::string::npos) break;
    stem.text.erase(stem.text.rfind('.'));
  }
  std::vector<std::string> known;
  for (const Local& local : frames_.back().locals) known.push_back(local.name);
  for (std::string& other : scope_.names()) known.push_back(std::move(other));
  try {
    fail_at(node, fmt::format("unknown name '{}'{}", text, suggest(text, known)));
  } catch (const Error& error) {
    throw UnknownName(error, text);
  }
}

int Resolver::widest(int a, int b, const Node& at) const {
  if (a > 1 && b > 1 && a != b)
    fail_at(at, "a 2-vector and a 3-vector cannot be combined; ground(v) makes a world vector");
  return std::max(a, b);
}

int Resolver::arithmetic(std::string_view operation, int left, int right, const Node& at) const {
  if ((left == 1) != (right == 1) && (operation == "+" || operation == "-")) {
    fail_at(at, fmt::format("a number and a vector cannot be {}",
                            operation == "+" ? "added" : "subtracted"));
  }
  return widest(left, right, at);
}

void Resolver::comparison(Node& node) {
  for (Node& child : node.children) require(child, Type::value);
  const Node* left = node.children.data();
  for (const std::string_view operation : split(node.text, ' ')) {
    const Value& a = left->value;
    const Value& b = (++left)->value;
    if (a.size != b.size || (a.size > 1 && operation != "==" && operation != "!=")) {
      fail_at(node, fmt::format("{} and {} cannot be compared with {}", describe(a), describe(b),
                                operation));
    }
  }
  node.value.size = 1;
}

// Where a constant makes the choice, the node becomes what is chosen.
void Resolver::choice(Node& node) {
  std::vector<Node>& children = node.children;
  const bool logical = node.kind == Node::Kind::logical;
  Node& condition = children[logical ? 0 : 1];
  require(condition, Type::number);
  const std::optional<bool> known = truth(condition);
  if (known && (!logical || *known == (node.text == "or"))) {
    const std::size_t chosen = logical || *known ? 0 : 2;
    prune({{.value = std::move(children[logical ? 1 : 2 - chosen])}});
    node = Node(std::move(children[chosen]));
    if (!logical) require(node, Type::value);
    return;
  }
  if (!logical) require(children[0], Type::value);
  node.value.size = children[0].value.size;
  require(children.back(), logical ? Type::number : Type::same, node.value.size);
  node.constant = std::ranges::all_of(children, &Node::constant);
}

std::optional<bool> Resolver::truth(Node& condition) const {
  if (!condition.constant) return std::nullopt;
  Compiler folder(scope_);
  folder.code.begin_line(*line_);
  const std::optional<double> value = folder.code.constant(folder.evaluate(condition).slots[0]);
  return value ? std::optional(*value != 0) : std::nullopt;
}

void Resolver::prune(std::vector<Statement> statements) {
  for_each_reference(statements, [&](const Reference& reference) {
    script_.pruned_names.push_back(reference.node.text);
  });
}

}  // namespace feelbench::script
