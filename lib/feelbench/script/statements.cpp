#include <algorithm>

#include "feelbench/base/limits.hpp"
#include "feelbench/script/compiler.hpp"

namespace feelbench::script {

void Compiler::script(const std::vector<SourceText>& lines) {
  for (const Frame& frame : frames_) {
    if (frame.lines == &lines) fail_in(code.line(), 0, "a routine may not call itself");
  }
  frames_.push_back({&lines});
  block(parse_script(lines));
  code.land(frames_.back().returns);
  frames_.pop_back();
}

void Compiler::block(const std::vector<Statement>& statements) {
  if (++depth_ > 2 * limits::kExpressionDepth) {
    fail_in(code.line(), 0,
            fmt::format("branches and routines nest past the limit of {}",
                        2 * limits::kExpressionDepth));
  }
  const std::size_t outer_locals = frames_.back().locals.size();
  for (const Statement& next : statements) statement(next);
  frames_.back().locals.resize(outer_locals);
  --depth_;
}

void Compiler::statement(const Statement& statement) {
  code.begin_line(statement.line);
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
    case Statement::Kind::branch:
      return branch(statement);
    case Statement::Kind::leave:
      return code.jump(frames_.back().returns);
    case Statement::Kind::call:
      call(statement.value);
  }
}

void Compiler::store(const Value& to, Value from, const Syntax& at) {
  if (from.size != to.size) {
    fail_at(at, fmt::format("expected {}, but this is {}", describe(to), describe(from)));
  }
  // In `vel = vec(vel.y, vel.x)`, storing one part would spoil a later one.
  for (int i = 1; i < to.size; ++i) {
    if (std::count(to.slots.begin(), to.slots.begin() + i, from.slots[i]) > 0) {
      from.slots[i] = code.compute(Op::copy, from.slots[i]);
    }
  }
  for (int i = 0; i < to.size; ++i) code.store(to.slots[i], from.slots[i], to.size == 1);
}

void Compiler::assign(const Statement& statement) {
  const Symbol target = symbol(statement.target);
  if (!target.writable || target.value.size == 0) {
    fail_at(
        statement.target,
        fmt::format("'{}' cannot be assigned here; keep a value of your own in `vars` or a `let`",
                    statement.target.text));
  }
  store(target.value,
        statement.operation.empty()
            ? value(statement.value)
            : arithmetic(statement.operation, target.value, statement.value, statement.value),
        statement.value);
  if (target.written) code.store(*target.written, constant(1), false);
}

void Compiler::declare_local(const Statement& statement) {
  const std::string& name = statement.target.text;
  const auto& locals = frames_.back().locals;
  if (std::ssize(locals) >= limits::kLocals)
    fail_at(statement.target, fmt::format("locals pass the limit of {}", limits::kLocals));
  // A preset cannot know the names in a scenario, so its locals may hide them.
  const auto& file = statement.line.place.file;
  const auto outer = file && file->starts_with("preset ")
                         ? std::nullopt
                         : scope_.find({name, statement.line.place});
  if ((outer && outer->user) || std::any_of(locals.begin(), locals.end(), [&](const auto& local) {
        return local.name == name;
      })) {
    fail_at(statement.target, fmt::format("'{}' is already the name of another value", name));
  }
  const Value initial = evaluate(statement.value);
  Value local = initial;
  if (initial.members.empty()) {
    if (initial.size == 0) fail_at(statement.value, "this gives no value");
    for (int i = 0; i < local.size; ++i) local.slots[i] = scope_.layout().scratch();
    store(local, initial, statement.value);
  }
  frames_.back().locals.push_back({name, local});
}

void Compiler::branch(const Statement& statement) {
  Jumps to_otherwise;
  if (const auto known = jump_on(statement.value, false, to_otherwise)) {
    return block(*known ? statement.body : statement.otherwise);
  }
  block(statement.body);
  Jumps to_end;
  if (!statement.otherwise.empty()) code.jump(to_end);
  code.land(to_otherwise);
  block(statement.otherwise);
  code.land(to_end);
}

std::optional<bool> Compiler::jump_on(const Syntax& condition, bool when, Jumps& jumps) {
  if (condition.kind == Syntax::Kind::unary && condition.text == "not") {
    const auto known = jump_on(condition.children[0], !when, jumps);
    return known ? std::optional(!*known) : std::nullopt;
  }
  if (condition.kind != Syntax::Kind::binary ||
      (condition.text != "and" && condition.text != "or")) {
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

Program compile_script(const std::vector<SourceText>& lines, const Scope& scope) {
  Compiler compiler(scope);
  compiler.script(lines);
  return compiler.code.finish();
}

}  // namespace feelbench::script
