#pragma once

#include "feelbench/kernel/model.hpp"

namespace feelbench {

/// Turns the layout's initial values, perhaps with other parameters or another seed, into row 0.
void start(const Model& model, State& state);

/// Advances `state` one frame. Equal arguments give equal bits. Never allocates.
void step(const Model& model, State& state);

/// Between frames, once `pos` has been assigned from outside: the next row shows a teleport.
void note_placed(const Model& model, const Actor& actor, State& state);

/// One actor's part of the frame in `state.moment`, from its raw input to `late_update`. It changes
/// only that actor's region, pushes apart, so prediction and rollback can run it again on a saved
/// one.
void step_actor(const Model& model, const Actor& actor, State& state);

/// Ends an actor's frame if the clock interpolates: as engines do, shows the body where it was one
/// fixed step ago.
void take_drawn_position(const Clock& clock, const Actor& actor, State& state);

}  // namespace feelbench
