#include "feelbench/script/references.hpp"

#include <algorithm>

namespace feelbench::script {
namespace {

struct ReferenceFinder {
  void statements(std::span<const Statement> list) const {
    for (const Statement& next : list) {
      if (next.target.kind == Node::Kind::name)
        node(next.target, next, nullptr, next.target, false);
      const bool tested =
          next.kind == Statement::Kind::branch || next.kind == Statement::Kind::expression;
      node(next.value, next, nullptr, next.value, tested);
      statements(next.body);
      statements(next.otherwise);
    }
  }

  /// What a parsed call's first argument names, if it is a label. A call may name its actor first.
  [[nodiscard]] std::string_view label_kind(const Node& call) const {
    const std::string_view name = std::string_view(call.text).substr(call.text.rfind('.') + 1);
    const auto found = std::ranges::find(signatures, name, &Signature::name);
    if (found == signatures.end()) return {};
    std::string_view forms = found->forms;
    const Declared first = Form::take(forms).arguments[0];
    return first.type == Type::label ? first.type_name : std::string_view();
  }

  void node(const Node& at, const Statement& in, const Node* user, const Node& operand,
            bool tested) const {
    using Kind = Node::Kind;
    if (at.kind == Kind::name || at.kind == Kind::label) {
      std::string_view kind = at.kind == Kind::label ? at.declared_as : "";
      if (!signatures.empty() && user != nullptr && user->kind == Kind::call &&
          &at == user->children.data())
        kind = label_kind(*user);
      if (kind.empty()) kind = at.kind == Kind::label ? "label" : at.local ? "local" : "value";
      return visit({kind, at, in, user, &operand, tested});
    }
    if (at.kind == Kind::call) visit({"function", at, in, user, &operand, tested});
    for (const Node& child : at.children) {
      if (at.selects) {
        node(child, in, user, operand, tested);
        continue;
      }
      const bool is_condition = at.kind == Kind::logical_not ||
                                (at.kind == Kind::logical && tested) ||
                                (at.kind == Kind::conditional && &child == &at.children[1]) ||
                                (at.host && at.host->bound);
      node(child, in, &at, child, is_condition);
    }
    if (!at.host) return;
    for (const Node& implied : at.host->implied)
      visit({"value", implied, in, &at, &implied, false, true});
    statements(at.host->body);
    const Script* called = at.host->called != nullptr ? at.host->called->get() : nullptr;
    if (called != nullptr && std::ranges::count(followed, called) == 0) {
      followed.push_back(called);
      statements(called->statements);
    }
  }

  FunctionRef<void(const Reference&)> visit;
  std::span<const Signature> signatures;
  mutable std::vector<const Script*> followed{};
};

}  // namespace

void for_each_reference(std::span<const Statement> statements,
                        FunctionRef<void(const Reference&)> visit,
                        std::span<const Signature> signatures) {
  ReferenceFinder{visit, signatures}.statements(statements);
}

std::optional<int> first_reference(const Program& program, std::string_view name) {
  std::optional<int> first;
  for_each_reference(program.source->statements, [&](const Reference& reference) {
    const std::string& text = reference.node.text;
    if (first || reference.implied || !text.starts_with(name)) return;
    if (text.size() == name.size() || text[name.size()] == '.') first = reference.node.offset;
  });
  return first;
}

}  // namespace feelbench::script
