"""A controller as GDScript for a `CharacterBody2D` or `CharacterBody3D`."""

from __future__ import annotations

from collections.abc import Callable
from importlib.resources import files

from gdtoolkit.formatter import format_code

from feelbench.exporting.engine import Engine, Shape, Subject, identifiers_in
from feelbench.exporting.godot_parts import PARTS
from feelbench.exporting.program import Program
from feelbench.exporting.syntax import GDScript, Lines, quoted, snake
from feelbench.exporting.terms import CHOICE, PRODUCT, Term

_KEYWORDS = """if elif else for while match when break continue pass return class class_name extends
is in as self super signal func static const enum var breakpoint preload await yield assert void not
and or true false null bool int float trait namespace char convert len load range free delta kept
_init"""
_SECTIONS = ("signal", "enum", "constant", "tunable", "public", "field", "onready")
# gdlint's limits, past which the file says that it knows.
_MOST_LINES, _MOST_RETURNS = 1000, 6


def new_program() -> Program:
    engines = files(__package__).joinpath("godot_names.txt").read_text().partition("\n")[2]
    return Program(GDScript(), True, {*engines.split(), *_KEYWORDS.split(), *identifiers_in(PARTS)})


class Godot(Engine):
    parts = PARTS
    title = "Godot"

    def __init__(self, program: Program, subject: Subject) -> None:
        super().__init__(program, subject)
        # Each action's keys.
        self.actions: dict[str, list[str]] = {}
        # By an input's name: its actions, with the least value's first.
        self.actions_of: dict[str, list[str]] = {}
        self._reading: Lines = []
        self._before_move: Lines = []
        is_round, is_flat = self.shape.is_round, subject.dims == 2
        self.words |= {
            "d": lambda: f"{subject.dims}d",
            "collider": lambda: self._ready("collider", f"CollisionShape{subject.dims}D", "$Shape"),
            "height": lambda: "height" if is_round else "size.y",
            "inset": lambda: self.syntax.number(2 * self.shape.lift),
            "up": lambda: "-" * is_flat,
            "lateness": lambda: program.own("lateness").text,
            "delayed": lambda: program.own_list("delayed", "Dictionary").text,
        }

    def _ready(self, text: str, kind: str, value: str) -> str:
        def lines(name: str) -> Lines:
            return [f"@onready var {name}: {kind} = {value}"]

        return self.program.declare("onready", "field", f"own {text}", text, kind, lines).text

    @property
    def shape(self) -> Shape:
        skin = self.subject.setting("skin_width") if self.subject.mover == "unity" else 0
        return self.subject.shape.inset(-skin)

    def has_mover(self) -> bool:
        return self.subject.mover in ("godot", "translate")

    def _action(self, owner: str, suffix: str, *keys: str) -> str:
        listed = self.actions_of.setdefault(owner, [])
        name = snake(f"{owner} {suffix}")
        while name in self.actions and name not in listed:
            name += "_2"
        if name not in listed:
            listed.append(name)
            self.actions[name] = list(keys) or [self.key_for(name)]
        return "&" + quoted(name)

    def axis(self, name: str, size: int) -> Term:
        is_new = not self.program.has(f"input {name}")
        kept = self.program.field(f"input {name}", f"{name} input", self.a.literal([0] * size))
        vertical = ("down", "up") if self.subject.dims == 2 else ("back", "forward")
        keys = (
            [("Left", "A"), ("Right", "D"), ("Down", "S"), ("Up", "W")]
            if name == "move"
            else [()] * 4
        )
        ways = ("left", "right", *vertical) if size == 2 else ("less", "more")
        actions = [self._action(name, way, *own) for way, own in zip(ways, keys, strict=False)]
        pairs = [actions[:2], actions[:1:-1]][:size]
        axes = [f"Input.get_axis({', '.join(pair)})" for pair in pairs]
        if is_new:
            self._reading += self.syntax.assign(
                kept.text, f"Vector2({', '.join(axes)})" if size == 2 else axes[0]
            )
        return kept

    def button(self, name: str, question: str) -> Term:
        asked = "pressed" if question == "held" else f"just_{question}"
        return Term(f"Input.is_action_{asked}({self._action(name, '')})", "flag")

    def read_input(self) -> Lines:
        return self._reading

    def velocity(self) -> Term:
        return Term("velocity", self.vector) if self.subject.scale == 1 else super().velocity()

    def contact(self, name: str) -> Term:
        if self.subject.is_moved_by_hand:
            return self.kept_contact(name)
        surface = {"grounded": "floor"}.get(name, name.removeprefix("on_").removesuffix("_normal"))
        if not name.endswith("normal"):
            return Term(f"is_on_{surface}()", "flag")
        return Term(
            f"get_{surface}_normal() if is_on_{surface}() else {self.zero.text}",
            self.vector,
            CHOICE,
        )

    def read_position(self) -> Lines:
        return self.lines("$pos = global_position$from_engine")

    def write_position(self) -> Lines:
        return self.lines("global_position = $pos$to_engine")

    def ignoring(self, tag: str) -> Term | None:
        is_new = not self.program.has(f"own ignores {tag}")
        flag = self.program.own_flag(f"ignores {tag}")
        if is_new:
            layer = self.program.name("public", f"own layer {tag}", f"{tag} layer")
            about = self.syntax.summary(
                f"The physics layer of the solids that are '{tag}', and of no others."
            )
            number = 2 + len(self._before_move)
            self.program.sections["tunable"] += [
                *about,
                f"@export_range(1, 32) var {layer}: int = {number}",
            ]
            self._before_move.append(f"set_collision_mask_value({layer}, not {flag.text})")
            self.program.notes.append(
                f"put the solids that are '{tag}' on physics layer {number} alone"
            )
        return flag

    def slide(self) -> Lines:
        lines = [*self._before_move, "move_and_slide()"]
        if self.subject.scale != 1:
            lines = self.lines("velocity = $vel$to_engine") + lines
            return lines + self.lines("$vel = velocity$from_engine") * (
                self.subject.mover != "unity"
            )
        # A character controller leaves the velocity to the script.
        return (
            ["var kept := velocity", *lines, "velocity = kept"]
            if self.subject.mover == "unity"
            else lines
        )

    def _assemble(self, base: str, meaning: str, start: Lines, step: Lines) -> str:
        program = self.program
        step = self.timed(step, "delta")
        argument = "delta" if program.has("own dt") and not self.subject.dt else "_delta"
        functions = [
            *([self.syntax.block("func _ready() -> void", start)] if start else []),
            self.syntax.block(f"func _physics_process({argument}: float) -> void", step),
            *program.ordered_functions(),
        ]
        for name, members in program.enums.items():
            program.sections["enum"] += self.syntax.enum(name, list(members.values()))
        groups = [[f"extends {base}", *self.syntax.summary(meaning)]]
        groups += [program.sections[each] for each in _SECTIONS if program.sections[each]]
        text = "\n\n".join("\n".join(group) for group in groups + functions) + "\n"
        text = format_code(text, max_line_length=100)
        returns = max(sum(line.strip().startswith("return") for line in each) for each in functions)
        excuses = {
            "max-file-lines": text.count("\n") >= _MOST_LINES - 2,
            "max-returns": returns > _MOST_RETURNS,
        }
        known = ", ".join(name for name, is_past in excuses.items() if is_past)
        return f"# gdlint: disable={known}\n{text}" if known else text

    def write_class(self, start: Lines, step: Lines, after_physics: Lines) -> str:
        if self.subject.scale != 1 and self.subject.mover != "unity":
            step = (
                self.lines("$vel = velocity$from_engine")
                + step
                + self.lines("velocity = $vel$to_engine")
            )
        hz = self.subject.source["hz"]
        meaning = (
            f"A character controller, tuned for {hz:g} physics ticks a second. The "
            "node's origin is at its feet."
        )
        return self._assemble(f"CharacterBody{self.subject.dims}D", meaning, start, step)

    def camera_aliases(self) -> dict[str, Callable[[], Term]]:
        def target() -> str:
            return self._ready("followed", f"CharacterBody{self.subject.dims}D", "get_parent()")

        return {
            "target": lambda: Term(
                self.fill(f"{target()}.global_position$from_engine"), self.vector, PRODUCT
            ),
            "target_facing": lambda: Term(f"{target()}.facing"),
            "target_grounded": lambda: Term(f"{target()}.is_on_floor()", "flag"),
        }

    def write_camera(self, start: Lines, step: Lines, eye: Term) -> str:
        show = self.lines(f"global_position = {eye.text}$to_engine")
        meaning = "Follows its parent. It must be top level, so that the parent does not carry it."
        return self._assemble(
            f"Camera{self.subject.dims}D",
            meaning,
            start + show + ["force_update_scroll()"] * (self.subject.dims == 2),
            step + show,
        )
