#pragma once

#include "feelbench/interaction/agent.hpp"
#include "feelbench/interaction/site.hpp"

namespace feelbench::interact {

/// Takes a site's cost and runs its effects, bar the events that they raise. If none of them could
/// do anything, the cost is given back and the outcome is the first one's refusal. `tool` is the
/// item in hand, if any, which a move of everything leaves with the agent.
UseResult apply_effects(State& state, const Site& site, const Agent& agent,
                        const Agent::Terms& terms, const std::vector<Recipe>& recipes,
                        std::optional<std::size_t> tool, Ticks at);

}  // namespace feelbench::interact
