#include <algorithm>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/dialect.hpp"
#include "feelbench/audit/trials.hpp"

namespace feelbench::auditing {
namespace {

/// Godot's own `ui_` actions are on the stick already.
bool has_gamepad(const Game& game, const std::string& action) {
  if (game.info().engine == "unity") {
    const std::vector<GameInput>& inputs = game.info().inputs;
    const auto input = std::ranges::find(inputs, action, &GameInput::name);
    return input != inputs.end() && input->is_analogue;
  }
  const auto settings = game.files().find("project.godot");
  return action.starts_with("ui_") ||
         (settings != game.files().end() &&
          settings->second.find("InputEventJoypadMotion") != std::string::npos);
}

void try_half_tilt(Trials& trials) {
  const std::optional<Control>& full = trials.controls().run;
  const Actor& actor = trials.actor();
  if (!full || full->input.empty()) return;
  const Game* game = actor.playback ? trials.audit().game() : nullptr;
  // In a scenario, an input with two ends is an axis, and one with a single end a key.
  const std::optional<Control>& reverse = trials.controls().reverse;
  if (game != nullptr ? !has_gamepad(*game, full->input)
                      : !reverse || reverse->input != full->input)
    return;

  // Godot's actions long had a dead zone of a half.
  const double tilt = game != nullptr ? 0.6 : 0.5;
  const Json& push = full->value;
  const Control half{full->input, push.is_list()
                                      ? Json::list({push.items()[0].number() * tilt,
                                                    push.items()[1].number() * tilt})
                                      : Json(push.is_number() ? push.number() * tilt : tilt)};
  Trial trial = trials.running(2);
  const double top = length(trials.pace(trial, trial.frames));
  trial.hold(half, trials.after(0), trial.frames);
  const double speed = length(trials.pace(trial, trial.frames));
  if (top == 0 || speed < 0.97 * top) return;
  trials.stage("with the stick half over", trial)
      .advise(
          {Flaw::lost_analogue, actor.name, 0, speed / top * 100, "%",
           fmt::format("{} runs flat out, at {:.3g} {}/s, with the stick {:.0f}% of the way over",
                       actor.name, speed, trials.audit().model().unit(), tilt * 100),
           fmt::format("For a walk at part tilt, cap the stick's length with `{}`, and do not "
                       "normalise it or take its sign.",
                       dialect_of(trials.audit().model(), actor).limit_direction),
           line_for(trials.audit(), actor,
                    {.shows_in = motion_along("xz"),
                     .from = {"input"},
                     .words = {"normalize", "sign", "direction", "held"}})});
}

}  // namespace

Check lost_analogue_check() { return {.trial = try_half_tilt}; }

}  // namespace feelbench::auditing
