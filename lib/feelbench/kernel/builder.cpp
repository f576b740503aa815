#include "feelbench/kernel/builder.hpp"

#include <algorithm>
#include "feelbench/base/text.hpp"
#include "feelbench/kernel/actor_functions.hpp"
#include "feelbench/kernel/actor_scripts.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/script_random.hpp"
#include "feelbench/kernel/timeline.hpp"

namespace feelbench {
namespace {

FramePlan plan_frame(const Actor& actor) {
  const Timeline& timeline = actor.input->timeline();
  FramePlan plan{.samples_input = actor.input->needs_sampling(),
                 .has_timers = !actor.scripts->timers.all().empty(),
                 .has_rules_or_commands = !actor.scripts->rules.empty() || timeline.has_commands(),
                 .settles = actor.machine.acts_unprompted(),
                 .has_before_move = !actor.before_move.empty(),
                 .last_row_pos = actor.scripts->last_row_pos};
  plan.only_buttons_send = !plan.has_timers && !plan.has_rules_or_commands && !plan.settles;
  for (std::size_t phase = 0; phase < plan.has_phase.size(); ++phase) {
    plan.has_phase[phase] = actor.machine.has(static_cast<Phase>(phase));
    plan.sole_program[phase] = actor.machine.sole_program(static_cast<Phase>(phase));
  }
  return plan;
}

}  // namespace

Builder::Builder(Model& model, FileStore& files)
    : model_(model), files_(files), globals_(model.layout) {}

script::Scope& Builder::scope(const Actor& actor) {
  return scopes_[static_cast<std::size_t>(actor.index)];
}

Actor& Builder::actor(const SourceText& name) const {
  if (const Actor* found = model_.find_actor(name.text))
    return *model_.actors[static_cast<std::size_t>(found->index)];
  std::vector<std::string> known;
  known.reserve(model_.actors.size());
  for (const auto& other : model_.actors) known.push_back(other->name);
  fail(name.place, "there is no actor '{}'{}", name.text, suggest(name.text, known));
}

void Builder::claim_name(const SourceText& name, std::string_view kind) {
  if (!is_identifier(name.text)) {
    fail(name.place,
         "'{}' cannot name {}: use letters, digits and underscores, and start with a letter",
         name.text, kind);
  }
  const auto [entry, added] = claimed_.try_emplace(name.text, kind);
  if (!added) fail(name.place, "'{}' names both {} and {}", name.text, entry->second, kind);
}

Block<Random> Builder::random_stream(std::string_view name) const {
  const Block<Random> stream = layout().block<Random>();
  layout().add_seeder([stream, name = std::string(name)](State& state) {
    state[stream] = Random(state.seed, name);
  });
  return stream;
}

void Builder::add_meter(MeterSpec meter) const { model_.meters.push_back(std::move(meter)); }

void Builder::warn(const Place& place, std::string_view message) const {
  model_.warnings.push_back(fmt::format("{}: {}", place.text(), message));
}

void Builder::define_parameters() {
  for (Parameter& parameter : model_.parameters) {
    parameter.slot = layout().slot(parameter.value);
    const script::Symbol symbol{.value = script::Value::number(parameter.slot), .user = true};
    globals_.define(parameter.name, {.value = symbol.value, .user = parameter.lent_to.empty()});
    for (const std::string& name : parameter.lent_to) {
      const Parameter* seen = model_.find_parameter(name, parameter.name);
      if (seen == &parameter) scope(*model_.find_actor(name)).define(parameter.name, symbol);
    }
    const std::vector<std::string_view> parts = split(parameter.name, '.');
    if (parts.size() == 3 && parts[1] == "params" && model_.find_actor(parts[0]) != nullptr)
      scope(*model_.find_actor(parts[0])).define(std::string(parts[2]), symbol);
  }
}

void Builder::define_global_names() {
  globals_.define("dims", {script::Value::number(layout().constant(model_.dims))});
  const Slot zero = layout().constant(0);
  globals_.define("up", {{model_.dims, {zero, layout().constant(1), zero}, {}}});
  model_.timers.define_since(globals_, "$scenario");
  define_random(globals_, random_stream("$scenario"));
  // Outside an actor's own lines: hero.input.jump, and hero.params.gravity where it has none of its
  // own.
  globals_.set_resolver([this](const SourceText& name) -> std::optional<script::Symbol> {
    const std::size_t dot = name.text.find('.');
    const Actor* owner =
        dot == std::string::npos ? nullptr : model_.find_actor(name.text.substr(0, dot));
    if (owner == nullptr) return std::nullopt;
    const std::string rest = name.text.substr(dot + 1);
    if (auto input = owner->input->resolve({rest, name.place})) return input;
    const Parameter* parameter = rest.starts_with("params.")
                                     ? model_.find_parameter(rest.substr(rest.find('.') + 1))
                                     : nullptr;
    if (parameter == nullptr) return std::nullopt;
    return script::Symbol{script::Value::number(parameter->slot)};
  });
}

void Builder::finish_clock() {
  for (const auto& system : model_.systems) system->offer_rate(model_.clock, files_);
  for (const auto& actor : model_.actors) {
    if (const std::optional<int> steps = actor->traits.max_steps_per_frame)
      model_.clock.offer_max_steps(*steps);
  }
  model_.clock.finish(model_.written_seed, files_, [&] {
    std::optional<Ticks> end;
    for (const auto& system : model_.systems) end = std::max(end, system->end_time(model_.clock));
    return end;
  });
}

void Builder::build() {
  finish_clock();
  model_.bound_to_seed = model_.bound_to_seed || model_.clock.is_random();
  layout().initial().seed = model_.written_seed;
  const auto each_actor = [&](FunctionRef<void(Actor&)> work) {
    for (const auto& actor : model_.actors) {
      const Layout::Owner owner(layout(), actor->name);
      work(*actor);
    }
  };
  for (const auto& actor : model_.actors) {
    claim_name({actor->name, actor->place}, "an actor");
    scopes_.emplace_back(globals_, actor->name);
    model_.turns.push_back(actor.get());
  }
  // Parameters come second, so that they replace built-in names.
  define_global_names();
  define_parameters();
  each_actor([&](Actor& actor) {
    actor.scripts->allocate(*this, actor);
    actor.machine.allocate(actor.name, scope(actor));
    actor.input->allocate(*this, actor);
    actor.mover->allocate(*this, actor);
  });
  for (const auto& system : model_.systems) system->allocate(*this);
  share_actor_functions(*this);

  each_actor([&](Actor& actor) { actor.input->timeline().compile(*this, actor); });
  each_actor([&](Actor& actor) {
    actor.scripts->compile(*this, actor);
    actor.machine.compile(scope(actor));
  });
  for (const auto& system : model_.systems) system->link(*this);

  each_actor([&](Actor& actor) {
    actor.input->finish(*this);
    actor.machine.finish();
  });
  for (const auto& system : model_.systems) {
    system->finish(*this);
    const Stage stage = system->traits().stage;
    if (stage == Stage::simulation) model_.simulating.push_back(system.get());
    if (stage == Stage::presentation) model_.presenting.push_back(system.get());
    if (stage != Stage::none) model_.has_stepping_systems = true;
  }
  for (const auto& actor : model_.actors) {
    actor->plan = plan_frame(*actor);
    const Timeline& timeline = actor->input->timeline();
    if (!timeline.changes().empty()) model_.timelines.push_back(&timeline);
  }
}

}  // namespace feelbench
