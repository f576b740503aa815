#include "feelbench/script/compiler.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/base/text.hpp"
#include "feelbench/script/syntax.hpp"

namespace feelbench::script {

void Compiler::script(const std::vector<SourceText>& lines) {
  source_.statements = Resolver(scope_, source_).script(lines);
  routine(source_.statements);
}

void Compiler::function(std::vector<Statement> body, std::vector<Local> locals, Slot resume_at) {
  resume_at_ = resume_at;
  source_.statements = std::move(body);
  Resolver(scope_, source_).function(source_.statements, std::move(locals));
  routine(source_.statements);
}

Value Compiler::expression(const SourceText& line, Type type) {
  return expression(line, type, parse_expression(line));
}

Value Compiler::expression(const SourceText& line, Type type, Node parsed) {
  Statement& statement = source_.statements.emplace_back();
  statement.line = line;
  statement.value = std::move(parsed);
  Resolver(scope_, source_).expression(statement.value, line, type);
  code.begin_line(line);
  return evaluate(statement.value);
}

Program Compiler::finish() {
  Program program = code.finish();
  program.source = std::make_shared<const Script>(std::move(source_));
  scope_.compiled().push_back(program.source);
  return program;
}

void Compiler::routine(std::vector<Statement>& statements) {
  Jumps outer = std::exchange(returns_, {});
  for (Statement& next : statements) statement(next);
  code.land(std::exchange(returns_, std::move(outer)));
}

void Compiler::statement(Statement& statement) {
  code.begin_line(statement.line);
  switch (statement.kind) {
    case Statement::Kind::assign:
    case Statement::Kind::let:
      return assign(statement);
    case Statement::Kind::branch:
      return branch(statement);
    case Statement::Kind::leave:
      for (Statement& result : statement.body) this->statement(result);
      return code.jump(returns_);
    case Statement::Kind::loop:
      return loop(statement);
    case Statement::Kind::leave_loop:
      return code.jump(breaks_);
    case Statement::Kind::next_turn:
      return code.jump(continues_);
    case Statement::Kind::pause:
      if (turns_) code.store(*turns_, code.number(0).slots[0], false);
      return code.pause(resume_at_);
    case Statement::Kind::expression:
      evaluate(statement.value);
  }
}

void Compiler::assign(Statement& statement) {
  const Value& target = statement.target.value;
  const bool timed = uses_dt(statement.value);
  const AssignmentWatcher* watcher = scope_.find_watcher(target.slots[0]);
  const HostAction after = watcher != nullptr ? (*watcher)({statement, timed, code}) : HostAction{};
  Value value = statement.operation.empty()
                    ? evaluate(statement.value)
                    : arithmetic(statement.operation, target, statement.value);
  if (statement.target.whole) value = code.each(Op::trunc, {value});
  if (target.size == 1 && statement.target.stem < std::ssize(statement.target.text))
    value = code.as_vector_part(value);
  store(target, value);
  if (statement.written) code.store(*statement.written, code.number(1).slots[0], false);
  if (after) code.host(after);
  if (timed && statement.kind == Statement::Kind::let)
    from_dt_.insert(from_dt_.end(), target.slots.begin(), target.slots.begin() + target.size);
}

bool Compiler::uses_dt(const Node& node) const {
  const Slot slot = node.value.slots[0];
  if (node.kind == Node::Kind::name && node.value.size > 0)
    return slot == kDtSlot || std::count(from_dt_.begin(), from_dt_.end(), slot) > 0;
  return std::any_of(node.children.begin(), node.children.end(),
                     [this](const Node& child) { return uses_dt(child); });
}

void Compiler::store(const Value& to, Value from) {
  // In `vel = vec(vel.y, vel.x)`, storing one part would spoil a later one.
  for (int i = 1; i < to.size; ++i) {
    if (std::count(to.slots.begin(), to.slots.begin() + i, from.slots[i]) > 0) {
      from.slots[i] = code.compute(Op::copy, from.slots[i]);
    }
  }
  for (int i = 0; i < to.size; ++i) {
    const auto uses = std::count(from.slots.begin(), from.slots.begin() + to.size, from.slots[i]);
    code.store(to.slots[i], from.slots[i], uses == 1);
  }
}

void Compiler::branch(Statement& statement) {
  Jumps to_otherwise;
  const std::optional<bool> known = jump_on(statement.value, false, to_otherwise);
  if (known != false) {
    for (Statement& next : statement.body) this->statement(next);
  }
  if (known == true) return;
  Jumps to_end;
  if (!known && !statement.otherwise.empty()) code.jump(to_end);
  code.land(to_otherwise);
  for (Statement& next : statement.otherwise) this->statement(next);
  code.land(to_end);
}

void Compiler::loop(Statement& statement) {
  const std::optional<Slot> outer_turns = turns_;
  const Slot turns = outer_turns ? *outer_turns : scope_.layout().scratch();
  if (!outer_turns) code.store(turns, code.number(0).slots[0], false);
  turns_ = turns;
  Jumps outer_breaks = std::exchange(breaks_, {});
  Jumps outer_continues = std::exchange(continues_, {});
  const std::size_t start = code.loop_start();
  if (jump_on(statement.value, false, breaks_) != false) {
    for (Statement& next : statement.body) this->statement(next);
    code.land(continues_);
    for (Statement& next : statement.otherwise) this->statement(next);
    code.begin_line(statement.line);
    code.repeat(start, turns);
  }
  code.land(std::exchange(breaks_, std::move(outer_breaks)));
  continues_ = std::move(outer_continues);
  turns_ = outer_turns;
}

std::optional<bool> Compiler::jump_on(Node& condition, bool when, Jumps& jumps) {
  if (condition.kind == Node::Kind::logical_not) {
    const auto known = jump_on(condition.children[0], !when, jumps);
    return known ? std::optional(!*known) : std::nullopt;
  }
  if (condition.kind != Node::Kind::logical) {
    const Slot truth = number(condition);
    if (const auto known = code.constant(truth)) return *known != 0;
    code.jump_on(truth, when, jumps, true);
    return std::nullopt;
  }
  // A first operand of this truth decides the whole.
  const bool deciding = condition.text == "or";
  Jumps past;
  const auto first = jump_on(condition.children[0], deciding, deciding == when ? jumps : past);
  if (first == deciding) return first;
  const auto second = jump_on(condition.children[1], when, jumps);
  if (first) return second;
  if (second == when) code.jump(jumps);
  code.land(past);
  return std::nullopt;
}

const Value& Compiler::evaluate(Node& node) {
  if (node.kind > Node::Kind::label) node.value = compute(node);
  return node.value;
}

Value Compiler::compute(Node& node) {
  switch (node.kind) {
    case Node::Kind::member:
      return member_of(evaluate(node.children[0]), node.text, code.line(), node.offset);
    case Node::Kind::negate:
      return code.each(Op::negate, {evaluate(node.children[0])});
    case Node::Kind::logical_not:
      return code.each(Op::logical_not, {evaluate(node.children[0])});
    case Node::Kind::logical:
      return Value::number(logical(node));
    case Node::Kind::arithmetic:
      return arithmetic(node.text, evaluate(node.children[0]), node.children[1]);
    case Node::Kind::comparison:
      return Value::number(comparison(node));
    case Node::Kind::conditional:
      return conditional(node);
    default:
      return call(node);
  }
}

Value Compiler::arithmetic(std::string_view operation, const Value& left, Node& right) {
  const bool adds = operation == "+";
  // `vel.y -= gravity * dt` and its like are one instruction.
  const bool fuses = right.value.size == 1 || !code.engine_numbers();
  if ((adds || operation == "-") && right.kind == Node::Kind::arithmetic && right.text == "*" &&
      fuses) {
    return code.each(adds ? Op::add_product : Op::subtract_product,
                     {left, evaluate(right.children[0]), evaluate(right.children[1])});
  }
  const Op op = adds                ? Op::add
                : operation == "-"  ? Op::subtract
                : operation == "*"  ? Op::multiply
                : operation == "/"  ? Op::divide
                : operation == "//" ? Op::floor_divide
                : operation == "%"  ? Op::modulo
                                    : Op::power;
  return code.each(op, {left, evaluate(right)});
}

Slot Compiler::logical(Node& node) {
  const bool deciding = node.text == "or";
  const Slot first = number(node.children[0]);
  if (const auto known = code.constant(first))
    return (*known != 0) == deciding ? first : number(node.children[1]);
  const Slot result = code.temporary();
  code.store(result, first, false);
  Jumps decided;
  code.jump_on(result, deciding, decided, false);
  code.store(result, number(node.children[1]), true);
  code.land(decided);
  return result;
}

Slot Compiler::compare(std::string_view operation, const Value& left, const Value& right) {
  const bool equal = operation == "==";
  if (!equal && operation != "!=") {
    const Op op = operation.size() == 1 ? Op::less : Op::less_equal;
    return operation[0] == '<' ? code.compute(op, left.slots[0], right.slots[0])
                               : code.compute(op, right.slots[0], left.slots[0]);
  }
  const Value parts = code.each(equal ? Op::equal : Op::not_equal, {left, right});
  Slot result = parts.slots[0];
  for (int i = 1; i < parts.size; ++i)
    result = code.compute(equal ? Op::min : Op::max, result, parts.slots[i]);
  return result;
}

Slot Compiler::comparison(Node& node) {
  Node* left = node.children.data();
  evaluate(*left);
  std::optional<Slot> all;
  for (const std::string_view operation : split(node.text, ' ')) {
    const Slot holds = compare(operation, left->value, evaluate(left[1]));
    all = all ? code.compute(Op::min, *all, holds) : holds;
    ++left;
  }
  return all.value_or(0);
}

Value Compiler::conditional(Node& node) {
  Jumps to_otherwise;
  if (const auto known = jump_on(node.children[1], false, to_otherwise))
    return evaluate(node.children[*known ? 0 : 2]);
  const Value& chosen = evaluate(node.children[0]);
  Value result = chosen;
  for (int i = 0; i < result.size; ++i) result.slots[i] = code.temporary();
  store(result, chosen);
  Jumps to_end;
  code.jump(to_end);
  code.land(to_otherwise);
  store(result, evaluate(node.children[2]));
  code.land(to_end);
  return result;
}

Value Compiler::call(Node& node) {
  if (node.host && node.host->bound) {
    if (node.host->action) code.host(node.host->action);
    if (node.host->body.empty()) return node.value;
    const SourceText caller = code.line();
    routine(node.host->body);
    code.begin_line(caller);
    return node.value;
  }
  for (Node& argument : node.children) evaluate(argument);
  const std::size_t before = code.size();
  Call call(node, code.line(), scope_.layout(), nullptr, &code);
  Value result = node.function->bind(call);
  const auto is_vector = [](const Node& argument) { return argument.value.size > 1; };
  if (!node.host &&
      (node.text == "vec" || (result.size == 1 && std::ranges::any_of(node.children, is_vector))))
    result = code.as_vector_part(result);
  node.selects = code.size() == before && result.size > 0;
  return result;
}

Program compile_script(const std::vector<SourceText>& lines, const Scope& scope) {
  Compiler compiler(scope);
  compiler.script(lines);
  return compiler.finish();
}

Expression compile_expression(const SourceText& text, const Scope& scope) {
  Compiler compiler(scope);
  const Slot result = compiler.expression(text, Type::number).slots[0];
  return {compiler.finish(), result};
}

}  // namespace feelbench::script
