#pragma once

#include <optional>
#include <string>
#include <vector>

#include "feelbench/script/scope.hpp"
#include "feelbench/script/tree.hpp"

namespace feelbench::script {

struct Local {
  std::string name;
  Value value;
  bool whole = false;
};

/// Gives each name of a parsed script its meaning and each node its type, and checks every call
/// against its function's signature. All errors but those of syntax and size come from here.
class Resolver {
 public:
  Resolver(const Scope& scope, Script& script) : scope_(scope), script_(script) {}

  /// Parses and resolves a script or routine, with locals of its own.
  std::vector<Statement> script(const std::vector<SourceText>& lines);
  /// Resolves a function's body, whose arguments and results are `locals`.
  void function(std::vector<Statement>& body, std::vector<Local> locals);
  /// Resolves an expression that must be of `type`, and sees no locals.
  void expression(Node& node, const SourceText& line, Type type);
  /// Compiles a `later` argument of the call that is being bound.
  Expression later(Node& call, int index);
  /// Binds a call to `function`, and notes what that reads and writes.
  void attach(Node& call, const Function& function) const;

 private:
  void block(std::vector<Statement>& statements);
  void statement(Statement& statement);
  void assign(Statement& statement);
  void declare_local(Statement& statement);

  void resolve(Node& node);
  /// `first` is the size that the type `same` stands for.
  void require(Node& node, Type type, int first = 0);
  void check(const Node& node, Type type, int first) const;
  void check_size(const Node& node, int size) const;
  Symbol name(Node& node);
  [[nodiscard]] const Local* find_local(std::string_view name) const;
  [[nodiscard]] int widest(int a, int b, const Node& at) const;
  [[nodiscard]] int arithmetic(std::string_view operation, int left, int right,
                               const Node& at) const;
  void comparison(Node& node);
  void choice(Node& node);

  void call(Node& node);
  Form choose_form(Node& node);
  void argument(Node& node, const Declared& declared, int first);
  [[nodiscard]] Value result_type(const Node& node, std::string_view result) const;

  /// The truth of a condition, if it is constant.
  std::optional<bool> truth(Node& condition) const;
  void prune(std::vector<Statement> statements);
  [[noreturn]] void fail_at(const Node& node, std::string_view cause) const;

  /// One script or routine being resolved.
  struct Frame {
    const std::vector<SourceText>* lines;
    std::vector<Local> locals{};
  };

  const Scope& scope_;
  Script& script_;
  const SourceText* line_ = nullptr;
  std::vector<Frame> frames_;
  int statements_ = 0;
  int depth_ = 0;
};

/// The part of a vector or record that a path such as "normal.x" names. Fails at `offset` if none.
Value member_of(Value value, std::string_view path, const SourceText& line, int offset);
/// "a number", "a 2-vector" and so on, for messages.
std::string describe(const Value& value);

/// Null if there is none of that name.
const Function* find_maths_function(std::string_view name);
std::vector<std::string> maths_names();

}  // namespace feelbench::script
