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
  /// Reads the files and finishes the clock, which takes from them whatever it was not given: the
  /// frame times of the first, and the length of the longest.
  void finish_clock(Clock& clock, std::uint64_t seed, FileStore& files);
  void allocate(Builder& builder) override;

  /// Whether a recorded actor's y runs along the ground.
  [[nodiscard]] bool top_down(std::string_view actor) const;

 private:
  struct Entry;
  std::vector<std::unique_ptr<Entry>> entries_;
  bool rate_assumed_ = false;
};

}  // namespace feelbench
