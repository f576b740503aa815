"""Searches over parameters: tuning to targets, fitting to a recording, and sensitivity."""
