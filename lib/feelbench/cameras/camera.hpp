#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/cameras/camera_meter.hpp"
#include "feelbench/cameras/recorded_view.hpp"
#include "feelbench/cameras/rig.hpp"
#include "feelbench/kernel/builder.hpp"

namespace feelbench {

/// Ties one rig to a scenario's channels.
class Camera {
 public:
  /// Makes the camera's state and channels.
  Camera(const SourceText& name, CameraSettings settings, Builder& builder);
  /// Finds its targets and inputs, and adds its meter. It must not move afterwards.
  void link(Builder& builder);
  /// Has the camera take trauma from a running total. An actor owns that total, so that running the
  /// actor again from a copy adds nothing twice.
  void take_trauma_from(Slot total) { trauma_totals_.push_back(total); }
  /// Has it show these views, one a row, in place of its rig's. Call it before `link`.
  void replay(std::vector<RecordedView> views) {
    recorded_ = std::move(views);
    rig_.note_replaced();
  }

  [[nodiscard]] const std::string& name() const { return name_.text; }
  /// The actor whose input it reads; null if there is none.
  [[nodiscard]] const Actor* player() const { return player_; }
  [[nodiscard]] const CameraSettings& settings() const { return rig_.settings(); }
  [[nodiscard]] std::span<const Sighting> targets(const State& state) const {
    return state.all(slots_.targets);
  }
  [[nodiscard]] bool is_recorded() const { return !recorded_.empty(); }
  [[nodiscard]] bool follows(const Actor& actor) const;
  [[nodiscard]] VecSlot mouse() const { return mouse_; }
  [[nodiscard]] const CameraView& view(const State& state) const { return state[slots_.rig].view; }

  void start(State& state) const;
  /// Finds the mouse's place in the world, through the view of the frame before.
  void place_mouse(State& state) const;
  void step(State& state) const;
  void draw(const State& state, DrawList& list) const;
  [[nodiscard]] Json describe() const;

 private:
  struct Target {
    VecSlot pos;
    Slot facing = 0;
    Slot grounded = 0;
    Slot teleported = 0;
  };

  void make_channels(Layout& layout);
  [[nodiscard]] Target find_target(const SourceText& target, Layout& layout) const;
  void link_player(Builder& builder);
  void follow(State& state, std::span<Sighting> seen) const;
  void follow_several(State& state) const;
  void look_at_targets(State& state, std::span<Sighting> seen) const;
  [[nodiscard]] double new_trauma(State& state) const;
  void show_recorded(State& state) const;
  [[noreturn]] void fail_for_flying_off(const State& state) const;
  void publish_place(State& state, const CameraView& shown, Vec3 target) const;
  /// The channels that a plain view never changes.
  void publish_lens(State& state) const;

  SourceText name_;
  Rig rig_;
  int dims_;
  Actor* player_ = nullptr;
  std::vector<Target> targets_;
  std::optional<Slot> pointer_input_;
  std::optional<Slot> stick_input_;
  std::vector<Slot> trauma_totals_;
  std::vector<RecordedView> recorded_;

  CameraSlots slots_;
  Slot trauma_taken_ = 0;
  VecSlot pos_;
  VecSlot forward_;
  VecSlot right_;
  VecSlot mouse_;
  VecSlot screen_;
  VecSlot size_;
  Slot yaw_ = 0;
  Slot pitch_ = 0;
  Slot trauma_ = 0;
  Slot roll_ = 0;
};

/// In name order.
const std::deque<Camera>& cameras_of(const Model& model);

}  // namespace feelbench
