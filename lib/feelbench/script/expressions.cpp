#include <algorithm>

#include "feelbench/base/text.hpp"
#include "feelbench/script/compiler.hpp"

namespace feelbench::script {

std::string describe(const Value& value) {
  if (value.size == 0) return value.members.empty() ? "no value" : "a record";
  return value.size == 1 ? "a number" : fmt::format("a {}-vector", value.size);
}

void Compiler::fail_at(const Syntax& syntax, std::string_view cause) const {
  fail_in(code.line(), syntax.offset, cause);
}

Value Compiler::evaluate(const Syntax& syntax) {
  switch (syntax.kind) {
    case Syntax::Kind::number:
      return Value::number(constant(syntax.number));
    case Syntax::Kind::name:
      return symbol(syntax).value;
    case Syntax::Kind::member:
      return member(evaluate(syntax.children[0]), syntax.text, syntax);
    case Syntax::Kind::call:
      return call(syntax);
    case Syntax::Kind::unary:
      if (syntax.text == "-") return each(Op::negate, {value(syntax.children[0])}, syntax);
      return Value::number(code.compute(Op::logical_not, number(syntax.children[0])));
    case Syntax::Kind::binary:
      if (syntax.text == "and" || syntax.text == "or") return logical(syntax);
      return arithmetic(syntax.text, value(syntax.children[0]), syntax.children[1], syntax);
    case Syntax::Kind::comparison:
      return comparison(syntax);
    case Syntax::Kind::conditional:
      return conditional(syntax);
    default:
      fail_at(syntax, "values are numbers and vectors, not text; test a state with in_state(NAME)");
  }
}

Value Compiler::value(const Syntax& syntax) {
  Value result = evaluate(syntax);
  if (result.size == 0) {
    fail_at(syntax, result.members.empty()
                        ? "this gives no value"
                        : fmt::format("this has several parts; name one, such as .{}",
                                      result.members[0].name));
  }
  return result;
}

Slot Compiler::number(const Syntax& syntax) {
  const Value result = value(syntax);
  if (result.size != 1) {
    fail_at(syntax, fmt::format("expected a number, but this is {}; take a part or its length",
                                describe(result)));
  }
  return result.slots[0];
}

Symbol Compiler::symbol(const Syntax& name) {
  const auto with_parts = [&](Symbol found, std::size_t length) {
    if (length < name.text.size())
      found.value = member(found.value, name.text.substr(length + 1), name);
    return found;
  };
  std::vector<std::string> known;
  if (!frames_.empty()) {
    const std::string head = name.text.substr(0, name.text.find('.'));
    for (const Value::Member& local : frames_.back().locals) {
      if (local.name == head) return with_parts({local.value, true}, head.size());
      known.push_back(local.name);
    }
  }
  // No channel's name has more parts than this.
  constexpr int kMostParts = 16;
  const Place place = place_in(code.line(), name.offset);
  std::size_t length = name.text.size();
  for (int i = 0; i < kMostParts && length != std::string::npos; ++i) {
    if (const auto found = scope_.find({name.text.substr(0, length), place}))
      return with_parts(*found, length);
    length = name.text.rfind('.', length - 1);
  }
  for (std::string& other : scope_.names()) known.push_back(std::move(other));
  fail_at(name, fmt::format("unknown name '{}'{}", name.text, suggest(name.text, known)));
}

Value Compiler::member(Value value, std::string_view path, const Syntax& at) const {
  for (const std::string_view part : split(path, '.')) {
    std::vector<Value::Member> parts = value.members;
    for (int axis = 0; value.size > 1 && axis < value.size; ++axis) {
      parts.push_back({std::string(1, "xyz"[axis]), Value::number(value.slots[axis])});
    }
    const auto found =
        std::find_if(parts.begin(), parts.end(), [&](const auto& p) { return p.name == part; });
    if (found == parts.end()) {
      std::vector<std::string> names;
      names.reserve(parts.size());
      for (const Value::Member& other : parts) names.push_back(other.name);
      fail_at(at, fmt::format("{} has no part '{}'{}{}", describe(value), part,
                              names.empty() ? "" : "; it has ", join(names, ", ")));
    }
    value = found->value;
  }
  return value;
}

Value Compiler::each(Op op, std::initializer_list<Value> operands, const Syntax& at) {
  Value result = Value::number(0);
  for (const Value& operand : operands) {
    if (operand.size > 1 && result.size > 1 && operand.size != result.size) {
      fail_at(at, "a 2-vector and a 3-vector cannot be combined; ground(v) makes a world vector");
    }
    result.size = std::max(result.size, operand.size);
  }
  for (int i = 0; i < result.size; ++i) {
    std::array<Slot, 3> slots{constant(0), constant(0), constant(0)};
    std::transform(operands.begin(), operands.end(), slots.begin(),
                   [&](const Value& operand) { return operand.slots[operand.size == 1 ? 0 : i]; });
    result.slots[i] = code.compute(op, slots[0], slots[1], slots[2]);
  }
  return result;
}

Value Compiler::arithmetic(std::string_view operation, const Value& left, const Syntax& right,
                           const Syntax& at) {
  if (operation != "+" && operation != "-") {
    const Op op = operation == "*"    ? Op::multiply
                  : operation == "/"  ? Op::divide
                  : operation == "//" ? Op::floor_divide
                  : operation == "%"  ? Op::modulo
                                      : Op::power;
    return each(op, {left, value(right)}, at);
  }
  const bool adds = operation == "+";
  // `vel.y -= gravity * dt` and its like are one instruction.
  const bool product = right.kind == Syntax::Kind::binary && right.text == "*";
  const Value first = value(product ? right.children[0] : right);
  const Value second = product ? value(right.children[1]) : first;
  if ((left.size == 1) != (first.size == 1 && second.size == 1)) {
    fail_at(at, fmt::format("a number and a vector cannot be {}", adds ? "added" : "subtracted"));
  }
  return product ? each(adds ? Op::add_product : Op::subtract_product, {left, first, second}, at)
                 : each(adds ? Op::add : Op::subtract, {left, first}, at);
}

Value Compiler::logical(const Syntax& syntax) {
  const bool deciding = syntax.text == "or";
  const Slot first = number(syntax.children[0]);
  if (const auto known = code.constant(first)) {
    return Value::number((*known != 0) == deciding ? first : number(syntax.children[1]));
  }
  const Slot result = code.temporary();
  code.store(result, first, false);
  Jumps decided;
  code.jump_on(result, deciding, decided, false);
  code.store(result, number(syntax.children[1]), true);
  code.land(decided);
  return Value::number(result);
}

Slot Compiler::compare(std::string_view operation, const Value& left, const Value& right,
                       const Syntax& at) {
  const bool ordered = operation != "==" && operation != "!=";
  if (left.size != right.size || (ordered && left.size > 1)) {
    fail_at(at, fmt::format("{} and {} cannot be compared with {}", describe(left), describe(right),
                            operation));
  }
  if (ordered) {
    const Op op = operation.size() == 1 ? Op::less : Op::less_equal;
    return operation[0] == '<' ? code.compute(op, left.slots[0], right.slots[0])
                               : code.compute(op, right.slots[0], left.slots[0]);
  }
  const bool equal = operation == "==";
  const Value parts = each(equal ? Op::equal : Op::not_equal, {left, right}, at);
  Slot result = parts.slots[0];
  for (int i = 1; i < parts.size; ++i)
    result = code.compute(equal ? Op::min : Op::max, result, parts.slots[i]);
  return result;
}

Value Compiler::comparison(const Syntax& syntax) {
  Value left = value(syntax.children[0]);
  std::optional<Slot> all;
  std::size_t next = 1;
  for (const std::string_view operation : split(syntax.text, ' ')) {
    Value right = value(syntax.children[next++]);
    const Slot holds = compare(operation, left, right, syntax);
    all = all ? code.compute(Op::min, *all, holds) : holds;
    left = std::move(right);
  }
  return Value::number(all.value_or(0));
}

Value Compiler::conditional(const Syntax& syntax) {
  Jumps to_otherwise;
  if (const auto known = jump_on(syntax.children[1], false, to_otherwise)) {
    return value(syntax.children[*known ? 0 : 2]);
  }
  const Value chosen = value(syntax.children[0]);
  Value result = chosen;
  for (int i = 0; i < result.size; ++i) result.slots[i] = code.temporary();
  store(result, chosen, syntax.children[0]);
  Jumps to_end;
  code.jump(to_end);
  code.land(to_otherwise);
  store(result, value(syntax.children[2]), syntax.children[2]);
  code.land(to_end);
  return result;
}

Value Compiler::call(const Syntax& syntax) {
  Call call(*this, syntax);
  if (const Function* function = scope_.find_function(syntax.text)) return (*function)(call);
  if (auto result = call_maths(call)) return std::move(*result);
  std::vector<std::string> known = scope_.function_names();
  for (std::string& name : maths_names()) known.push_back(std::move(name));
  fail_at(syntax, fmt::format("unknown function '{}'{}", syntax.text, suggest(syntax.text, known)));
}

Expression compile_expression(const SourceText& text, const Scope& scope) {
  Compiler compiler(scope);
  compiler.code.begin_line(text);
  const Slot result = compiler.number(parse_expression(text));
  return {compiler.code.finish(), result};
}

}  // namespace feelbench::script
