#pragma once

#include <memory>
#include <vector>

#include "feelbench/script/assembler.hpp"
#include "feelbench/script/resolver.hpp"
#include "feelbench/script/scope.hpp"
#include "feelbench/script/tree.hpp"

namespace feelbench::script {

/// Turns resolved scripts and expressions into the bytecode of one program.
class Compiler {
 public:
  explicit Compiler(const Scope& scope)
      : code(scope.layout(), scope.engine_numbers()), scope_(scope), source_{scope.owner()} {}

  /// Parses, resolves and compiles a script.
  void script(const std::vector<SourceText>& lines);
  /// Likewise a function's parsed body, which starts with those locals. `resume_at` is for `wait`.
  void function(std::vector<Statement> body, std::vector<Local> locals, Slot resume_at);
  /// Likewise an expression, which must be of `type`.
  Value expression(const SourceText& line, Type type);
  /// As that, for one that is parsed already.
  Value expression(const SourceText& line, Type type, Node parsed);
  /// Compiles a resolved node, and notes in it where its result is.
  const Value& evaluate(Node& node);
  /// The program, with its source.
  Program finish();

  Assembler code;

 private:
  using Jumps = Assembler::Jumps;

  void routine(std::vector<Statement>& statements);
  void statement(Statement& statement);
  void assign(Statement& statement);
  [[nodiscard]] bool uses_dt(const Node& node) const;
  void branch(Statement& statement);
  void loop(Statement& statement);
  void store(const Value& to, Value from);
  /// Jumps if the condition's truth equals `when`. A constant one emits nothing, and is returned.
  std::optional<bool> jump_on(Node& condition, bool when, Jumps& jumps);

  Value compute(Node& node);
  Slot number(Node& node) { return evaluate(node).slots[0]; }
  Value arithmetic(std::string_view operation, const Value& left, Node& right);
  Slot logical(Node& node);
  Slot comparison(Node& node);
  Slot compare(std::string_view operation, const Value& left, const Value& right);
  Value conditional(Node& node);
  Value call(Node& node);

  const Scope& scope_;
  Script source_;
  Jumps returns_;
  Jumps breaks_;
  Jumps continues_;
  std::optional<Slot> turns_;  ///< Within a loop: counts its turns, and those of loops inside it.
  Slot resume_at_ = 0;
  std::vector<Slot> from_dt_;  ///< Locals that were worked out from `dt`.
};

}  // namespace feelbench::script
