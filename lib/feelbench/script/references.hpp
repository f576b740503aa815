#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "feelbench/base/function_ref.hpp"
#include "feelbench/script/signature.hpp"
#include "feelbench/script/tree.hpp"

namespace feelbench::script {

/// One place where a script refers to something by name.
struct Reference {
  [[nodiscard]] bool reads() const { return !node.assigned || user != nullptr; }

  /// "value", "local", "function", or what a label names, such as "state" or "event".
  std::string_view kind;
  const Node& node;
  const Statement& statement;
  /// The operation that takes it, past those that only select parts. Null if the statement does.
  const Node* user = nullptr;
  const Node* operand = nullptr;  ///< What `user` or the statement takes: `node`, or parts of it.
  bool tested = false;            ///< Only its truth matters.
  bool implied = false;           ///< The function `user` declares it; it is not in the text.
};

/// Visits every reference in the order of the text, and those of routines where they are called.
/// A function's are visited once, at its first call.
/// Statements that are only parsed have no slots or locals, and labels only as `signatures`
/// declare.
void for_each_reference(std::span<const Statement> statements,
                        FunctionRef<void(const Reference&)> visit,
                        std::span<const Signature> signatures = {});

/// The offset at which an expression first names a thing or a channel, or a part of it:
/// "hero.pos.x" names "hero" and "hero.pos", but not "hero.p".
std::optional<int> first_reference(const Program& program, std::string_view name);

}  // namespace feelbench::script
