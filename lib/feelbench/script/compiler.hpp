#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "feelbench/script/assembler.hpp"
#include "feelbench/script/scope.hpp"
#include "feelbench/script/syntax.hpp"

namespace feelbench::script {

/// Compiles statements and expressions into one program, checking their types.
class Compiler {
 public:
  explicit Compiler(const Scope& scope) : code(scope.layout()), scope_(scope) {}

  /// Compiles a script in place, with locals of its own.
  void script(const std::vector<SourceText>& lines);

  /// Any value: a number, a vector, a record or none.
  Value evaluate(const Syntax& syntax);
  /// A number or a vector.
  Value value(const Syntax& syntax);
  Slot number(const Syntax& syntax);
  /// What a name stands for.
  Symbol symbol(const Syntax& name);
  /// Applies `op` to each part. A number among vectors serves for every part.
  Value each(Op op, std::initializer_list<Value> operands, const Syntax& at);

  [[noreturn]] void fail_at(const Syntax& syntax, std::string_view cause) const;
  [[nodiscard]] const Scope& scope() const { return scope_; }
  [[nodiscard]] Slot constant(double number) const { return scope_.layout().constant(number); }

  Assembler code;

 private:
  using Jumps = Assembler::Jumps;

  void block(const std::vector<Statement>& statements);
  void statement(const Statement& statement);
  void assign(const Statement& statement);
  void declare_local(const Statement& statement);
  void branch(const Statement& statement);
  void store(const Value& to, Value from, const Syntax& at);

  /// Jumps if the condition's truth equals `when`. A constant one emits nothing, and is returned.
  std::optional<bool> jump_on(const Syntax& condition, bool when, Jumps& jumps);
  Value member(Value value, std::string_view path, const Syntax& at) const;
  Value arithmetic(std::string_view operation, const Value& left, const Syntax& right,
                   const Syntax& at);
  Value logical(const Syntax& syntax);
  Value comparison(const Syntax& syntax);
  Slot compare(std::string_view operation, const Value& left, const Value& right, const Syntax& at);
  Value conditional(const Syntax& syntax);
  Value call(const Syntax& syntax);

  /// One script or routine being compiled.
  struct Frame {
    const std::vector<SourceText>* lines;
    std::vector<Value::Member> locals{};
    Jumps returns{};
  };

  const Scope& scope_;
  std::vector<Frame> frames_;
  int statements_ = 0;
  int depth_ = 0;
};

/// "a number", "a 2-vector" and so on, for messages.
std::string describe(const Value& value);

/// Compiles a call of a maths function. Empty if there is none of that name.
std::optional<Value> call_maths(Call& call);
std::vector<std::string> maths_names();

}  // namespace feelbench::script
