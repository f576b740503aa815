#pragma once

#include <deque>
#include <string>

#include "feelbench/base/files.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/script/scope.hpp"

namespace feelbench {

/// Turns a declared model into a runnable one, and is what systems build themselves with. State
/// that an actor needs in order to be run again from a copy must be made under
/// `Layout::Owner(layout, actor.name)`.
class Builder {
 public:
  Builder(Model& model, FileStore& files);

  /// Allocates, links and finishes the clock, the actors and the systems.
  void build();

  [[nodiscard]] Model& model() const { return model_; }
  [[nodiscard]] Layout& layout() const { return model_.layout; }
  [[nodiscard]] FileStore& files() const { return files_; }
  /// Parameters, and every channel by its full name.
  [[nodiscard]] script::Scope& globals() { return globals_; }
  /// The names in an actor's own lines.
  [[nodiscard]] script::Scope& scope(const Actor& actor);

  /// Fails, with the nearest name, if there is none.
  [[nodiscard]] Actor& actor(const SourceText& name) const;
  /// Reserves a prefix for channels. Fails if it is no identifier, or another thing has it.
  /// `kind` reads like "a camera".
  void claim_name(const SourceText& name, std::string_view kind);
  /// A random stream of its own for a named thing.
  [[nodiscard]] Block<Random> random_stream(std::string_view name) const;
  void add_meter(MeterSpec meter) const;
  void warn(const Place& place, std::string_view message) const;

 private:
  void finish_clock();
  void define_parameters();
  void define_global_names();

  Model& model_;
  FileStore& files_;
  script::Scope globals_;
  std::deque<script::Scope> scopes_;
  std::map<std::string, std::string> claimed_;
};

}  // namespace feelbench
