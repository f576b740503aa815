"""The few shapes that all panels are made of."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from nicegui import ui

Element = TypeVar("Element", bound=ui.element)


def div(classes: str, tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def named(element: Element, name: str) -> Element:
    """Gives an element its name for screen readers. Any text is safe."""
    element.props["aria-label"] = name
    return element


def button(label: str, action: Callable[[], object], *, primary: bool = False) -> ui.button:
    look = "unelevated" if primary else "flat"
    return ui.button(label, on_click=action).props(f"dense no-caps {look} padding='2px 12px'")


def tool(icon: str, name: str, action: Callable[[], object]) -> ui.button:
    made = ui.button(icon=icon, on_click=action, color=None).props("flat dense round size=sm")
    made.props["title"] = name
    return named(made, name)
