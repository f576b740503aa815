#pragma once

#include <memory>
#include <string>
#include <vector>

#include "feelbench/base/files.hpp"
#include "feelbench/measures/run.hpp"
#include "feelbench/settings/settings.hpp"

namespace feelbench {

class Profiler;

/// A new value for a parameter, or for the setting at a dotted path.
struct Override {
  std::string name;
  Json value;

  /// From "NAME=VALUE". A value that is not JSON is taken as text.
  static Override parse(std::string_view assignment);
};

/// A parsed scenario: `extends` merged in, machines inlined. Copies are cheap, and safe to use from
/// several threads.
class Spec {
 public:
  /// `path` may also be a game's folder.
  static Spec load(const std::string& path, std::shared_ptr<FileStore> files = nullptr);
  /// Paths in the document are relative to the files that its places name.
  static Spec from_json(Json document, std::string name,
                        std::shared_ptr<FileStore> files = nullptr);

  /// Compiles the scenario, sharing whatever the overrides leave untouched.
  [[nodiscard]] Setup bind(const std::vector<Override>& overrides = {}) const;
  /// Compiles it afresh, and shows `observe` each setting as it is read, perhaps more than once.
  [[nodiscard]] std::shared_ptr<const Model> compile(const NumberObserver& observe) const;
  /// The scenario with the overrides written in.
  [[nodiscard]] Spec with(const std::vector<Override>& overrides) const;
  /// The scenario with one more system in each model that `bind` makes, after all the others.
  [[nodiscard]] Spec with_system(std::function<void(Model&)> add) const;

  /// Whether it has actors and a length, unlike a file that is only there to be extended.
  [[nodiscard]] bool is_whole() const;
  /// Fails on a key that the top level or the clock cannot have, which also suits a partial file.
  void check_keys() const;

  [[nodiscard]] const Json& document() const;
  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] const std::shared_ptr<FileStore>& files() const;
  /// What works out the figures of this scenario's profiles.
  [[nodiscard]] Profiler& profiler() const;

 private:
  struct Shared;
  explicit Spec(std::shared_ptr<Shared> shared) : shared_(std::move(shared)) {}
  std::shared_ptr<Shared> shared_;
};

}  // namespace feelbench
