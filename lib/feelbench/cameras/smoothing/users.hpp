#pragma once

#include "feelbench/cameras/smoothing/smoothing.hpp"
#include "feelbench/kernel/builder.hpp"
#include "feelbench/kernel/user_model.hpp"

namespace feelbench {

/// A model that the user wrote.
class UsersSmoothing : public CameraSmoothing {
 public:
  void allocate(Layout& layout, const std::string& camera) final {
    const auto offer = [&](const char* name, bool writable) {
      const VecSlot slot = layout.vec();
      model_.offer(name, script::Value::vector(slot, layout.dims()), writable);
      return slot;
    };
    pos_ = offer("pos", true);
    vel_ = offer("vel", true);
    goal_ = offer("goal", false);
    model_.allocate(layout, camera);
  }
  void link(Builder& builder) final { model_.link(builder, builder.globals()); }

  void settle(Vec3 at, Vec3 goal, State& state) const final {
    state.set(pos_, at);
    state.set(goal_, goal);
    state.set(vel_, {});
    model_.start(state);
  }

  [[nodiscard]] Vec3 advance(Vec3 from, Vec3 goal, Vec3& velocity, double /*dt*/,
                             State& state) const final {
    state.set(pos_, from);
    state.set(goal_, goal);
    state.set(vel_, velocity);
    model_.update(state);
    velocity = state.get(vel_);
    return state.get(pos_);
  }

 protected:
  UserModel model_;

 private:
  VecSlot pos_;
  VecSlot vel_;
  VecSlot goal_;
};

class ScriptSmoothing final : public UsersSmoothing {
 public:
  static constexpr std::string_view kName = "script";
  static constexpr std::string_view kMeaning = "Your own lines, which move `pos` towards `goal`.";

  void declare(Fields& smoothing) override {
    model_.declare_script(smoothing);
    declare_axes(smoothing);
  }
};

class FunctionSmoothing final : public UsersSmoothing {
 public:
  static constexpr std::string_view kName = "function";
  static constexpr std::string_view kMeaning = "Your own function, in Python only.";

  void declare(Fields& smoothing) override {
    model_.declare_function(smoothing);
    declare_axes(smoothing);
  }
};

}  // namespace feelbench
