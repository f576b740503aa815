#include <algorithm>
#include <deque>
#include <utility>

#include "feelbench/cameras/camera.hpp"
#include "feelbench/cameras/cameras.hpp"
#include "feelbench/kernel/input.hpp"

namespace feelbench {
namespace {

class Cameras final : public System {
 public:
  void declare(Fields& scenario) override {
    scenario.key("cameras", "Views that follow actors or replicas, by name.")
        .map([&](const SourceText& name, Setting& camera) {
          constexpr int kMostCameras = 1000;
          if (std::ssize(declared_) == kMostCameras)
            fail(name.place, "cameras: there are more than the limit of {}", kMostCameras);
          CameraSettings& settings = declared_.emplace_back(name, CameraSettings{}).second;
          camera.object([&](Fields& fields) { settings.declare(fields); });
        });
  }

  void allocate(Builder& builder) override {
    for (auto& [name, settings] : declared_) {
      if (settings.bounds) settings.bounds->complete(*builder.model().world);
      in_order_.push_back(&cameras_.emplace_back(name, std::move(settings), builder));
    }
    declared_.clear();
    builder.globals().define_function({"sees(camera: camera, point: vector) -> number", "cameras"},
                                      [this](script::Call& call) { return sees(call); });
    for (const auto& owned : builder.model().actors) {
      const Actor* actor = owned.get();
      script::Scope& scope = builder.scope(*actor);
      scope.define_function({"aim() -> vector", "pos input.mouse cameras"},
                            [this, actor](script::Call& call) { return aim(*actor, call); });
      scope.define_function({"add_trauma(amount, camera?: camera)", "", "cameras"},
                            [this, actor](script::Call& call) { return add_trauma(*actor, call); });
    }
  }

  void link(Builder& builder) override {
    for (Camera& camera : cameras_) camera.link(builder);
  }

  [[nodiscard]] SystemTraits traits() const override {
    return {cameras_.empty() ? Stage::none : Stage::presentation};
  }

  void start(State& state) const override {
    for (const Camera& camera : cameras_) camera.start(state);
  }

  [[gnu::flatten]] void before_actors(State& state) const override {
    for (const Camera* camera : in_order_) camera->place_mouse(state);
  }

  [[gnu::flatten]] void step(State& state) const override {
    for (const Camera* camera : in_order_) camera->step(state);
  }

  void draw(const State& state, DrawList& list) const override {
    for (const Camera& camera : cameras_) camera.draw(state, list);
  }

  // Adds "cameras": a list of what `Camera::describe` gives.
  void describe(Json& scene) const override {
    Json& list = scene["cameras"] = Json::list();
    for (const Camera& camera : cameras_) list.push(camera.describe());
  }

  [[nodiscard]] const std::deque<Camera>& all() const { return cameras_; }

  Camera& camera_named(const SourceText& name) {
    std::vector<std::string> known;
    for (Camera& camera : cameras_) {
      if (camera.name() == name.text) return camera;
      known.push_back(camera.name());
    }
    fail(name.place, "there is no camera '{}'{}", name.text, suggest(name.text, known));
  }

 private:
  /// The mouse's place in the world, for scripts that do not know their camera's name.
  script::Value aim(const Actor& actor, script::Call& call) const {
    const int dims = call.layout().dims();
    for (const Camera& camera : cameras_) {
      if (camera.player() == &actor) return script::Value::vector(camera.mouse(), dims);
    }
    const Slot mouse = actor.input->use({"mouse", call.place()}, 2).value;
    script::Value result = call.result();
    call.emit([pos = actor.body.pos, out = result.slots, mouse, dims](State& state) {
      Vec3 point = state.get(pos);
      point.x += state[mouse];
      point[dims - 1] += state[mouse + 1];
      for (int axis = 0; axis < dims; ++axis) state[out[axis]] = point[axis];
    });
    return result;
  }

  script::Value add_trauma(const Actor& actor, script::Call& call) {
    const Slot amount = call.number(0);
    std::vector<Camera*> shaken;
    if (call.count() == 2) {
      shaken.push_back(&camera_named(call.label(1)));
    } else {
      for (Camera& camera : cameras_) {
        if (camera.player() == &actor || camera.follows(actor)) shaken.push_back(&camera);
      }
    }
    if (shaken.empty()) return script::Value::none();

    const Layout::Owner owner(call.layout(), actor.name);
    const Slot total = call.layout().slot();
    for (Camera* camera : shaken) camera->take_trauma_from(total);
    call.emit([total, amount](State& state) { state[total] += clamp(state[amount], -1, 1); });
    return script::Value::none();
  }

  script::Value sees(script::Call& call) {
    const Camera* camera = &camera_named(call.label(0));
    return call.emit_number([camera, point = call.value(1)](State& state) {
      return camera->view(state).contains(point.read(state));
    });
  }

  std::vector<std::pair<SourceText, CameraSettings>> declared_;
  std::deque<Camera> cameras_;
  std::vector<const Camera*> in_order_;  ///< The same, quicker to go through.
};

}  // namespace

void add_cameras(Model& model) { model.add_system<Cameras>(); }

void replay_camera(Model& model, const std::string& name, std::vector<RecordedView> views) {
  model.systems_by_type.find<Cameras>()->camera_named({name, {}}).replay(std::move(views));
}

const std::deque<Camera>& cameras_of(const Model& model) { return model.system<Cameras>().all(); }

}  // namespace feelbench
