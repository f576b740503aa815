"""Scenarios, and the runs, simulations and traces that come of them."""
