#include "feelbench/learning/task.hpp"

#include <limits>

#include "feelbench/kernel/live_input.hpp"
#include "feelbench/kernel/timeline.hpp"

namespace feelbench::learning {
namespace {

constexpr double kLargestFloat = std::numeric_limits<float>::max();

void declare_sensor(Fields& fields, Sensor& sensor) {
  fields.key("value", "A channel or an expression.").expression(sensor.text);
  sensor.name = sensor.text.text;
  fields.key("name", "What it is called, if not by its text.").text(sensor.name);
  fields.key("low", "Lower values are clipped.").number(sensor.low);
  fields.key("high", "Higher values are clipped.").number(sensor.high);
  sensor.low = std::max(sensor.low, -kLargestFloat);
  sensor.high = std::min(sensor.high, kLargestFloat);
  fields.key("tiles", "The cells around the actor.").object([&](Fields& tiles) {
    sensor.tiles.emplace().declare(tiles);
  });
}

void declare_numbers(Setting setting, std::vector<double>& numbers) {
  setting.list([&](Setting& item) { item.number(numbers.emplace_back()); });
  setting.check(!setting.given() || !numbers.empty(), "the list of values is empty");
}

void declare_draw(Fields& fields, Draw& draw) {
  declare_numbers(fields.key("choices", "Equally likely values."), draw.choices);
  fields.key("low", "The least value.").number(draw.low);
  fields.key("high", "The greatest value.").number(draw.high);
  fields.self().check(draw.low <= draw.high, "a range runs from low to high");
}

}  // namespace

void TaskSettings::declare(Fields& fields) {
  fields.key("actor", "Whom the agent plays.").text(actor);
  fields.key("actions", "The inputs that it works.")
      .map(
          [&](const SourceText& name, Setting& entry) {
            entry.object([&](Fields& keys) {
              declare_numbers(keys.key("values", "What the input may hold."),
                              actions.emplace_back(ActionRequest{name}).values);
            });
          },
          true);
  fields.key("continuous", "Whether actions are numbers from -1 to 1.").flag(continuous);
  Setting observe = fields.required("observe", "What it sees.");
  observe.list([&](Setting& item) {
    item.object([&](Fields& keys) { declare_sensor(keys, sensors.emplace_back()); });
  });
  observe.check(!sensors.empty(), "name at least one thing to observe");
  fields.required("reward", "What each frame earns.").expression(reward);
  fields.required("terminated", "When an episode is over.").expression(terminated);
  fields.key("info", "Numbers to report.")
      .map(
          [&](const SourceText& name, Setting& value) {
            value.expression(info.emplace_back(name.text, SourceText{}).second);
          },
          true);
  fields.key("randomize", "Values that each episode draws.")
      .map(
          [&](const SourceText& name, Setting& entry) {
            entry.object(
                [&](Fields& keys) { declare_draw(keys, draws.emplace_back(Draw{name.text})); });
          },
          true);
  fields.key("frame_skip", "Frames in a step.").integer(frame_skip, between(1, 10'000));
  fields.key("reaction_time", "How late a change of input comes.")
      .number(reaction_time, between(0, 60, "s"));
  fields.key("timing_error", "The standard deviation of that.")
      .number(timing_error, between(0, 10, "s"));
}

void Task::link(Builder& builder) {
  const Actor& actor = builder.actor(settings_.actor);
  for (const std::string& name : settings_.inputs) actor.input->use({name, actor.place});
  for (const Action& action : actions_) {
    inputs_.push_back(&find_input(builder.model(), actor.name, action.input));
    actor.input->timeline().forget(*inputs_.back(), builder.layout());
  }
  builder.scope(actor).define_function(
      {"body_middle() -> vector", "pos"}, [&actor](script::Call& call) {
        script::Value middle = call.result();
        call.emit([collider = actor.components.find<Collider>(), pos = actor.body.pos,
                   out = VecSlot{middle.slots[0]}](State& state) {
          state.set(out, collider->bounds(state, state.get(pos)).centre());
        });
        return middle;
      });
  const auto add_rule = [&](const SourceText& text) {
    rules_.emplace_back(builder, &actor, text, script::Type::number, true);
  };
  add_rule(settings_.reward);
  add_rule(settings_.terminated);
  for (const auto& entry : settings_.info) add_rule(entry.second);
  for (Sensor& sensor : settings_.sensors) {
    if (sensor.tiles) {
      sensor.tiles->link(builder, actor);
      size_ += sensor.tiles->size();
    } else {
      sensing_.emplace_back(builder, &actor, sensor.text, script::Type::value, true);
      size_ += static_cast<std::size_t>(sensing_.back().value.size);
    }
  }
}

void Task::observe(State& state, float* out) const {
  const Probe* probe = sensing_.data();
  for (const Sensor& sensor : settings_.sensors) {
    if (sensor.tiles) {
      sensor.tiles->read(state, {out, sensor.tiles->size()});
      out += sensor.tiles->size();
      continue;
    }
    probe->program.run(state);
    for (int axis = 0; axis < probe->value.size; ++axis)
      *out++ = static_cast<float>(clamp(state[probe->value.slots[axis]], sensor.low, sensor.high));
    ++probe;
  }
}

void Task::report(State& state, double* out) const {
  for (const Probe& rule : std::span(rules_).subspan(2)) *out++ = rule.read(state).x;
}

Json Task::describe_observation() const {
  Json parts = Json::list();
  const auto add = [&](const std::string& name, double low, double high) {
    parts.push(Json::object({{"name", name}, {"low", low}, {"high", high}}));
  };
  const Probe* probe = sensing_.data();
  for (const Sensor& sensor : settings_.sensors) {
    if (sensor.tiles) {
      for (const std::string& name : sensor.tiles->names()) add(name, 0, 1);
      continue;
    }
    const int size = probe++->value.size;
    for (int axis = 0; axis < size; ++axis) {
      add(size == 1 ? sensor.name : fmt::format("{}.{}", sensor.name, "xyz"[axis]), sensor.low,
          sensor.high);
    }
  }
  return parts;
}

}  // namespace feelbench::learning
