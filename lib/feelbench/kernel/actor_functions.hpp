#pragma once

namespace feelbench {

class Builder;

/// Lets any expression ask about an actor: `hero.in_state(idle)`, `pressed(hero.jump)`, or with a
/// single actor plain `in_state(idle)`.
void share_actor_functions(Builder& builder);

}  // namespace feelbench
