// The one form of a script that tools read. The parser gives it its structure, names and places;
// the resolver then adds types and meanings; and bytecode is made from the result.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/script/program.hpp"
#include "feelbench/script/value.hpp"

namespace feelbench::script {

struct Function;
struct HostCall;
struct Script;

/// One node of an expression.
struct Node {
  enum class Kind : std::uint8_t {
    number,       ///< `text` is the literal.
    name,         ///< A value's name: `text`, with its dots.
    label,        ///< The name of a state, event or the like: `text`, without any quotes.
    member,       ///< `children[0].text`, where the child is not a plain name.
    call,         ///< `text(children...)`.
    negate,       ///< `-children[0]`.
    logical_not,  ///< `not children[0]`.
    logical,      ///< `text` is "and" or "or".
    arithmetic,   ///< `text` is the operator.
    comparison,   ///< A chain of `children`; `text` is the operators, separated by spaces.
    conditional,  ///< `children[0] if children[1] else children[2]`.
  };

  Kind kind = Kind::number;
  std::string text{};
  std::vector<Node> children{};
  double number = 0;
  int offset = 0;  ///< Bytes from the start of the line to the node's own token.
  int end = 0;     ///< Likewise, to the end of that token, or of a call's arguments.
  int depth = 1;

  // The resolver sets the rest.
  int stem = 0;           ///< How much of a name is the value's own: 3 for "vel.y".
  bool local = false;     ///< It is a name that a `let` made.
  bool assigned = false;  ///< It is a name that its statement or call writes.
  bool constant = false;  ///< Nothing in a run can change it.
  bool whole = false;     ///< It is a name that holds only whole numbers.
  bool selects = false;   ///< It only picks parts of its children, as `horizontal(v)` does.
  /// Its type. The slots of a name are its own; those of an operation are set with the bytecode.
  Value value{};
  std::string_view declared_as{};      ///< An argument's type in its signature: "vector", "state".
  const Function* function = nullptr;  ///< Valid only while the scope lives.
  std::shared_ptr<HostCall> host{};    ///< Null for a maths function.
};

struct Statement {
  enum class Kind : std::uint8_t {
    assign,
    let,
    expression,
    branch,
    leave,       ///< `body` assigns a function's results.
    loop,        ///< Runs `body` and then `otherwise`, while `value` holds.
    leave_loop,  ///< `break`.
    next_turn,   ///< `continue`, which goes on with the loop's `otherwise`.
    pause,       ///< The function waits here until it is resumed.
  };

  Kind kind = Kind::expression;
  SourceText line{};
  Node value{};             ///< What is assigned or evaluated, or the branch's condition.
  Node target{};            ///< The name that is assigned.
  std::string operation{};  ///< "+" for `+=` and so on; empty for `=`.
  std::vector<Statement> body{};
  std::vector<Statement> otherwise{};  ///< The `else` lines; an `elif` is one branch in here.
  std::optional<Slot> written{};       ///< A flag that the assignment sets to 1.
};

/// What one call of a host function or routine stands for.
struct HostCall {
  /// The names that the function declares that it reads or writes, in full.
  std::vector<Node> implied;
  std::vector<Statement> body;  ///< A routine's lines, resolved for this call.
  /// A script function's lines, which all its calls share. They are there once it is compiled.
  const std::shared_ptr<const Script>* called = nullptr;
  bool bound = false;  ///< Whether the call's value and `action` are known already.
  HostAction action;
};

/// A resolved script. An expression is a script of one statement.
struct Script {
  std::string owner;  ///< The actor whose lines these are, if any.
  std::vector<Statement> statements{};
  /// The names in lines that a constant condition, such as `dims == 3`, rules out. Those lines need
  /// not make sense in this scenario, so they are not kept.
  std::vector<std::string> pruned_names{};
};

}  // namespace feelbench::script
