#include "feelbench/kernel/user_model.hpp"

#include <algorithm>
#include <atomic>

#include "feelbench/base/text.hpp"
#include "feelbench/kernel/builder.hpp"
#include "feelbench/kernel/script_random.hpp"
#include "feelbench/script/syntax.hpp"

namespace feelbench {
namespace {

std::atomic<ForeignFunction (*)(const SourceText&)>& foreign_finder() {
  static std::atomic<ForeignFunction (*)(const SourceText&)> finder = nullptr;
  return finder;
}

bool holds_for_any(const std::vector<script::Statement>& statements,
                   FunctionRef<bool(const script::Statement&)> test) {
  return std::ranges::any_of(statements, [&](const script::Statement& statement) {
    return test(statement) || holds_for_any(statement.body, test) ||
           holds_for_any(statement.otherwise, test);
  });
}

bool selects_part(const script::Node& node, std::string_view part) {
  using Kind = script::Node::Kind;
  if (node.kind == Kind::name || node.kind == Kind::member) {
    const std::vector<std::string_view> parts = split(node.text, '.');
    if (std::count(parts.begin() + (node.kind == Kind::name ? 1 : 0), parts.end(), part) > 0)
      return true;
  }
  return std::ranges::any_of(node.children,
                             [&](const script::Node& child) { return selects_part(child, part); });
}

}  // namespace

void set_foreign_finder(ForeignFunction (*find)(const SourceText&)) { foreign_finder() = find; }

script::Value make_result(Layout& layout, std::string_view type) {
  if (type.starts_with('{')) {
    script::Value record;
    for (const script::Declared& member : script::record_members(type))
      record.members.push_back({std::string(member.name), make_result(layout, member.type_name)});
    return record;
  }
  const Slot first = layout.scratch();
  if (type == "number") return script::Value::number(first);
  layout.scratch();
  layout.scratch();
  return script::Value::vector({first}, layout.dims());
}

void UserModel::declare_variables(Fields& smoothing) {
  view_.place = smoothing.self().place();
  smoothing.key("vars", "Values that it keeps from frame to frame, and their starting values.")
      .map([&](const SourceText& name, Setting& value) {
        variables_.emplace_back(Variable{name}).declare(value);
      });
}

void UserModel::declare_script(Fields& smoothing) {
  declare_variables(smoothing);
  smoothing.key("start", "Lines that run at the start, and when a camera cuts.")
      .texts(start_lines_);
  smoothing.required("update", "Lines that run in every frame, and assign `pos`.")
      .texts(update_lines_);
}

void UserModel::declare_receive(Fields& smoothing) {
  smoothing.key("receive", "Lines that run for each packet that arrives, which is `received`.")
      .texts(receive_lines_);
}

void UserModel::declare_function(Fields& smoothing) {
  declare_variables(smoothing);
  smoothing.required("function", "The Python function, which runs in every frame.")
      .text(function_name_.emplace());
}

bool UserModel::any_statement(FunctionRef<bool(const script::Statement&)> test) const {
  return std::ranges::any_of(
      std::array{&start_lines_, &receive_lines_, &update_lines_},
      [&](const auto* lines) { return holds_for_any(script::parse_script(*lines), test); });
}

bool UserModel::assigns(std::string_view name) const {
  return any_statement([&](const script::Statement& statement) {
    return statement.kind == script::Statement::Kind::assign && statement.target.text == name;
  });
}

bool UserModel::reads_part(std::string_view part) const {
  return any_statement(
      [&](const script::Statement& statement) { return selects_part(statement.value, part); });
}

void UserModel::offer(std::string name, script::Value value, bool writable) {
  view_.values.push_back({std::move(name), {std::move(value), writable}});
}

void UserModel::allocate(Layout& layout, const std::string& owner) {
  view_.owner = owner;
  offer("time", script::Value::number(kTimeSlot));
  offer("frame", script::Value::number(kFrameSlot));
  offer("dt", script::Value::number(kDtSlot));
  for (const Variable& variable : variables_) {
    const std::string& name = variable.name.text;
    const std::string channel = fmt::format("{}.{}", owner, name);
    if (layout.find(channel) != nullptr ||
        std::ranges::count(view_.values, name, &ModelView::Entry::name) > 0) {
      fail(variable.name.place, "'{}' already has a value called '{}'; choose another name", owner,
           name);
    }
    const VecSlot slot =
        layout.vector(channel, variable.initial, {.writable = true, .user = true}, variable.size);
    variable_slots_.push_back(slot);
    view_.values.push_back(
        {name,
         {.value = variable.size == 1 ? script::Value::number(slot.x)
                                      : script::Value::vector(slot, variable.size),
          .writable = true,
          .user = true}});
  }
}

void UserModel::link(Builder& builder, const script::Scope& outer, const script::Value& received) {
  if (function_name_) {
    const auto find = foreign_finder().load();
    if (find == nullptr) {
      fail(function_name_->place,
           "a `function` model runs only in Python; in a file, write it as a `script` model");
    }
    function_ = find(*function_name_);
    return;
  }
  for (const Variable& variable : variables_) {
    const Parameter* twin = builder.model().find_parameter(variable.name.text);
    if (twin != nullptr && twin->lent_to.empty()) {
      fail(variable.name.place, "'{}' is both a variable and a parameter ({})", variable.name.text,
           twin->place.text());
    }
  }
  script::Scope scope(outer, "");
  for (const auto& [name, symbol] : view_.values) scope.define(name, symbol);
  for (const ModelView::Query& query : view_.queries) {
    scope.define_function(query.signature, [&query](script::Call& call) {
      script::Value result = call.result();
      call.emit([&query, argument = call.number(0), result, place = call.place()](State& state) {
        query.answer(state, state[argument], result, place);
      });
      return result;
    });
  }
  define_random(scope, builder.random_stream(view_.owner + ".smoothing"));
  start_ = script::compile_script(start_lines_, scope);
  update_ = script::compile_script(update_lines_, scope);
  scope.define("received", {received});
  receive_ = script::compile_script(receive_lines_, scope);
}

void UserModel::start(State& state) const {
  for (std::size_t i = 0; i < variables_.size(); ++i)
    state.set(variable_slots_[i], variables_[i].initial);
  start_.run(state);
}

void UserModel::update(State& state) const {
  if (function_) return function_(view_, state);
  update_.run(state);
}

}  // namespace feelbench
