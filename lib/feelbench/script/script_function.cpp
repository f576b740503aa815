#include "feelbench/script/script_function.hpp"

#include <array>
#include <utility>

#include "feelbench/base/plural.hpp"
#include "feelbench/script/block_parser.hpp"
#include "feelbench/script/compiler.hpp"

namespace feelbench::script {
namespace {

constexpr std::size_t kMostArguments = 64;

Local typed_local(std::string name, LineParser& line, bool has_type, Layout& layout) {
  if (has_type && !line.sees({"number", "int", "vec2", "vec3", "vector"}))
    line.expected("number, int, vec2, vec3 or vector");
  const std::string_view type = has_type ? line.take().text : "";
  Local local{std::move(name), {}, type == "int"};
  local.value.size = type == "vector" ? layout.dims() : type == "vec2" ? 2 : type == "vec3" ? 3 : 1;
  for (int i = 0; i < local.value.size; ++i) local.value.slots[i] = layout.scratch();
  return local;
}

std::vector<Local> typed_locals(LineParser& line, std::string_view close, Layout& layout) {
  std::vector<Local> locals;
  while (!line.accept(close)) {
    const Node name = line.name();
    if (!is_identifier(name.text) || std::ranges::count(locals, name.text, &Local::name) > 0)
      fail_in(line.line, name.offset, "expected a plain name that is not in this list yet");
    if (locals.size() == kMostArguments)
      fail_in(line.line, name.offset, fmt::format("this is past the limit of {}", kMostArguments));
    locals.push_back(typed_local(name.text, line, line.accept(":"), layout));
    if (!line.sees({close})) line.require(",");
  }
  return locals;
}

bool always_returns(const std::vector<Statement>& block) {
  if (block.empty()) return false;
  const Statement& last = block.back();
  if (last.kind != Statement::Kind::branch) return last.kind == Statement::Kind::leave;
  const bool is_certain = last.value.kind == Node::Kind::number && last.value.number != 0;
  return always_returns(last.body) && (is_certain || always_returns(last.otherwise));
}

double step_of(const State& state) { return static_cast<double>(state.moment.move_end) + 1; }

}  // namespace

std::string_view type_word(int size) { return size == 1 ? "number" : size == 2 ? "vec2" : "vec3"; }

ScriptFunction::ScriptFunction(std::string name, LineParser& header,
                               std::span<const SourceText> body, Layout& layout, Slot reentries)
    : name_(std::move(name)),
      header_(header.line),
      running_(layout.scratch()),
      reentries_(reentries) {
  header.require("(");
  arguments_ = typed_locals(header, ")", layout);
  if (header.accept("->")) {
    gives_record_ = header.accept("{");
    results_ = gives_record_ ? typed_locals(header, "}", layout)
                             : std::vector{typed_local("", header, true, layout)};
    if (results_.empty()) header.expected("a result before '}'");
  }
  header.require(":");
  if (body.empty()) header.expected("an indented line below");
  BlockParser parser(body, results_.size());
  body_ = parser.parse();
  if (!results_.empty() && !always_returns(body_))
    fail_in(header_, 0, fmt::format("{}() can end without a `return`", name_));
  if (!parser.waits()) return;
  resume_at_ = layout.slot();
  paused_in_ = layout.slot();
}

std::string ScriptFunction::forms() const {
  std::string text = name_ + (arguments_.empty() ? "()" : "(arguments: value, ...)");
  if (results_.empty()) return text;
  if (!gives_record_) return fmt::format("{} -> {}", text, type_word(results_[0].value.size));
  std::vector<std::string> members;
  members.reserve(results_.size());
  for (const Local& result : results_)
    members.push_back(fmt::format("{}: {}", result.name, type_word(result.value.size)));
  return fmt::format("{} -> {{{}}}", text, join(members, ", "));
}

void ScriptFunction::compile(const Scope& scope) {
  Layout& layout = scope.layout();
  const auto first = static_cast<Slot>(layout.initial().slots.size());
  std::vector<Local> locals = arguments_;
  for (std::size_t index = 0; index < results_.size(); ++index)
    locals.push_back({result_name(index), results_[index].value, results_[index].whole});
  for (const Local& argument : arguments_) {
    if (!argument.whole) continue;
    const Node name{.kind = Node::Kind::name, .text = argument.name};
    const Node one{.kind = Node::Kind::number, .number = 1};
    body_.insert(body_.begin(), {Statement::Kind::assign, header_, one, name, "*"});
  }
  Compiler compiler(scope);
  compiler.function(std::move(body_), locals, resume_at_);
  program_ = compiler.finish();
  engine_numbers_ = scope.engine_numbers();
  frame_ = layout.scratch_slots(first);
  for (const Local& local : locals)
    frame_.insert(frame_.end(), local.value.slots.begin(),
                  local.value.slots.begin() + local.value.size);
  kept_frame_ = static_cast<Slot>(layout.initial().slots.size());
  for (std::size_t i = 0; waits() && i < frame_.size(); ++i) layout.slot();
}

Value ScriptFunction::bind(Call& call) const {
  if (std::cmp_not_equal(call.count(), arguments_.size())) {
    call.fail_at(call.count(), fmt::format("{}() takes {}, but is given {}", name_,
                                           counted(arguments_.size(), "argument"), call.count()));
  }
  const auto add = [](Copies& copies, const Value& from, const Value& to) {
    for (int i = 0; i < from.size; ++i) copies.emplace_back(from.slots[i], to.slots[i]);
  };
  Copies in;
  for (int index = 0; index < call.count(); ++index) {
    const Value& wanted = arguments_[static_cast<std::size_t>(index)].value;
    if (call.value(index).size != wanted.size) {
      call.fail_at(index, fmt::format("expected {}, but this is {}", describe(wanted),
                                      describe(call.value(index))));
    }
    add(in, call.value(index), wanted);
  }
  Value result = call.result();
  Copies out;
  for (std::size_t index = 0; index < results_.size(); ++index)
    add(out, results_[index].value, gives_record_ ? result.members[index].value : result);
  call.leads_to(program_.source);
  call.emit([this, in = std::move(in), out = std::move(out)](State& state) {
    this->call(state, in, out);
  });
  return result;
}

void ScriptFunction::call(State& state, const Copies& in, const Copies& out) const {
  if (state.flag(running_)) [[unlikely]]
    return call_again(state, in, out);
  for (const auto& [from, to] : in) state[to] = state[from];
  state[running_] = 1;
  run(state, 0);
  state[running_] = 0;
  for (const auto& [from, to] : out) state[to] = state[from];
}

// Out of line, so that only recursion needs this much stack.
[[gnu::noinline]] void ScriptFunction::call_again(State& state, const Copies& in,
                                                  const Copies& out) const {
  if (waits()) fail(header_.place, "{}() waits, and so cannot call itself", name_);
  if (frame_.size() > limits::kRecursiveSlots) {
    fail(header_.place, "{}() calls itself, and has more than the limit of {} values for that",
         name_, limits::kRecursiveSlots);
  }
  if (++state[reentries_] > limits::kRecursion)
    fail(header_.place, "{}() calls itself past the limit of {} deep", name_, limits::kRecursion);
  std::array<double, limits::kRecursiveSlots> outer;
  // The arguments may be worked out from, and the results go to, slots of the same frame.
  std::array<double, 3 * kMostArguments> passed;
  for (std::size_t i = 0; i < frame_.size(); ++i) outer[i] = state[frame_[i]];
  for (std::size_t i = 0; i < in.size(); ++i) passed[i] = state[in[i].first];
  for (std::size_t i = 0; i < in.size(); ++i) state[in[i].second] = passed[i];
  run(state, 0);
  for (std::size_t i = 0; i < out.size(); ++i) passed[i] = state[out[i].first];
  for (std::size_t i = 0; i < frame_.size(); ++i) state[frame_[i]] = outer[i];
  for (std::size_t i = 0; i < out.size(); ++i) state[out[i].second] = passed[i];
  --state[reentries_];
}

void ScriptFunction::run(State& state, std::size_t first) const {
  if (!waits()) return program_.run_from(state, first, engine_numbers_);
  state[resume_at_] = 0;
  program_.run_from(state, first, engine_numbers_);
  const bool paused = state.flag(resume_at_);
  state[paused_in_] = paused ? step_of(state) : 0;
  for (Slot i = 0; i < frame_.size(); ++i) state[kept_frame_ + i] = paused ? state[frame_[i]] : 0;
}

void ScriptFunction::resume(State& state) const {
  if (!waits() || !state.flag(resume_at_) || state[paused_in_] == step_of(state)) return;
  for (Slot i = 0; i < frame_.size(); ++i) state[frame_[i]] = state[kept_frame_ + i];
  state[running_] = 1;
  run(state, static_cast<std::size_t>(state[resume_at_]));
  state[running_] = 0;
}

}  // namespace feelbench::script
