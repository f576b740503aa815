#include "feelbench/cameras/smoothing/smoothing.hpp"

#include "feelbench/cameras/smoothing/cinemachine.hpp"
#include "feelbench/cameras/smoothing/godot.hpp"
#include "feelbench/cameras/smoothing/lerp.hpp"
#include "feelbench/cameras/smoothing/smooth_damp.hpp"
#include "feelbench/cameras/smoothing/spring.hpp"
#include "feelbench/cameras/smoothing/users.hpp"

namespace feelbench {
namespace {

class NoSmoothing final : public CameraSmoothing {
 public:
  static constexpr std::string_view kName = "none";
  static constexpr std::string_view kMeaning = "The camera is always at its goal.";

  void declare(Fields& /*smoothing*/) override {}
  [[nodiscard]] SmoothingTraits traits() const override { return {.eases = false}; }
  [[nodiscard]] Vec3 advance(Vec3 /*from*/, Vec3 goal, Vec3& /*velocity*/, double /*dt*/,
                             State& /*state*/) const override {
    return goal;
  }
};

}  // namespace

void CameraSmoothing::declare_tuning(Fields& smoothing, std::string_view key, double usual,
                                     std::string_view unit, std::string_view meaning) {
  tuning_key = key;
  tuning = {usual, usual, usual};
  smoothing.key(key, meaning).per_axis(tuning, at_least(0, unit));
  declare_axes(smoothing);
}

void CameraSmoothing::declare_axes(Fields& smoothing) {
  smoothing
      .key("along_view",
           "In 3D, its axes pitch with the view, as those of Cinemachine's composer do.")
      .flag(along_view);
}

ModelChoice<CameraSmoothing> declare_smoothing(Setting setting) {
  ModelChoice<CameraSmoothing> choice{std::make_unique<NoSmoothing>()};
  setting.object([&](Fields& fields) {
    choice.declare<NoSmoothing, LerpSmoothing, SmoothDampSmoothing, CinemachineSmoothing,
                   SpringSmoothing, GodotSmoothing, ScriptSmoothing, FunctionSmoothing>(fields);
  });
  return choice;
}

}  // namespace feelbench
