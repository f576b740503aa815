#include "feelbench/kernel/model.hpp"

#include <algorithm>

#include "feelbench/kernel/actor_scripts.hpp"
#include "feelbench/kernel/input.hpp"

namespace feelbench {

Actor::Actor() : input(std::make_unique<ActorInput>()), scripts(std::make_unique<ActorScripts>()) {}
Actor::~Actor() = default;

void Parameter::check(double number, const Place& given_at) const {
  if (number >= min && number <= max) return;
  const std::string range = min == -kInfinity  ? fmt::format("at most {}", max)
                            : max == kInfinity ? fmt::format("at least {}", min)
                                               : fmt::format("from {} to {}", min, max);
  fail(given_at, "the parameter '{}' must be {}, but is {}; its `min` and `max` set that range",
       name, range, number);
}

const Actor* Model::find_actor(std::string_view name) const {
  const auto found =
      std::lower_bound(actors.begin(), actors.end(), name,
                       [](const auto& actor, std::string_view key) { return actor->name < key; });
  return found != actors.end() && (*found)->name == name ? found->get() : nullptr;
}

const Parameter* Model::find_parameter(std::string_view name) const {
  const auto found =
      std::lower_bound(parameters.begin(), parameters.end(), name,
                       [](const Parameter& p, std::string_view key) { return p.name < key; });
  return found != parameters.end() && found->name == name ? &*found : nullptr;
}

const Parameter* Model::find_parameter(std::string_view actor, std::string_view name) const {
  const Parameter* own = find_parameter(fmt::format("{}.params.{}", actor, name));
  return own != nullptr ? own : find_parameter(name);
}

bool Model::any_system(bool SystemTraits::*trait) const {
  return std::any_of(systems.begin(), systems.end(),
                     [&](const auto& system) { return system->traits().*trait; });
}

}  // namespace feelbench
