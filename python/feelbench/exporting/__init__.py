"""Code for a game engine: a scenario's values, or a whole controller."""
