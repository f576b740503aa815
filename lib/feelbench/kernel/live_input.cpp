#include "feelbench/kernel/live_input.hpp"

#include "feelbench/kernel/model.hpp"

namespace feelbench {

const InputChannel& find_input(const Model& model, std::string_view actor, std::string_view name) {
  std::vector<std::string> known;
  const Actor* owner = model.find_actor(actor);
  if (owner == nullptr) {
    for (const auto& other : model.actors) known.push_back(other->name);
    fail({}, "there is no actor '{}'{}", actor, suggest(actor, known));
  }
  if (const InputChannel* input = owner->input->find(name)) return *input;
  for (const InputChannel& other : owner->input->channels()) known.push_back(other.name);
  fail({}, "there is no input '{}'{}", name, suggest(name, known));
}

void hold_input(const InputChannel& input, Vec3 value, State& state) {
  if (!std::isfinite(value.x + value.y)) fail({}, "the input '{}' must be finite", input.name);
  if (input.size == 1) value.y = 0;
  input.write(state, value);
}

}  // namespace feelbench
