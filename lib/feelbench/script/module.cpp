#include "feelbench/script/module.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/base/maths.hpp"
#include "feelbench/script/block_parser.hpp"
#include "feelbench/script/compiler.hpp"

namespace feelbench::script {
namespace {

/// Items of `size` slots each, in a row.
struct Array {
  [[nodiscard]] Slot slot_of(double index, const Place& place) const {
    if (!(index >= 0 && index < count) || index != std::floor(index))
      fail(place, "'{}' has items 0 to {}, and no item {}", name, count - 1, index);
    return first + static_cast<Slot>(index) * static_cast<Slot>(size);
  }

  std::string_view name;
  Slot first;
  int count;
  int size;
};

Value read_item(const Array& array, Call& call) {
  Value result = call.result();
  call.emit([array, result, index = call.number(0), place = call.place()](State& state) {
    const Slot item = array.slot_of(state[index], place);
    for (int i = 0; i < array.size; ++i)
      state[result.slots[i]] = state[item + static_cast<Slot>(i)];
  });
  return result;
}

Value write_item(const Array& array, Call& call) {
  call.emit(
      [array, value = call.value(1), index = call.number(0), place = call.place()](State& state) {
        const Slot item = array.slot_of(state[index], place);
        for (int i = 0; i < array.size; ++i)
          state[item + static_cast<Slot>(i)] = state[value.slots[i]];
      });
  return Value::none();
}

}  // namespace

Module::Module(const std::vector<SourceText>& texts, Scope& scope)
    : outer_(&scope), own_(scope, scope.owner()), reentries_(scope.layout().scratch()) {
  // The actor's scope must see which inputs are read.
  own_.set_resolver([&scope](const SourceText& name) {
    return name.text.starts_with("input.") ? scope.find(name) : std::nullopt;
  });
  const std::vector<SourceText> lines = code_lines(texts);
  for (std::span<const SourceText> rest = lines; !rest.empty();) {
    const auto is_outermost = [](const SourceText& line) { return indent_of(line) == 0; };
    if (!is_outermost(rest[0])) fail_in(rest[0], 0, "this line's indentation matches no block");
    LineParser line(rest[0]);
    rest = rest.subspan(1);
    if (line.accept("def")) {
      const auto count =
          static_cast<std::size_t>(std::ranges::find_if(rest, is_outermost) - rest.begin());
      declare_function(line, rest.first(count));
      rest = rest.subspan(count);
    } else {
      declare(line);
    }
    if (!line.done()) line.expected("the end of the line");
  }
  define_resumption();
}

void Module::declare(LineParser& line) {
  if (line.accept("use")) {
    if (!declared_.empty()) fail_in(line.line, 0, "`use` must come before all else");
    line.require("engine_numbers");
    own_.use_engine_numbers();
    own_.define("inf", {Value::number(outer_->layout().constant(kInfinity))});
  } else if (line.accept("const")) {
    const Node name = new_name(line);
    line.require("=");
    outer_->define(name.text, {.value = constant(line, Type::value), .user = true});
  } else if (line.accept("enum")) {
    declare_enum(line);
  } else if (line.accept("var")) {
    declare_variable(line);
  } else if (line.accept("let")) {
    declare_shared_local(line);
  } else {
    line.expected("def, var, let, const or enum");
  }
}

Node Module::new_name(LineParser& line) {
  Node name = line.name();
  const auto [entry, is_new] = declared_.try_emplace(name.text, line.line.place);
  if (!is_new) {
    fail_in(line.line, name.offset,
            fmt::format("'{}' is declared already, at {}", name.text, entry->second.text()));
  }
  return name;
}

Value Module::constant(LineParser& line, Type type) {
  const int offset = line.next().offset;
  Compiler folder(own_);
  Value value = folder.expression(line.line, type, line.expression());
  if (folder.code.size() == 0 &&
      std::all_of(value.slots.begin(), value.slots.begin() + value.size,
                  [&](Slot slot) { return outer_->layout().is_constant(slot); }))
    return value;
  const Program program = folder.code.finish();
  bool is_fixed = true;
  for (const Instruction& step : program.code) {
    const auto is_known = [&](Slot slot) { return outer_->layout().is_constant(slot); };
    is_fixed = is_fixed && (step.op == Op::end || (is_known(step.a) && is_known(step.b)));
  }
  if (!own_.engine_numbers() || !is_fixed || program.empty())
    fail_in(line.line, offset, "this must be a constant; assign other values in `enter`");
  // Only what is not finite is left to a run.
  State state = outer_->layout().initial();
  program.run_from(state, 0, true);
  for (int i = 0; i < value.size; ++i)
    value.slots[i] = outer_->layout().constant(state[value.slots[i]]);
  return value;
}

void Module::declare_enum(LineParser& line) {
  const std::string prefix = new_name(line).text + ".";
  line.require(":");
  double value = 0;
  do {
    const Node member = line.name();
    if (!declared_.try_emplace(prefix + member.text, line.line.place).second)
      fail_in(line.line, member.offset, fmt::format("'{}' is listed twice", member.text));
    if (line.accept("=")) value = outer_->layout().initial()[constant(line, Type::number).slots[0]];
    outer_->define(prefix + member.text,
                   {.value = Value::number(outer_->layout().constant(value)), .user = true});
    value += 1;
  } while (line.accept(","));
}

void Module::declare_variable(LineParser& line) {
  const Node name = new_name(line);
  if (line.accept("[")) return declare_array(line, name);
  std::string_view type;
  if (line.accept(":")) {
    if (!line.sees({"int", "timer"})) line.expected("int or timer");
    type = line.take().text;
  }
  line.require("=");
  Layout& layout = outer_->layout();
  const Value first = constant(line, type.empty() ? Type::value : Type::number);
  Vec3 initial = first.read(layout.initial());
  if (type == "int") initial.x = std::trunc(initial.x);
  const std::string channel = outer_->owner() + "." + name.text;
  // `vars` may give it another first value.
  if (const Channel* given = layout.find(channel); given == nullptr || !given->use.user) {
    const ChannelUse use{.writable = true, .hashed = true, .user = true, .whole = type == "int"};
    if (first.size == 1) {
      layout.number(channel, initial.x, use);
    } else {
      layout.vector(channel, initial, use, first.size);
    }
  } else if (given->size != first.size) {
    fail_in(line.line, name.offset, fmt::format("`vars` gives '{}' another type", name.text));
  }
  if (type == "timer") timers_.push_back(layout.find(channel)->slot);
}

void Module::declare_shared_local(LineParser& line) {
  const Node name = new_name(line);
  line.require("=");
  Layout& layout = outer_->layout();
  Value value = constant(line, Type::value);
  for (int i = 0; i < value.size; ++i) value.slots[i] = layout.scratch();
  outer_->define(name.text, {.value = value, .writable = true, .user = true});
}

void Module::declare_array(LineParser& line, const Node& name) {
  Layout& layout = outer_->layout();
  const int offset = line.next().offset;
  const double count = layout.initial()[constant(line, Type::number).slots[0]];
  if (!(count >= 1 && count <= limits::kArrayItems) || count != std::floor(count))
    fail_in(line.line, offset, fmt::format("an array has from 1 to {} items", limits::kArrayItems));
  line.require("]");
  line.require("=");
  std::vector<Value> values{constant(line, Type::value)};
  const int size = values[0].size;
  while (std::ssize(values) < static_cast<int>(count) && line.accept(","))
    values.push_back(constant(line, size == 1   ? Type::number
                                    : size == 2 ? Type::vec2
                                                : Type::vec3));

  const Array array{keep(name.text), static_cast<Slot>(layout.initial().slots.size()),
                    static_cast<int>(count), size};
  std::vector<std::string> items;
  for (std::size_t index = 0; index < static_cast<std::size_t>(array.count); ++index) {
    const Vec3 initial = values[std::min(index, values.size() - 1)].read(layout.initial());
    const Slot first = layout.slot(initial.x);
    for (int axis = 1; axis < size; ++axis) layout.slot(initial[axis]);
    items.push_back(fmt::format("{}._{}", name.text, index));
    layout.add(
        {outer_->owner() + "." + items.back(), first, size, {.traced = false, .user = true}, {}});
  }
  const std::string_view all = keep(join(items, " "));
  const std::string_view type = type_word(size);
  outer_->define_function({keep(fmt::format("{}[](index) -> {}", name.text, type)), all},
                          [array](Call& call) { return read_item(array, call); });
  outer_->define_function({keep(fmt::format("{}[]=(index, value: {})", name.text, type)), "", all},
                          [array](Call& call) { return write_item(array, call); });
}

void Module::declare_function(LineParser& line, std::span<const SourceText> body) {
  // Functions have names of their own, apart from those of values.
  const Node name = line.name();
  const auto [entry, is_new] = declared_.try_emplace(name.text + "()", line.line.place);
  if (!is_new) {
    fail_in(line.line, name.offset,
            fmt::format("'{}' is declared already, at {}", name.text, entry->second.text()));
  }
  ScriptFunction& function =
      functions_.emplace_back(name.text, line, body, outer_->layout(), reentries_);
  outer_->define_function({keep(function.forms())}, [this, &function](Call& call) {
    compile();
    return function.bind(call);
  });
}

void Module::define_resumption() {
  if (!waits()) return;
  outer_->define_function({"resume()"}, [this](Call& call) {
    compile();
    call.emit([this](State& state) {
      for (const ScriptFunction& function : functions_) function.resume(state);
    });
    return Value::none();
  });
  outer_->define_function({"waiting(function: function) -> number"}, [this](Call& call) {
    const SourceText name = call.label(0);
    const auto found = std::ranges::find(functions_, name.text, &ScriptFunction::name);
    if (found == functions_.end() || !found->waits())
      fail(name.place, "there is no function '{}' that waits", name.text);
    return call.emit_number([slot = found->resume_at()](State& state) { return state.flag(slot); });
  });
}

bool Module::waits() const { return std::ranges::any_of(functions_, &ScriptFunction::waits); }

void Module::compile() {
  if (std::exchange(compiled_, true)) return;
  const Layout::Owner owner(outer_->layout(), outer_->owner());
  for (ScriptFunction& function : functions_) function.compile(own_);
}

}  // namespace feelbench::script
