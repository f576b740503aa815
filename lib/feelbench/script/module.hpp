#pragma once

#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "feelbench/script/scope.hpp"
#include "feelbench/script/script_function.hpp"

namespace feelbench::script {

class LineParser;

/// An actor's `script`: constants, enums, variables, arrays and functions, which all its lines
/// may use. It must outlive the programs that call it.
class Module {
 public:
  /// Defines its names in `scope`, which has an owner.
  Module(const std::vector<SourceText>& texts, Scope& scope);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module() = default;

  /// Compiles every function, unless a call has done so. It needs the scope that it was made with.
  void compile();
  /// The variables that count down by themselves.
  [[nodiscard]] const std::vector<Slot>& timers() const { return timers_; }
  [[nodiscard]] bool waits() const;

 private:
  void declare(LineParser& line);
  void declare_enum(LineParser& line);
  void declare_variable(LineParser& line);
  void declare_shared_local(LineParser& line);
  void declare_array(LineParser& line, const Node& name);
  void declare_function(LineParser& line, std::span<const SourceText> body);
  void define_resumption();
  Node new_name(LineParser& line);
  Value constant(LineParser& line, Type type);
  /// Signatures refer to their text.
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }

  Scope* outer_;
  Scope own_;  ///< For its own lines.
  std::map<std::string, Place> declared_;
  std::deque<std::string> texts_;
  std::deque<ScriptFunction> functions_;
  std::vector<Slot> timers_;
  Slot reentries_;
  bool compiled_ = false;
};

}  // namespace feelbench::script
