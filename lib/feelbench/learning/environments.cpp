#include "feelbench/learning/environments.hpp"

#include <algorithm>
#include <tuple>

#include "feelbench/draw/drawing.hpp"
#include "feelbench/game/binding.hpp"
#include "feelbench/kernel/step.hpp"

namespace feelbench::learning {
namespace {

constexpr std::int64_t kMostCopies = 1'000'000;
constexpr std::int64_t kMostCopiedBytes = 16LL << 30;
/// Some microseconds of work, which outweighs taking it.
constexpr std::size_t kCopiesPerTask = 16;
/// A scenario's seed is a JSON number.
constexpr std::uint64_t kSeedMask = (std::uint64_t{1} << 53U) - 1;

const Actor& actor_to_play(const Model& model, const SourceText& name) {
  std::vector<std::string> known;
  std::vector<const Actor*> players;
  for (const auto& actor : model.actors) {
    if (actor->name == name.text && actor->playback)
      fail(name.place, "'{}' is played back from a recording, so input cannot move it", name.text);
    if (actor->name == name.text) return *actor;
    known.push_back(actor->name);
    if (!actor->playback && std::ranges::any_of(actor->input->channels(), &InputChannel::read))
      players.push_back(actor.get());
  }
  if (!name.text.empty())
    fail(name.place, "there is no actor '{}'{}", name.text, suggest(name.text, known));
  if (players.empty()) fail({}, "no actor reads any input, so an agent would have nothing to do");
  if (players.size() == 1) return *players[0];
  if (const Actor* hero = model.find_actor("hero"); std::ranges::count(players, hero) > 0)
    return *hero;
  fail({}, "several actors read input; say whom the agent plays, as in actor='{}'",
       players[0]->name);
}

double draw_value(const Draw& draw, std::uint64_t seed) {
  Random random(seed, "$randomize " + draw.name);
  if (!draw.choices.empty()) return draw.choices[random.below(draw.choices.size())];
  if (!draw.whole) return random.uniform(draw.low, draw.high);
  return std::floor(random.uniform(std::ceil(draw.low), std::floor(draw.high) + 1));
}

}  // namespace

Environments::Environments(const Spec& spec, const Json& task, std::int64_t count,
                           std::int64_t threads)
    : spec_(prepare(spec, task)), pool_(threads) {
  if (count < 1 || count > kMostCopies)
    fail({}, "the number of copies must be from 1 to {}, but is {}", kMostCopies, count);
  const Setup setup = spec_.bind();
  const auto& joined = setup.model->system<Task>();
  observation_size_ = joined.observation_size();
  const std::size_t bytes = setup.start.bytes.size() + setup.start.slots.size() * sizeof(double) +
                            observation_size_ * sizeof(float);
  if (count * static_cast<std::int64_t>(bytes) > kMostCopiedBytes) {
    fail({}, "{} copies of {} bytes each pass the limit of {} GiB", count, bytes,
         kMostCopiedBytes >> 30);
  }
  check_draws();
  copies_.resize(static_cast<std::size_t>(count));
  values_.resize(copies_.size() * actions_.size());

  description_ = Json::object({{"actor", settings_.actor.text},
                               {"actions", Json::list()},
                               {"observation", joined.describe_observation()},
                               {"info", Json::list()}});
  for (const Action& action : actions_) {
    Json values = Json::list();
    for (const double value : action.values) values.push(value);
    description_["actions"].push(Json::object({{"name", action.name}, {"values", values}}));
  }
  for (const auto& entry : settings_.info) description_["info"].push(entry.first);
  for (const Draw& draw : settings_.draws) description_["info"].push(draw.name);
}

Spec Environments::prepare(const Spec& spec, const Json& task) {
  const std::shared_ptr<const Model> model = spec.bind().model;
  if (game_of(*model) != nullptr) {
    fail(Place::in(spec.name()),
         "an environment steps and resets copies of the state, and a real game gives only whole "
         "runs; make a twin of it with `feelbench import`, and use that");
  }
  SettingsContext context{.dims = model->dims, .unit = model->length_unit};
  Setting(task, context).object([&](Fields& fields) { settings_.declare(fields); });
  const Actor& actor = actor_to_play(*model, settings_.actor);
  settings_.actor.text = actor.name;
  for (const InputChannel& input : actor.input->channels()) settings_.inputs.push_back(input.name);
  actions_ = choose_actions(*model, actor, settings_.actions);
  for (Draw& draw : settings_.draws) {
    const Parameter* parameter = model->find_parameter(actor.name, draw.name);
    draw.whole = parameter != nullptr && parameter->whole;
  }
  return spec.with_system([settings = settings_, actions = actions_](Model& extended) {
    extended.add_system<Task>(settings, actions);
  });
}

/// So that a value out of bounds is an error now, and not in some later episode.
void Environments::check_draws() const {
  for (const Draw& draw : settings_.draws) {
    if (draw.name == "seed") fail({}, "each episode has a seed of its own already; see `reset`");
    for (const double value :
         draw.choices.empty() ? std::vector{draw.low, draw.high} : draw.choices)
      std::ignore = spec_.bind({{draw.name, value}});
  }
}

void Environments::check_started() const {
  if (!std::ranges::all_of(copies_, [](const Copy& copy) { return copy.task != nullptr; }))
    fail({}, "reset the environment first");
}

void Environments::each_copy(FunctionRef<void(std::size_t)> work) {
  const std::size_t size =
      std::max<std::size_t>(kCopiesPerTask / static_cast<std::size_t>(settings_.frame_skip), 1);
  try {
    pool_.share(static_cast<std::int64_t>((count() + size - 1) / size), [&](std::int64_t task) {
      const std::size_t first = static_cast<std::size_t>(task) * size;
      for (std::size_t index = first; index < std::min(first + size, count()); ++index) work(index);
    });
  } catch (...) {
    for (Copy& copy : copies_) copy.task = nullptr;
    throw;
  }
}

void Environments::begin_episode(Copy& copy, std::optional<std::uint64_t> seed) const {
  if (seed) copy.episodes = Random(*seed, "$episodes");
  const std::uint64_t own = (seed ? *seed : copy.episodes.next()) & kSeedMask;
  std::vector<Override> overrides;
  overrides.reserve(settings_.draws.size() + 1);
  copy.drawn.clear();
  for (const Draw& draw : settings_.draws)
    overrides.push_back({draw.name, copy.drawn.emplace_back(draw_value(draw, own))});
  overrides.push_back({"seed", own});
  copy.setup = spec_.bind(overrides);
  copy.task = &copy.setup.model->system<Task>();
  if (copy.task->observation_size() != observation_size_)
    fail({}, "the values drawn change the size of the observation");
  copy.hands.start(actions_.size(), own);
  copy.over = false;
}

void Environments::show(std::size_t index, const Output& out) {
  Copy& copy = copies_[index];
  copy.task->observe(copy.setup.start, out.observations + index * observation_size_);
  if (info_size() == 0) return;
  double* info = out.info + index * info_size();
  copy.task->report(copy.setup.start, info);
  std::ranges::copy(copy.drawn, info + settings_.info.size());
}

void Environments::play(std::size_t index, const Output& out) {
  Copy& copy = copies_[index];
  const Model& model = *copy.setup.model;
  State& state = copy.setup.start;
  for (std::size_t action = 0; action < actions_.size(); ++action) {
    copy.hands.choose(action, values_[index * actions_.size() + action], state.moment.now,
                      settings_);
  }
  double reward = 0;
  bool ended = false;
  bool ran_out = false;
  for (int frame = 0; frame < settings_.frame_skip && !ended && !ran_out; ++frame) {
    copy.hands.act(*copy.task, actions_, model.clock, state);
    feelbench::step(model, state);
    reward += copy.task->reward(state);
    ended = copy.task->has_ended(state);
    ran_out = state.moment.frame >= model.clock.frames();
  }
  copy.over = ended || ran_out;
  out.rewards[index] = reward;
  out.terminated[index] = ended;
  out.truncated[index] = ran_out && !ended;
}

void Environments::reset(std::span<const Restart> restarts, const Output& out) {
  const std::lock_guard lock(mutex_);
  if (restarts.size() != count())
    fail({}, "expected a seed or a flag for each of {} copies, not {}", count(), restarts.size());
  if (!std::ranges::all_of(restarts, &Restart::wanted)) check_started();
  each_copy([&](std::size_t index) {
    if (restarts[index].wanted) begin_episode(copies_[index], restarts[index].seed);
    show(index, out);
  });
}

void Environments::step(std::span<const double> actions, bool restarts, const Output& out) {
  const std::lock_guard lock(mutex_);
  check_started();
  for (std::size_t first = 0; first < values_.size(); first += actions_.size()) {
    for (std::size_t i = 0; i < actions_.size(); ++i)
      values_[first + i] = actions_[i].value_of(actions[first + i], settings_.continuous);
  }
  each_copy([&](std::size_t index) {
    if (restarts && copies_[index].over) {
      begin_episode(copies_[index], std::nullopt);
      out.rewards[index] = 0;
      out.terminated[index] = out.truncated[index] = false;
    } else {
      play(index, out);
    }
    show(index, out);
  });
}

std::string Environments::draw(std::size_t copy, bool level) {
  const std::lock_guard lock(mutex_);
  check_started();
  const Setup& setup = copies_.at(copy).setup;
  Drawing drawing(*setup.model, {.level = level, .rounded = true});
  drawing.add_frame(setup.start);
  return drawing.json();
}

}  // namespace feelbench::learning
