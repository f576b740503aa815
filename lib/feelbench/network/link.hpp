#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "feelbench/base/files.hpp"
#include "feelbench/base/random.hpp"
#include "feelbench/network/packet_log.hpp"
#include "feelbench/settings/settings.hpp"

namespace feelbench::net {

/// Decides what becomes of each packet that crosses a connection one way.
class Link {
 public:
  /// What the link remembers of one stream of packets.
  struct Memory {
    Random random;
    Ticks last_arrival = 0;
    std::int64_t bad = 0;  ///< 1 during a bad spell.
  };
  /// When a packet and its duplicate arrive; `kNever` for one that does not.
  using Arrivals = std::array<Ticks, 2>;

  /// A preset's name, or an object.
  void declare(Setting& link);
  void load_recording(FileStore& files);

  [[nodiscard]] Arrivals carry(Memory& memory, Ticks now) const;
  /// No packet that arrives takes longer.
  [[nodiscard]] Ticks longest_delay() const;
  /// `latency`, `jitter`, `loss` (the mean share), `outages` [{`at`, `seconds`}], and `recording`
  /// (a path) if it has one.
  [[nodiscard]] Json describe() const;

 private:
  enum class JitterShape : std::uint8_t { uniform, normal, whole_ms };

  /// Gilbert-Elliott loss.
  struct Spells {
    double turn_bad = 0;
    double turn_good = 1;
    double loss_when_bad = 1;
  };

  struct Outage {
    double at = 0;
    double seconds = 0;
  };

  void declare_preset(Setting& preset);
  void declare_delay(Fields& link);
  void declare_loss(Fields& link);
  void declare_recording(Setting& recording);

  [[nodiscard]] bool loses(Memory& memory, Random& draws, Ticks now) const;
  [[nodiscard]] Arrivals recorded_delays(Ticks now) const;
  [[nodiscard]] Ticks own_delay(Random& draws) const;
  [[nodiscard]] Ticks one_way(Ticks recorded) const;

  double latency_ = 0;
  double jitter_ = 0;
  JitterShape jitter_shape_ = JitterShape::uniform;
  double reorder_ = 0;
  double reorder_delay_ = 0.1;
  bool in_order_ = false;
  double duplicate_ = 0;
  double loss_ = 0;
  Spells spells_;
  std::vector<Outage> outages_;

  SourceText recording_file_;
  Recording::Options recording_options_;
  double recording_start_ = 0;
  double one_way_share_ = 0.5;
  std::shared_ptr<const Recording> recording_;
};

}  // namespace feelbench::net
