"""One step of an actor, in the order of kernel/step.cpp, and the names that its scripts read."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from feelbench.exporting.chart import Chart
from feelbench.exporting.engine import Engine
from feelbench.exporting.events import Events
from feelbench.exporting.module import Module
from feelbench.exporting.scripts import Scripts
from feelbench.exporting.source import Node, refuse
from feelbench.exporting.syntax import Lines, quoted
from feelbench.exporting.terms import Term
from feelbench.exporting.timing import Timing
from feelbench.exporting.written_movers import CONTACTS, mover_source

_CONTACT_EVENTS = [("landed", "grounded", True), ("left_ground", "grounded", False)]
_CONTACT_EVENTS += [("hit_wall", "on_wall", True), ("hit_ceiling", "on_ceiling", True)]
_TRIGGER_EVENTS = {
    "trigger_exit": (True, False),
    "trigger_enter": (False, True),
    "trigger_stay": (True, True),
}


class Frame:
    def __init__(self, engine: Engine) -> None:
        self.engine, self.source = engine, engine.subject.source
        self.program = engine.program
        self.syntax, self.a = engine.syntax, engine.a
        self.scripts = Scripts(self.program, self.source)
        self.events = Events(self.program, self.source)
        self.chart = Chart(self.scripts, self.events)
        self.timing = Timing(self.scripts, self.events)
        self.scripts.names.append(self._name)
        self.module = Module(self.scripts)
        self.scripts.calls += [self.module.call, self.chart.call, self.timing.call, self._call]
        # The tags and triggers that scripts ask about.
        self.tags: set[str] = set()
        # Of the inputs that scripts read. A button's is 0.
        self.input_sizes: dict[str, int] = {}
        self._assigned: set[str] = set()
        self._inputs = {each["name"]: each for each in self.source["inputs"]}

    def facing(self) -> Term:
        return self.program.own(
            "facing", self.a.literal(self.source["channels"]["facing"]), "public"
        )

    def _input(self, name: str) -> Term | None:
        own = self._inputs.get(name) or {"size": 2 if name == "move" else 1, "is_button": True}
        if name == "mouse":
            return None
        is_axis = own["size"] == 2 or (
            not own["is_button"] and f"input.{name}" in self.scripts.operands
        )
        self.input_sizes[name] = own["size"] * is_axis
        return self.engine.axis(name, own["size"]) if is_axis else self._button(name, "held")

    def _button(self, name: str, question: str) -> Term:
        self.input_sizes[name] = 0
        return self.engine.button(name, question)

    def _name(self, name: str, is_assigned: bool) -> Term | None:
        program, engine = self.program, self.engine
        initial = self.source["channels"].get(name)
        self._assigned |= {name} if is_assigned else set()
        plain: dict[str, Callable[[], Term]] = {
            "pos": engine.position,
            "vel": engine.velocity,
            "facing": self.facing,
        }
        plain |= {each: partial(program.own, each) for each in ("dt", "time", "frame")}
        if name in plain:
            return plain[name]()
        if name.startswith("body.ignores."):
            return engine.ignoring(name.removeprefix("body.ignores."))
        if name == "body.height" and initial:
            return program.own("body height", self.a.literal(initial))
        if name == "intangible":
            return program.own_flag(name, "public")
        if is_assigned:
            return None
        if name in CONTACTS:
            return engine.contact(name)
        if name.startswith("input."):
            return self._input(name.removeprefix("input."))
        if name == "clip_frame":
            return program.own("clip frame", role="public")
        if name.startswith("other.") and initial and name != "other.collider":
            return self._other(name, initial)
        return self.a.literal(initial) if initial and name.startswith(("body.", "mover.")) else None

    def _other(self, name: str, initial: list[float]) -> Term:
        value = self.a.literal(initial)

        def lines(own: str) -> Lines:
            about = self.syntax.summary(
                "Set this before sending an event that tells of another thing."
            )
            declared = self.syntax.field(own, value.kind, value.text)
            return about + [
                each.replace("private ", "[NonSerialized] public ") for each in declared
            ]

        return self.program.declare("public", "public", f"own {name}", name, value.kind, lines)

    def _overlaps(self, tag: str, by: Term) -> Term:
        self.tags.add(tag)
        return Term(f"{self.engine.part('overlaps')}({quoted(tag)}, {by.text})", "flag")

    def _call(self, scripts: Scripts, node: Node) -> Term | Lines | None:
        engine, name, given = self.engine, node["text"], node["children"]

        def part(text: str, kind: str) -> Term:
            return Term(
                f"{engine.part(text)}({', '.join(scripts.term(each).text for each in given)})", kind
            )

        if name in ("pressed", "released"):
            return self._button(given[0]["text"], name)
        if name == "overlaps":
            return self._overlaps(
                given[0]["text"], scripts.term(given[1]) if given[1:] else engine.zero
            )
        if name == "touches" and "touches" in engine.parts:
            self.tags.add(given[0]["text"])
            return Term(f"{engine.part('touches')}({quoted(given[0]['text'])})", "flag")
        if name == "test_move":
            if all(each.constant == 0 for each in scripts.term(given[0]).parts or [Term("")]):
                refuse(scripts.line, "test_move() of no distance cannot be exported")
            return part("is blocked", "flag")
        if name in ("raycast", "line_cast"):
            return part("cast ray", "hit")
        if name == "aim":
            return part(f"aim, {engine.subject.dims}", engine.vector)
        if name == "add_trauma":
            return self.program.emit(
                "own trauma", "trauma added", ("amount", self.a.as_number(scripts.term(given[0])))
            )
        return self._mover_call(scripts, node)

    def _mover_call(self, scripts: Scripts, node: Node) -> Lines | None:
        name, program = node["text"], self.program
        if name in ("add_force", "add_impulse", "add_movement_input"):
            pending = program.own(name.removeprefix("add_"), self.engine.zero)
            if name == "add_impulse" and self.engine.subject.dims == 2:
                gain = self.a.product(
                    scripts.term(node["children"][0]),
                    "/",
                    self.a.number(self.engine.subject.setting("mass")),
                )
                return program.set(self.engine.velocity(), gain, "+")
            return program.set(pending, scripts.term(node["children"][0]), "+")
        if name in ("jump", "stop_jumping"):
            return program.set(program.own_flag("wants jump"), self.a.flag(name == "jump"))
        return None

    def _written_mover(self) -> Lines:
        """The part of the mover that the engine lacks."""
        source = mover_source(self.engine.subject, self.engine.has_mover())
        if source is None:
            return []
        scripts = Scripts(self.program, source, "mover")
        scripts.names.append(self._name)
        scripts.calls.append(self._call)
        for name in CONTACTS:
            scripts.aliases[f"own_{name}"] = partial(self.engine.contact, name)
        for name in ("force", "impulse", "movement_input"):
            scripts.aliases[name] = partial(self.program.own, name, self.engine.zero)
        scripts.aliases["wants_jump"] = partial(self.program.own_flag, "wants jump")
        scripts.declare_parameters()
        return self.program.run(
            f"{self.engine.subject.mover} move",
            lambda: scripts.body(source["states"][0]["lists"]["update"]),
        )

    def _contact_events(self) -> tuple[Lines, Lines]:
        """What goes before the move, and what after."""
        before: Lines = []
        after: Lines = []
        for event, contact, begins in (
            _CONTACT_EVENTS if self.engine.subject.mover not in ("translate", "grid") else []
        ):
            if sent := self.events.dispatch(event):
                was, now = self.program.own_flag(f"was {contact}"), self.engine.contact(contact)
                before += [each for each in self.program.set(was, now) if each not in before]
                if begins and self.program.has("own other.normal") and contact != "on_ceiling":
                    normal = self.engine.contact(
                        "floor_normal" if contact == "grounded" else "wall_normal"
                    )
                    sent = self.program.set(self.program.own("other.normal"), normal) + sent
                change = [now, self.a.invert(was)] if begins else [was, self.a.invert(now)]
                after += self.syntax.when(self.a.join("and", change).text, sent)
        return before, self._trigger_events() + after

    def _trigger_events(self) -> Lines:
        heard = [each.partition(".") for each in self.events.heard]
        triggers = dict.fromkeys(
            name for kind, _, name in heard if kind in _TRIGGER_EVENTS and name
        )
        lines: Lines = []
        for name in triggers:
            was, now = (
                self.program.own_flag(f"was in {name}"),
                self.program.own_flag(f"is in {name}"),
            )
            lines += self.program.set(was, now) + self.program.set(
                now, self._overlaps(name, self.engine.zero)
            )
            for kind, states in _TRIGGER_EVENTS.items():
                tests = [
                    flag if is_in else self.a.invert(flag)
                    for flag, is_in in zip((was, now), states, strict=True)
                ]
                sent = self.events.dispatch(f"{kind}.{name}")
                lines += self.syntax.when(self.a.join("and", tests).text, sent) if sent else []
        return lines

    def _input_events(self) -> Lines:
        lines: Lines = []
        for name in self._inputs:
            for edge in ("pressed", "released"):
                if f"{name}.{edge}" in self.events.heard:
                    lines += self.syntax.when(
                        self._button(name, edge).text, self.events.dispatch(f"{name}.{edge}")
                    )
        for rule in self.source["rules"]:
            if sent := self.events.dispatch(rule["event"]):
                held = self.program.own_flag(f"is {rule['event']}")
                self.scripts.line = rule["condition"][0]["line"]
                condition = self.scripts.condition(rule["condition"][0]["value"])
                begun = self.syntax.when(
                    self.a.invert(held).text, self.program.set(held, self.a.flag(True)) + sent
                )
                lines += self.syntax.when(
                    condition.text, begun, self.program.set(held, self.a.flag(False))
                )
        return lines

    def write(self) -> str:
        program, engine, mover = self.program, self.engine, self.engine.subject.mover
        self.scripts.declare_parameters()
        start = self.chart.start()
        phases = {
            name: self.chart.phase(name)
            for name in ("fixed_update", "update", "after_move", "late_update")
        }
        settle = self.events.busy([], True) if self.events.has_eventless else []
        input_events, clip = self._input_events(), self.timing.advance_clip()
        before, contact_events = self._contact_events()
        move = self._written_mover()
        age_delayed, send_due = self.timing.delays()
        for name in (
            ("send delayed", "cancel delayed", "age delayed", "send due") if send_due else ()
        ):
            engine.part(name)

        is_by_hand = engine.subject.is_moved_by_hand
        if mover == "translate":
            move = program.set(
                engine.position(), self.a.product(engine.velocity(), "*", program.own("dt")), "+"
            )
        if "body.height" in self._assigned:
            before += self.syntax.do(f"{engine.part('resize')}({program.own('body height').text})")
        slide = [] if is_by_hand else engine.slide()
        read = engine.read_position() if program.has("own pos") else []
        write = engine.write_position() if is_by_hand or "pos" in self._assigned else []
        move = before + move + (write if is_by_hand else write + slide)
        after = read * (not is_by_hand) + contact_events + phases["after_move"]

        def pass_time() -> Lines:
            lines = (
                program.set(program.own("time"), program.own("dt"), "+")
                if program.has("own time")
                else []
            )
            lines += (
                program.set(program.own("frame"), self.a.number(1), "+")
                if program.has("own frame")
                else []
            )
            return (
                lines
                + self.chart.pass_time()
                + self.module.count_down()
                + age_delayed
                + self.timing.age_clip()
                + self.timing.sample()
            )

        timers = pass_time()
        step = (
            read
            + engine.read_input()
            + (program.run("pass time", lambda: timers) if timers else [])
        )
        step += (
            (program.run("send input events", lambda: input_events) if input_events else [])
            + settle
            + send_due
            + clip
        )
        first, last = (
            phases["fixed_update"],
            phases["late_update"]
            + write
            * (
                "pos" in self._assigned
                and bool(phases["after_move"] or phases["update"] or phases["late_update"])
            ),
        )
        if self.source["moves_on_fixed_step"]:
            last = phases["update"] + last
        else:
            first = first + phases["update"]
        speed = self.source["channels"]["vel"]
        start = read + start + write * ("pos" in self._assigned) if start else []
        start = (
            program.set(engine.velocity(), self.a.literal(speed)) if any(speed) else []
        ) + start
        self._note_gaps()
        if mover == "rigid" and engine.has_mover():
            return engine.write_class(
                start,
                step + first + move,
                after + last or self.syntax.comment("Nothing follows it."),
            )
        return engine.write_class(
            start, step + first + program.run("move body", lambda: move + after) + last, []
        )

    def _note_gaps(self) -> None:
        notes = self.program.notes
        if left := [each for each in self.events.heard if each not in self.events.produced]:
            notes.append(
                f"your game must send these events, with {self.events.send()}(): {', '.join(left)}"
            )
        if any(clip["has_boxes"] for clip in self.source["clips"]):
            notes.append(
                "hitboxes and hurtboxes are not exported; switch your own by the clip and its frame"
            )
        if self.tags:
            notes.append(
                "give your triggers and solids these groups or tags: "
                f"{', '.join(sorted(self.tags))}"
            )
