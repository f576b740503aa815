#include <algorithm>
#include <mutex>
#include <utility>

#include "feelbench/api/evaluator.hpp"
#include "feelbench/api/feelbench.hpp"
#include "feelbench/api/results.hpp"
#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/game/binding.hpp"
#include "feelbench/kernel/live_input.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/kernel/step.hpp"
#include "feelbench/measures/measures.hpp"
#include "feelbench/measures/pass.hpp"

namespace feelbench {
namespace {

/// What the caller has changed between steps, newest first. Copies share what they have in common,
/// so a rewind allocates nothing.
class ChangeLog {
 public:
  using Change = std::function<void(State&)>;

  void add(std::int64_t frame, Change change) {
    newest_ = std::make_shared<Entry>(frame, std::move(change), std::move(newest_));
  }

  /// A function that makes each frame's changes again. The log must outlive it.
  [[nodiscard]] Change replay() const {
    std::multimap<std::int64_t, const Change*> by_frame;
    for (const Entry* entry = newest_.get(); entry != nullptr; entry = entry->earlier.get())
      by_frame.emplace_hint(by_frame.begin(), entry->frame, &entry->change);
    return [by_frame = std::move(by_frame)](State& state) {
      const auto [first, end] = by_frame.equal_range(state.moment.frame);
      std::for_each(first, end, [&](const auto& entry) { (*entry.second)(state); });
    };
  }

 private:
  struct Entry {
    Entry(std::int64_t at, Change made, std::shared_ptr<Entry> before)
        : frame(at), change(std::move(made)), earlier(std::move(before)) {}
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    // One by one, since a long log would overflow the stack.
    ~Entry() {
      while (earlier.use_count() == 1) earlier = std::shared_ptr(earlier->earlier);
    }

    std::int64_t frame;
    Change change;
    std::shared_ptr<Entry> earlier;
  };

  std::shared_ptr<Entry> newest_;
};

/// What the copies of a simulation have in common.
struct Origin {
  Origin(Spec from, std::vector<Override> with)
      : spec(std::move(from)),
        overrides(std::move(with)),
        setup(steppable(spec.bind(overrides))),
        columns(all_columns(setup.model->layout)),
        evaluator(std::make_shared<Evaluator>(spec, overrides)) {}

  static Setup steppable(const Setup& bound) {
    refuse_game(*bound.model, "stepping frame by frame");
    return bound.with_profile();
  }

  Spec spec;
  std::vector<Override> overrides;
  Setup setup;
  std::vector<Column> columns;
  std::shared_ptr<Evaluator> evaluator;
};

/// All that a rewind takes back.
struct Progress {
  Progress(const Model& model, State start) : state(std::move(start)), pass(model, 1, state) {
    pass.observe(state);
  }

  State state;
  Pass pass;
  ChangeLog changes;
};

const Parameter& parameter_named(const Model& model, std::string_view name) {
  if (const Parameter* parameter = model.find_parameter(name)) return *parameter;
  std::vector<std::string> known;
  known.reserve(model.parameters.size());
  for (const Parameter& parameter : model.parameters) known.push_back(parameter.name);
  fail({}, "there is no parameter '{}'{}", name, suggest(name, known));
}

}  // namespace

struct Simulation::Parts {
  Parts(std::shared_ptr<const Origin> from, Progress progress)
      : origin(std::move(from)),
        now(std::make_unique<Progress>(std::move(progress))),
        replays(model().system<Measures>().passes > 1) {}

  [[nodiscard]] const Model& model() const { return *origin->setup.model; }

  void step() const {
    feelbench::step(model(), now->state);
    now->pass.observe(now->state);
  }

  template <class Change>
  void change(const Change& make) const {
    make(now->state);
    if (replays) now->changes.add(now->state.moment.frame, make);
  }

  [[nodiscard]] RunResult results() const {
    return conclude(origin->setup, now->pass, now->state, now->changes.replay());
  }

  /// Recursive, since `advance` calls back.
  std::recursive_mutex mutex;
  std::shared_ptr<const Origin> origin;
  std::unique_ptr<Progress> now;
  bool replays;  ///< Whether some measure needs the rows a second time.
};

Simulation::Simulation(const Spec& spec, const std::vector<Override>& overrides) {
  const auto origin = std::make_shared<const Origin>(spec, overrides);
  parts_ = std::make_unique<Parts>(origin, Progress(*origin->setup.model, origin->setup.start));
}

Simulation::Simulation(const Simulation& other) {
  const std::lock_guard lock(other.parts_->mutex);
  parts_ = std::make_unique<Parts>(other.parts_->origin, *other.parts_->now);
}

Simulation& Simulation::operator=(const Simulation& other) {
  if (this == &other) return *this;
  const std::scoped_lock lock(parts_->mutex, other.parts_->mutex);
  if (&parts_->model() == &other.parts_->model()) {
    *parts_->now = *other.parts_->now;
  } else {
    parts_->now = std::make_unique<Progress>(*other.parts_->now);
  }
  parts_->origin = other.parts_->origin;
  parts_->replays = other.parts_->replays;
  return *this;
}

Simulation::~Simulation() = default;

void Simulation::reset(std::optional<std::uint64_t> seed) {
  constexpr std::uint64_t kSeeds = std::uint64_t{1} << 53U;
  const std::lock_guard lock(parts_->mutex);
  std::shared_ptr<const Origin> origin = parts_->origin;
  if (seed) {
    if (*seed >= kSeeds) fail({}, "a seed must be below {}, but is {}", kSeeds, *seed);
    std::vector<Override> overrides = origin->overrides;
    std::erase_if(overrides, [](const Override& change) { return change.name == "seed"; });
    overrides.push_back({"seed", *seed});
    const auto reseeded = std::make_shared<Origin>(origin->spec, std::move(overrides));
    if (reseeded->setup.model == origin->setup.model) reseeded->evaluator = origin->evaluator;
    origin = reseeded;
  }
  parts_->now = std::make_unique<Progress>(*origin->setup.model, origin->setup.start);
  parts_->origin = origin;
}

std::uint64_t Simulation::seed() const {
  const std::lock_guard lock(parts_->mutex);
  return parts_->now->state.seed;
}

void Simulation::step() {
  const std::lock_guard lock(parts_->mutex);
  parts_->step();
}

void Simulation::advance(std::int64_t frames, const std::function<void(const State&)>& watch) {
  if (frames < 0 || frames > limits::kFrames)
    fail({}, "frames must be from 0 to {}, but is {}", limits::kFrames, frames);
  const std::lock_guard lock(parts_->mutex);
  Progress& now = *parts_->now;
  // Meters see only a step that has succeeded, so a single step need not save their series.
  State state = now.state;
  std::optional<Pass> pass;
  if (frames > 1 || watch) pass.emplace(now.pass);
  try {
    if (watch) watch(now.state);
    for (std::int64_t i = 0; i < frames; ++i) {
      parts_->step();
      if (watch) watch(now.state);
    }
  } catch (...) {
    now.state = std::move(state);
    if (pass) now.pass = *pass;
    throw;
  }
}

std::int64_t Simulation::frame() const {
  const std::lock_guard lock(parts_->mutex);
  return parts_->now->state.moment.frame;
}

bool Simulation::finished() const {
  const std::lock_guard lock(parts_->mutex);
  return frame() >= parts_->model().clock.frames();
}

int Simulation::input_size(std::string_view actor, std::string_view name) const {
  const std::lock_guard lock(parts_->mutex);
  return find_input(parts_->model(), actor, name).size;
}

void Simulation::set_input(std::string_view actor, std::string_view name, double x, double y) {
  const std::lock_guard lock(parts_->mutex);
  const InputChannel* input = &find_input(parts_->model(), actor, name);
  parts_->change([input, x, y](State& state) { hold_input(*input, {x, y}, state); });
}

void Simulation::set_parameter(std::string_view name, double value) {
  const std::lock_guard lock(parts_->mutex);
  const Parameter& parameter = parameter_named(parts_->model(), name);
  parameter.check(value, {});
  if (parameter.in_settings) {
    fail({}, "settings depend on '{}', so it cannot change while stepping; start a new simulation",
         name);
  }
  parts_->change([slot = parameter.slot, value](State& state) { state[slot] = value; });
}

void Simulation::set(std::string_view name, const Value& value) {
  const std::lock_guard lock(parts_->mutex);
  const Model& model = parts_->model();
  const feelbench::Channel* whole = model.layout.find(name);
  const Column* part = whole == nullptr ? &find_column(parts_->origin->columns, name) : nullptr;
  const feelbench::Channel& channel = part == nullptr ? *whole : *part->channel;
  if (!channel.use.writable) {
    fail({}, "'{}' cannot be set{}", name,
         name.find(".input.") != std::string_view::npos
             ? " as a channel; use set_input"
             : ", as it is worked out; what scripts can assign can be, such as pos, vel and vars");
  }
  const auto* number = std::get_if<double>(&value);
  const auto* vector = std::get_if<std::vector<double>>(&value);
  const std::vector<double> numbers = number != nullptr   ? std::vector{*number}
                                      : vector != nullptr ? *vector
                                                          : std::vector<double>{};
  const int size = part == nullptr ? channel.size : 1;
  if (std::ssize(numbers) != size)
    fail({}, "'{}' takes {}", name, size == 1 ? "a number" : fmt::format("{} numbers", size));
  if (!std::ranges::all_of(numbers, [](double each) { return std::isfinite(each); }))
    fail({}, "'{}' must be finite", name);

  const Actor* owner = model.find_actor(name.substr(0, name.find('.')));
  const Actor* moved = owner != nullptr && owner->body.pos.x == channel.slot ? owner : nullptr;
  parts_->change([&model, &channel, moved, numbers,
                  first = part == nullptr ? channel.slot : part->slot](State& state) {
    std::ranges::copy(numbers, state.slots.begin() + first);
    if (channel.use.written) state[*channel.use.written] = 1;
    if (moved != nullptr) note_placed(model, *moved, state);
  });
}

Simulation::Value Simulation::evaluate(std::string_view expression) const {
  const std::lock_guard lock(parts_->mutex);
  std::vector<double> parts = parts_->origin->evaluator->evaluate(expression, parts_->now->state);
  if (parts.size() == 1) return parts[0];
  return parts;
}

std::vector<std::string> Simulation::channels() const {
  const std::lock_guard lock(parts_->mutex);
  return column_names(trace_columns(parts_->model().layout));
}

Simulation::Channel Simulation::channel(std::string_view name) const {
  const std::lock_guard lock(parts_->mutex);
  const Column& column = find_column(parts_->origin->columns, name);
  if (column.is_text()) fail({}, "'{}' is text: use read_text", name);
  return {column.slot};
}

double Simulation::read(Channel channel) const {
  const std::lock_guard lock(parts_->mutex);
  return parts_->now->state.slots.at(channel.index);
}

Simulation::Value Simulation::value(std::string_view name) const {
  const std::lock_guard lock(parts_->mutex);
  const State& state = parts_->now->state;
  if (const auto* vector = parts_->model().layout.find(name);
      vector != nullptr && vector->size > 1) {
    const auto first = state.slots.begin() + vector->slot;
    return std::vector<double>(first, first + vector->size);
  }
  const Column& column = find_column(parts_->origin->columns, name);
  if (!column.is_text()) return state[column.slot];
  std::string text;
  column.channel->text(state, text);
  return text;
}

std::string Simulation::read_text(std::string_view name) const {
  Value found = value(name);
  if (!std::holds_alternative<std::string>(found)) fail({}, "'{}' is a number: use read", name);
  return std::get<std::string>(std::move(found));
}

std::map<std::string, std::optional<double>> Simulation::measures() const {
  const std::lock_guard lock(parts_->mutex);
  return outcome_of(parts_->results()).measures;
}

std::vector<Outcome::Expectation> Simulation::expect() const {
  const std::lock_guard lock(parts_->mutex);
  return outcome_of(parts_->results()).expect;
}

}  // namespace feelbench
