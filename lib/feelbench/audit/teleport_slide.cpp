#include "feelbench/audit/checks.hpp"
#include "feelbench/base/plural.hpp"

namespace feelbench::auditing {
namespace {

/// Sees a replica show places on the way of a teleport, where its actor never was.
class SlideWatcher final : public Watcher {
 public:
  SlideWatcher(const Model& model, const Json& replica)
      : name_(replica.at("name").text()),
        actor_(*model.find_actor(replica.at("actor").text())),
        shown_{model.layout.find(name_ + ".pos")->slot},
        stride_(model.longest_stride()) {}

  void observe(const State& state) override {
    const Vec3 pos = state.get(actor_.body.pos);
    const Vec3 from = std::exchange(pos_, pos);
    const double step = distance(pos, from);
    const double usual = std::exchange(last_step_, step);
    const Vec3 shown = state.get(shown_);
    const double shown_step = distance(shown, std::exchange(last_shown_, shown));
    if (state.moment.frame == 0 || found_) return;
    if (step > 4 * stride_ &&
        (state.flag(actor_.body.teleported) || step > 16 * (usual + stride_ / 8)))
      leap_ = Leap{from, pos - from, state.moment.now};
    if (!leap_) return;

    const double along = dot(shown - leap_->from, leap_->way) / length_squared(leap_->way);
    const bool is_cut = shown_step > 0.8 * length(leap_->way);
    if (!is_cut && along > 0.05 && along < 0.95) {
      ++leap_->frames;
      leap_->seconds += state.moment.frame_dt;
    }
    // One that is late and then cuts may pass such places rightly, where its actor walked.
    if (!is_cut && along < 0.95 && state.moment.now < leap_->time + 3 * kTicksPerSecond) return;
    if (!is_cut && leap_->frames > 0) found_ = leap_;
    leap_.reset();
  }

  void report(AuditContext& audit, const Variation& /*variation*/) override {
    if (!found_ && leap_ && leap_->frames > 1) found_ = leap_;
    if (!found_) return;
    audit.add({Flaw::teleport_slide, name_, found_->time, found_->seconds, "s",
               fmt::format("replica '{}' glides over the {:.3g} {} of {}'s teleport, and shows it "
                           "where it never was for {} ({:.3g} s)",
                           name_, length(found_->way), audit.model().unit(), actor_.name,
                           counted(found_->frames, "frame"), found_->seconds),
               "Set `cuts` to true, and make the teleport by assigning `pos`.",
               setting_at(audit, {"replicas", name_, "cuts"})});
  }

 private:
  struct Leap {
    Vec3 from;
    Vec3 way;
    Ticks time = 0;
    int frames = 0;  ///< In which the replica is on the way.
    double seconds = 0;
  };

  std::string name_;
  const Actor& actor_;
  VecSlot shown_;
  double stride_;
  Vec3 pos_;
  Vec3 last_shown_;
  double last_step_ = 0;
  std::optional<Leap> leap_;
  std::optional<Leap> found_;
};

void watch_teleport_slides(const Variation& variation, Watchers& watchers) {
  if (!variation.as_written()) return;
  for (const Json& replica : replicas_of(variation.model()))
    watchers.push_back(std::make_unique<SlideWatcher>(variation.model(), replica));
}

}  // namespace

Check teleport_slide_check() { return {.watch = watch_teleport_slides, .suits_trials = false}; }

}  // namespace feelbench::auditing
