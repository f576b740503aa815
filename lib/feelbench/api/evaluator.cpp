#include "feelbench/api/evaluator.hpp"

#include <algorithm>

#include "feelbench/kernel/builder.hpp"
#include "feelbench/kernel/probe.hpp"

namespace feelbench {
namespace {

class LateProbe final : public System {
 public:
  explicit LateProbe(SourceText text) : text_(std::move(text)) {}

  void finish(Builder& builder) override {
    const auto& actors = builder.model().actors;
    probes.emplace_back(builder, actors.size() == 1 ? actors[0].get() : nullptr, text_,
                        script::Type::value, false);
  }

  std::vector<Probe> probes;  ///< Just one.

 private:
  SourceText text_;
};

}  // namespace

std::vector<double> Evaluator::evaluate(std::string_view expression, const State& row) {
  constexpr std::size_t kMostKept = 64;
  const std::lock_guard lock(mutex_);
  auto entry = compiled_.find(expression);
  if (entry == compiled_.end()) {
    const SourceText text{std::string(expression), Place::in("the expression")};
    Setup setup = spec_.with_system([text](Model& model) { model.add_system<LateProbe>(text); })
                      .bind(overrides_);
    if (compiled_.size() == kMostKept) compiled_.erase(compiled_.begin());
    entry = compiled_.emplace(expression, std::move(setup)).first;
  }
  State& state = entry->second.start;
  state.moment = row.moment;
  state.seed = row.seed;
  state.revision = row.revision;
  std::ranges::copy(row.slots, state.slots.begin());
  std::ranges::copy(row.bytes, state.bytes.begin());

  const Probe& probe = entry->second.model->system<LateProbe>().probes[0];
  const Vec3 value = probe.read(state);
  std::vector<double> parts{value.x, value.y, value.z};
  parts.resize(static_cast<std::size_t>(probe.value.size));
  return parts;
}

}  // namespace feelbench
