#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/script/program.hpp"
#include "feelbench/state/layout.hpp"

namespace feelbench::script {

/// Where a compiled expression leaves its result.
struct Value {
  struct Member;

  static Value none();
  static Value number(Slot slot);
  static Value vector(VecSlot slot, int size);

  /// A vector's value; parts beyond its size are 0.
  [[nodiscard]] Vec3 read(const State& state) const {
    return {state[slots[0]], size > 1 ? state[slots[1]] : 0, size > 2 ? state[slots[2]] : 0};
  }

  int size = 0;  ///< 1 for a number, 2 or 3 for a vector, 0 for a record or for no value.
  std::array<Slot, 3> slots{};
  std::vector<Member> members;  ///< A record's parts, such as a raycast's `hit`.
};

struct Value::Member {
  std::string name;
  Value value;
};

inline Value Value::none() { return {}; }
inline Value Value::number(Slot slot) { return {1, {slot, slot, slot}, {}}; }
inline Value Value::vector(VecSlot slot, int size) {
  return {size, {slot.x, slot.x + 1, slot.x + 2}, {}};
}

/// What a name stands for.
struct Symbol {
  Value value;
  bool writable = false;
  std::optional<Slot> written{};  ///< Set to 1 by every assignment.
  bool user = false;              ///< Named by the user, so no local may take its name.
};

class Compiler;
class Scope;
struct Syntax;

/// One call in a script, as its function sees it while the script is compiled. Arguments are
/// compiled when asked for, so ask for each once.
class Call {
 public:
  Call(Compiler& compiler, const Syntax& syntax) : compiler_(compiler), syntax_(syntax) {}

  [[nodiscard]] const std::string& function() const;
  [[nodiscard]] int count() const;
  /// Fails unless there are `least` to `most` arguments. `usage` reads like "raycast(from,
  /// offset)".
  void expect(int least, int most, std::string_view usage) const;

  Value value(int index);
  Slot number(int index);
  /// A vector of `size` parts; of the scenario's `dims` if 0.
  Value vector(int index, int size = 0);
  /// Whether the argument is a bare, dotted or quoted name.
  [[nodiscard]] bool is_name(int index) const;
  /// An argument that names a state, clip, event, tag or the like, and is not evaluated.
  [[nodiscard]] SourceText name(int index) const;
  /// An argument compiled on its own, to be evaluated at another time.
  Expression deferred(int index);

  /// Fresh slots for a result, in a row: a host action may write them as a `VecSlot`.
  Value result(int size);
  /// Runs `action` at this point of the script.
  void emit(HostAction action);
  /// Compiles `lines` in place, with locals of their own, as a routine is.
  void expand(const std::vector<SourceText>& lines);

  [[nodiscard]] Layout& layout() const;
  [[nodiscard]] Place place() const;
  [[nodiscard]] Compiler& compiler() const { return compiler_; }
  [[nodiscard]] const Syntax& syntax() const { return syntax_; }
  [[nodiscard]] const Syntax& argument(int index) const;

 private:
  Compiler& compiler_;
  const Syntax& syntax_;
};

/// Compiles one call, and says where its result will be.
using Function = std::function<Value(Call&)>;

/// The names that a script may use. The maths functions are always there; a name defined here
/// hides one of them, or one of the parent's.
class Scope {
 public:
  /// A root scope, in which every channel of `layout` can be read by its full name.
  explicit Scope(Layout& layout) : layout_(&layout) {}
  /// With an `owner`, that thing's channels need no prefix, and its writable ones can be assigned.
  Scope(const Scope& parent, std::string owner);

  void define(std::string name, Symbol symbol);
  void define_function(std::string name, Function function);
  /// Asked about any name that is not the user's, to make values on demand.
  void set_resolver(std::function<std::optional<Symbol>(const SourceText& name)> resolver);

  [[nodiscard]] std::optional<Symbol> find(const SourceText& name) const;
  [[nodiscard]] const Function* find_function(std::string_view name) const;
  /// For suggestions.
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::vector<std::string> function_names() const;
  [[nodiscard]] Layout& layout() const { return *layout_; }

 private:
  Layout* layout_;
  const Scope* parent_ = nullptr;
  std::string owner_;
  std::map<std::string, Symbol, std::less<>> symbols_;
  std::map<std::string, Function, std::less<>> functions_;
  std::function<std::optional<Symbol>(const SourceText&)> resolver_;
};

Program compile_script(const std::vector<SourceText>& lines, const Scope& scope);
/// Fails unless the expression's value is a number.
Expression compile_expression(const SourceText& text, const Scope& scope);

}  // namespace feelbench::script
