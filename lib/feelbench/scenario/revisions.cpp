#include "feelbench/scenario/revisions.hpp"

#include <algorithm>

#include "feelbench/base/limits.hpp"

namespace feelbench {
namespace {

/// The parameters that have been set by some frame.
struct Epoch {
  SettingChange last;
  ParameterValues values;
};

std::vector<Epoch> plan_epochs(const Model& model) {
  std::vector<SettingChange> changes = model.setting_changes;
  std::stable_sort(changes.begin(), changes.end(),
                   [](const auto& a, const auto& b) { return a.frame < b.frame; });
  std::vector<Epoch> epochs(1);
  for (const SettingChange& change : changes) {
    if (model.find_parameter(change.parameter)->fixed_for_run) {
      fail(change.place, "the clock or the world depends on '{}', so it cannot be set during a run",
           change.parameter);
    }
    if (change.frame != epochs.back().last.frame) epochs.push_back(Epoch(epochs.back()));
    if (std::ssize(epochs) > limits::kRevisions + 1) {
      fail(change.place, "settings change on more than the limit of {} frames", limits::kRevisions);
    }
    epochs.back().last = change;
    epochs.back().values[change.parameter] = change.value;
  }
  return epochs;
}

bool share_states(const Layout& one, const Layout& other) {
  const State& initial = one.initial();
  if (initial.slots.size() != other.initial().slots.size() ||
      one.block_counts() != other.block_counts())
    return false;
  for (Slot slot = 0; slot < initial.slots.size(); ++slot) {
    if (one.is_constant(slot) != other.is_constant(slot)) return false;
    if (one.is_constant(slot) && initial[slot] != other.initial()[slot]) return false;
  }
  return true;
}

/// Parameters computed from others, and settings that scripts can assign, live in the state.
std::vector<std::pair<Slot, double>> changed_slots(const Model& before, const Model& after) {
  std::vector<std::pair<Slot, double>> changes;
  const auto compare = [&](Slot slot) {
    const double value = after.layout.initial()[slot];
    if (value != before.layout.initial()[slot]) changes.emplace_back(slot, value);
  };
  for (const Parameter& parameter : after.parameters) compare(parameter.slot);
  for (const Channel& channel : after.layout.channels()) {
    for (int part = 0; channel.use.setting && part < channel.size; ++part)
      compare(channel.slot + static_cast<Slot>(part));
  }
  return changes;
}

}  // namespace

std::shared_ptr<const Model> read_model_and_revisions(ModelSource& source) {
  std::vector<std::shared_ptr<Model>> models{read_model(source)};
  const std::vector<Epoch> epochs = plan_epochs(*models[0]);

  // A longer latency needs a longer buffer, so every revision gets the longest.
  std::vector<std::size_t> counts = models[0]->layout.block_counts();
  for (std::size_t i = 1; i < epochs.size(); ++i) {
    const State& state = models.back()->layout.initial();
    const std::size_t bytes = state.bytes.size() + state.slots.size() * sizeof(double);
    if (bytes * epochs.size() > static_cast<std::size_t>(limits::kStateBytes)) {
      fail(epochs[i].last.place,
           "each frame on which `set` changes a setting keeps a state, and these {} pass the limit "
           "of {} MiB",
           epochs.size() - 1, limits::kStateBytes >> 20);
    }
    models.emplace_back(read_model(source, epochs[i].values, counts));
    counts = models.back()->layout.block_counts();
  }
  for (std::size_t i = 0; i < epochs.size(); ++i) {
    if (models[i]->layout.block_counts() != counts)
      models[i] = read_model(source, epochs[i].values, counts);
    if (i == 0) continue;
    const SettingChange& change = epochs[i].last;
    if (!share_states(models[0]->layout, models[i]->layout)) {
      fail(change.place,
           "'{}' cannot be set to {} during a run, since that switches a feature on or off",
           change.parameter, change.value);
    }
    models[0]->revisions.push_back(
        {change.frame, models[i], changed_slots(*models[i - 1], *models[i])});
  }
  return models[0];
}

}  // namespace feelbench
