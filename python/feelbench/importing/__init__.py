"""Translates a Godot game into a native scenario, its twin, and proves that against the engine."""
