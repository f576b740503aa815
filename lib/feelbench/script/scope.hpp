#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/script/program.hpp"
#include "feelbench/script/signature.hpp"
#include "feelbench/script/value.hpp"
#include "feelbench/state/layout.hpp"

namespace feelbench::script {

/// What a name stands for.
struct Symbol {
  Value value;
  bool writable = false;
  std::optional<Slot> written{};  ///< Set to 1 by every assignment.
  bool user = false;              ///< Named by the user, so it hides a built-in name.
  bool whole = false;             ///< What is assigned to it loses its fraction.
};

class Assembler;
class Resolver;
struct Function;
struct Node;
struct Statement;

/// One call in a script, as its function sees it at load. The arguments fit the signature.
class Call {
 public:
  /// A call is bound by the resolver, unless its arguments must first be given slots in `code`.
  Call(Node& node, const SourceText& line, Layout& layout, Resolver* resolver, Assembler* code)
      : node_(node), line_(line), layout_(layout), resolver_(resolver), code_(code) {}

  [[nodiscard]] const std::string& function() const;
  [[nodiscard]] int count() const;
  [[nodiscard]] const Value& value(int index) const;
  [[nodiscard]] Slot number(int index) const { return value(index).slots[0]; }
  /// For an argument that may be left out.
  [[nodiscard]] Slot number_or(int index, double otherwise) const;
  [[nodiscard]] bool is_label(int index) const;
  [[nodiscard]] SourceText label(int index) const;
  /// Compiles a `later` argument, whose `value` is then known. Ask once for each.
  Expression later(int index);

  /// Fresh slots for the declared result. A vector's are in a row, to be written as a `VecSlot`.
  Value result();
  /// Runs `action` at this point of the script.
  void emit(HostAction action);
  /// Gives the number that `compute` returns at this point of the script.
  template <class Compute>
  Value emit_number(Compute compute) {
    Value out = result();
    emit([slot = out.slots[0], compute = std::move(compute)](State& state) {
      const auto number = static_cast<double>(compute(state));
      state[slot] = number;
    });
    return out;
  }
  /// Runs `lines` in place, with locals of their own, as a routine does.
  void expand(const std::vector<SourceText>& lines);
  /// Lets tools follow the call into a function's lines.
  void leads_to(const std::shared_ptr<const Script>& lines);
  /// Hands the call to a function that takes one label, less that label's first `skipped` bytes.
  Value forward(const Function& target, std::size_t skipped);

  [[nodiscard]] Layout& layout() const { return layout_; }
  [[nodiscard]] Assembler& code() const { return *code_; }
  [[nodiscard]] Place place() const;
  [[noreturn]] void fail_at(int argument, std::string_view cause) const;
  /// The whole call, as it was written.
  [[nodiscard]] std::string text() const;

 private:
  [[nodiscard]] Node& argument(int index) const;

  Node& node_;
  const SourceText& line_;
  Layout& layout_;
  Resolver* resolver_;
  Assembler* code_;
  std::size_t skipped_ = 0;
};

/// Prepares one call, and says where its result will be.
using Binder = std::function<Value(Call&)>;

struct Function {
  Signature signature;
  Binder bind;
  std::string owner{};  ///< Whose channels the signature's `reads` and `writes` are.
};

/// One assignment, as it is being compiled.
struct Assignment {
  const Statement& statement;
  bool uses_dt = false;  ///< Its value does, itself or through locals.
  Assembler& code;
};

/// Emits what must come before an assignment, and returns what must follow it.
using AssignmentWatcher = std::function<HostAction(const Assignment&)>;

/// The error for a value's name that the scope lacks.
struct UnknownName : Error {
  UnknownName(const Error& error, std::string unknown) : Error(error), name(std::move(unknown)) {}

  std::string name;
};

/// The names that a script may use. The maths functions are always there; a name defined here
/// hides one of them, or one of the parent's.
class Scope {
 public:
  /// A root scope, in which every channel of `layout` can be read by its full name.
  explicit Scope(Layout& layout) : layout_(&layout) {}
  /// With an `owner`, that thing's channels need no prefix, and its writable ones can be assigned.
  Scope(const Scope& parent, std::string owner);

  void define(std::string name, Symbol symbol);
  void define_function(Signature signature, Binder bind);
  /// Under another name than its signature's, or from another scope.
  void define_function(std::string name, Function function);
  /// Asked about any name that is not the user's, to make values on demand.
  void set_resolver(std::function<std::optional<Symbol>(const SourceText& name)> resolver);
  /// For assignments to any part of `value`, in this scope or under it.
  void watch(const Value& value, const AssignmentWatcher& watcher);

  /// Makes its vectors 32-bit and its angles radians, as in a game engine.
  void use_engine_numbers() { engine_numbers_ = true; }

  [[nodiscard]] bool engine_numbers() const { return engine_numbers_; }
  [[nodiscard]] const AssignmentWatcher* find_watcher(Slot slot) const;
  [[nodiscard]] std::optional<Symbol> find(const SourceText& name) const;
  [[nodiscard]] const Function* find_function(std::string_view name) const;
  /// For suggestions.
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::vector<std::string> function_names() const;
  [[nodiscard]] Layout& layout() const { return *layout_; }
  [[nodiscard]] const std::string& owner() const { return owner_; }
  /// Every script that has been compiled in the root scope or under it.
  [[nodiscard]] std::vector<std::shared_ptr<const Script>>& compiled() const {
    return parent_ != nullptr ? parent_->compiled() : compiled_;
  }

 private:
  Layout* layout_;
  const Scope* parent_ = nullptr;
  std::string owner_;
  bool engine_numbers_ = false;
  std::map<std::string, Symbol, std::less<>> symbols_;
  std::map<std::string, Function, std::less<>> functions_;
  std::function<std::optional<Symbol>(const SourceText&)> resolver_;
  std::map<Slot, AssignmentWatcher> watchers_;
  mutable std::vector<std::shared_ptr<const Script>> compiled_;
};

Program compile_script(const std::vector<SourceText>& lines, const Scope& scope);
/// Fails unless the expression's value is a number.
Expression compile_expression(const SourceText& text, const Scope& scope);

}  // namespace feelbench::script
