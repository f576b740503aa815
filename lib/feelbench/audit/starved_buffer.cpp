#include <algorithm>
#include <deque>

#include "feelbench/audit/checks.hpp"
#include "feelbench/base/plural.hpp"

namespace feelbench::auditing {
namespace {

/// Up to a tenth of a millisecond, so that the printed figure is itself safe.
double rounded_up(double seconds) { return std::ceil(seconds * 1e4 - 1e-6) / 1e4; }

class StarvedWatcher final : public Watcher {
 public:
  StarvedWatcher(const Layout& layout, const Json& replica)
      : name_(replica.at("name").text()),
        model_(replica.at("model").text()),
        delay_(replica.find("delay") != nullptr ? replica.at("delay").number() : 0),
        threshold_(replica.at("threshold").number()),
        source_{layout.find(replica.at("of").text() + ".pos")->slot},
        as_of_(layout.find(name_ + ".as_of")->slot),
        starved_(layout.find(name_ + ".starved")->slot),
        age_(layout.find(name_ + ".age")->slot),
        received_(layout.find(name_ + ".received")->slot) {}

  void observe(const State& state) override {
    const double dt = to_seconds(state.moment.now - state.moment.before);
    const double wait = state[age_] - quiet_time(state);
    oldest_ = std::max(oldest_, wait);
    if (!state.flag(starved_)) lag_ = to_seconds(state.moment.now) - state[as_of_];
    longest_frame_ = std::max(longest_frame_, dt);
    // The engines' clocks start from the packets, so they have no delay until some have come.
    const bool started = model_ == "buffered" || state[received_] > 2;
    if (!state.flag(starved_) || !started || (wait < state[age_] && wait <= lag_)) {
      spell_ = 0;
      return;
    }
    if (frames_++ == 0) first_ = state.moment.now;
    spell_ += dt;
    longest_spell_ = std::max(longest_spell_, spell_);
  }

  void report(AuditContext& audit, const Variation& variation) override {
    if (frames_ == 0) return;
    audit.add({Flaw::starved_buffer, name_, first_, static_cast<double>(frames_), "frames",
               fmt::format("replica '{}' runs out of updates on {} of {}, for up to {:.3g} s at "
                           "a time",
                           name_, frames_, counted(variation.model().clock.frames(), "frame"),
                           longest_spell_),
               fix(), setting_at(audit, {"replicas", name_, "smoothing", "delay"})});
  }

 private:
  /// For how long after the newest update its subject stayed within the sender's threshold. There
  /// was nothing to send then, so nothing is missed.
  double quiet_time(const State& state) {
    if (threshold_ == 0) return 0;
    past_.emplace_back(state.moment.now, state.get(source_));
    const Ticks stamp = state.moment.now - to_ticks(state[age_]);
    while (past_.size() > 1 && past_[1].first <= stamp) {
      past_.pop_front();
      quiet_rows_ = 0;
    }
    while (quiet_rows_ + 1 < past_.size() &&
           distance(past_[quiet_rows_ + 1].second, past_.front().second) <= threshold_)
      ++quiet_rows_;
    return to_seconds(past_[quiet_rows_].first - past_.front().first);
  }

  [[nodiscard]] std::string fix() const {
    if (model_ == "buffered") {
      return fmt::format(
          "Raise `delay` from {} s: the least that is safe on these packets is {} s, and {} s "
          "allows for frames that fall elsewhere.",
          delay_, rounded_up(oldest_), rounded_up(oldest_ + longest_frame_));
    }
    if (model_ == "script" || model_ == "function") {
      return fmt::format(
          "Have it look further back: {} s is the least that is safe on these packets.",
          rounded_up(oldest_));
    }
    if (model_ == "source") {
      return fmt::format("Raise `interp` to {} s, which covers the longest wait.",
                         rounded_up(delay_ + longest_spell_));
    }
    return fmt::format("Lengthen the buffer by at least {} s, with {}.", rounded_up(longest_spell_),
                       model_ == "mirror" ? "`dynamic_adjustment_tolerance`, or `buffer_time_"
                                            "multiplier` if dynamic adjustment is off"
                                          : "`server_buffer` or `ticks_ago`");
  }

  std::string name_;
  std::string model_;
  double delay_;
  double threshold_;
  VecSlot source_;
  Slot as_of_;
  Slot starved_;
  Slot age_;
  Slot received_;

  std::deque<std::pair<Ticks, Vec3>> past_;  ///< Its subject's places since the newest update.
  std::size_t quiet_rows_ = 0;
  double lag_ = 0;  ///< How far behind it showed its subject when it was last fed.
  std::int64_t frames_ = 0;
  Ticks first_ = 0;
  double oldest_ = 0;
  double longest_frame_ = 0;
  double spell_ = 0;
  double longest_spell_ = 0;
};

void watch_starved_buffers(const Variation& variation, Watchers& watchers) {
  // Sender and receiver share the clock, so on another one the packets would be other packets.
  if (!variation.as_written()) return;
  const Layout& layout = variation.model().layout;
  for (const Json& replica : replicas_of(variation.model())) {
    const bool buffers = layout.find(replica.at("name").text() + ".starved") != nullptr &&
                         replica.at("model").text() != "rollback";
    if (buffers) watchers.push_back(std::make_unique<StarvedWatcher>(layout, replica));
  }
}

}  // namespace

Check starved_buffer_check() { return {.watch = watch_starved_buffers}; }

}  // namespace feelbench::auditing
