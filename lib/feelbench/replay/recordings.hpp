#pragma once

#include <memory>
#include <string>
#include <vector>

#include "feelbench/kernel/system.hpp"
#include "feelbench/replay/recording_source.hpp"

namespace feelbench {

/// Actors that replay a real game, and actors that its recorded input drives.
class Recordings : public System {
 public:
  Recordings();
  ~Recordings() override;

  void declare_actor(const std::string& name, Fields& actor) override;
  /// Reads the files. The first that has frame times gives them to the clock.
  void offer_rate(Clock& clock, FileStore& files) override;
  /// That of the longest.
  [[nodiscard]] std::optional<Ticks> end_time(const Clock& clock) const override;
  void allocate(Builder& builder) override;

 private:
  struct Entry;
  std::vector<std::unique_ptr<Entry>> entries_;
  bool rate_assumed_ = false;
};

}  // namespace feelbench
