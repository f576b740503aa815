#include <algorithm>
#include <mutex>
#include <utility>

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
  Setup setup;
  std::vector<Column> columns;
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

Simulation::Simulation(const Setup& setup)
    : parts_(std::make_unique<Parts>(std::make_shared<const Origin>(Origin{
                                         setup.with_profile(), all_columns(setup.model->layout)}),
                                     Progress(*setup.model, setup.with_profile().start))) {
  refuse_game(*setup.model, "stepping frame by frame");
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
