"""The engine's start-up and its main loop, as the routines from which all others are called."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from feelbench.importing import members, signals, syntax, terms
from feelbench.importing.level import LATE, Level
from feelbench.importing.objects import Object, Signal
from feelbench.importing.program import Instance, Phase, Program
from feelbench.importing.statements import untranslated_signal
from feelbench.importing.steps import Routine
from feelbench.importing.terms import Place, Var
from feelbench.importing.values import Cell, Value, of_atom, of_python, of_term
from feelbench.importing.writer import Writer

_YES, _NO = of_python(True), of_python(False)
_IGNORES_LATE = f"body.ignores.{LATE}"
_EVENT_CLASSES = {
    "action": "InputEventAction",
    "key": "InputEventKey",
    "mouse_button": "InputEventMouseButton",
    "joy_button": "InputEventJoypadButton",
}
_HANDLERS = ("_input", "_unhandled_key_input", "_unhandled_input")
_EMITTERS = (
    "AnimationMixer",
    "AudioStreamPlayer",
    "VisibleOnScreenNotifier",
    "NavigationAgent",
    "CPUParticles",
    "GPUParticles",
    "Area",
    "VideoStreamPlayer",
)
"""Classes that emit signals in play, with no pointer over them."""


def _has(w: Writer, holder: Object, name: str) -> bool:
    return members.in_scripts(w, list(holder.scripts()), name) is not None


def _notify(w: Writer, holder: Object, name: str, *args: Value) -> None:
    """Calls one of a script's functions, if it has it."""
    found = members.in_scripts(w, list(holder.scripts()), name)
    with w.within((holder, name)):
        if isinstance(found, members.Member) and isinstance(found.declared, syntax.Function):
            members.run(w, of_atom(holder), found, args)
        elif isinstance(found, terms.Gap) and w.heap.player in holder.ancestors():
            w.refuse(found)


def _in_ready_order(node: Object) -> Iterator[Object]:
    for child in node.children:
        yield from _in_ready_order(child)
    yield node


@dataclass
class Roots:
    start: Routine
    physics: Routine | None = None
    process: Routine | None = None


class Loop:
    def __init__(self, program: Program, level: Level) -> None:
        self.program = program
        self.heap = program.heap
        self.level = level
        self.held: dict[str, Cell] = {}
        """By input: its strength, as of the last event."""
        self.events: Instance | None = None
        self.state: Cell | None = None
        self._is_delivered = program.new_cell("input_is_delivered", _NO)
        self._event_objects: dict[str, Object] = {}
        for owner, nodes in level.shapes.items():
            owner.given["_shapes"] = of_atom(
                program.constant_list("shapes", [of_atom(each) for each in nodes])
            )
        self._overlaps = self._find_overlaps()

    def _root(self, name: str, phase: Phase, build: Callable[[Writer], None]) -> Routine:
        place = self.heap.place_of(self.heap.player)
        instance = self.program.instance(name, lambda: Instance(name, place, phase, build))
        self.program.translate(instance)
        return instance.routine

    def translate(self) -> Roots:
        roots = Roots(self._root("start_up", "start", self._start))
        if self.program.derived is not None:
            roots.physics = self._root("physics_step", "play", self._physics)
            roots.process = self._root("process_frame", "play", self._process)
        self.program.settle()
        return roots

    def _start(self, w: Writer) -> None:
        def each(
            holders: Sequence[Object],
            phase: Phase,
            name: str,
            build: Callable[..., None],
        ) -> None:
            for holder in holders:
                title = members.title_of(w, holder, name)
                source = self.heap.source_of(next(holder.scripts()))
                place = source.place if isinstance(source, terms.Gap) else Place(source.file, 0)
                make = partial(Instance, title, place, phase, partial(build, holder=holder))
                w.run(self.program.instance((name, holder), make))

        scripts = [each for each in self.heap.objects if each.is_script]
        scripted = [each for each in self.heap.objects if each.script and not each.is_script]
        scripted.sort(key=lambda each: each.parent is not None)
        each(
            scripts,
            "construct",
            "constants",
            lambda w, holder: members.initialize(w, holder, False),
        )
        each(scripted, "construct", "construct", self._construct)
        each(scripted, "start", "scene_values", self._set_by_scene)
        for node in self.heap.nodes:
            _notify(w, node, "_enter_tree")
            signals.emit(w, Signal(node, "tree_entered"), []) if node.script else None
        for node in _in_ready_order(self.heap.root):
            if node.script:
                each(
                    [node],
                    "start",
                    "onready",
                    lambda w, holder: members.initialize(w, holder, True),
                )
                _notify(w, node, "_ready")
            if node.script or node.children:
                with w.within(node):
                    signals.emit(w, Signal(node, "ready"), [])
        if self.program.derived is not None:
            place = self.heap.place_of(self.heap.player)
            w.run(
                self.program.instance(
                    "stage", lambda: Instance("set_stage", place, "play", self._set_stage)
                )
            )

    def _assign_native(self, w: Writer, name: str, value: Value) -> None:
        w.call(self._singleton(w, "Twin"), "assign", of_atom(name), value)

    def _set_stage(self, w: Writer) -> None:
        if self.level.has_late_solids:
            self._assign_native(w, _IGNORES_LATE, _YES)
        # A node that start-up has set free of the player did so wherever the player started.
        player = self.heap.player
        for node in (
            player.descendants()
            if not self.heap.anatomy["words"].isdisjoint(("top_level", "set_as_top_level"))
            else ()
        ):
            if (
                node is not player
                and self.heap.is_a(node, "Spatial")
                and self.heap.plain(node, "top_level")
            ):
                w.engine(node, "_follow_start", of_atom(player))

    @staticmethod
    def _construct(w: Writer, holder: Object) -> None:
        members.initialize(w, holder, is_onready=False)
        _notify(w, holder, "_init")

    @staticmethod
    def _set_by_scene(w: Writer, holder: Object) -> None:
        """A value that a scene gives passes through the variable's setter."""
        with w.as_script():
            for name in holder.data["variables"]:
                member = members.find(w, holder, name)
                declared = member.declared if isinstance(member, members.Member) else None
                if (
                    isinstance(member, members.Member)
                    and isinstance(declared, syntax.Variable)
                    and declared.setter
                    and members.is_set_by_scene(w, holder, member)
                ):
                    members.put(w, holder, name, w.program.given_value(holder, name))

    def _find_overlaps(self) -> list[Object]:
        heap, level = self.heap, self.level
        found = []
        watched: dict[Object, list[Value]] = {}
        own_objects = dict.fromkeys([heap.player, *level.own_areas])
        for own in (each for each in own_objects if each in level.shapes):
            for part in (*level.areas, *(level.solid_parts if own in level.own_areas else ())):
                far, is_solid = part.node, part not in level.areas
                pairs = [(own, far)] * (own in level.own_areas) + [(far, own)] * (not is_solid)
                for area, other in pairs:
                    layers = heap.plain(other, "collision_layer")
                    if layers is None:
                        layers = sum(
                            {
                                1 << n - 1
                                for made in part.shapes.values()
                                for each in made
                                for n in each.get("collision_layer", [1])
                            }
                        )
                    is_changeable = heap.anatomy["layers_change"] and heap.is_a(
                        other, "CollisionObject"
                    )
                    if not (
                        heap.plain(area, "collision_mask") & layers or is_changeable
                    ) or not any(part.shapes.values()):
                        continue
                    made = Object("Overlap", members.path_title(heap, area) + "." + other.name)
                    given = {
                        "area": area,
                        "other": other,
                        "own": own,
                        "far": far,
                        "solids": part.name if is_solid else None,
                    }
                    made.given = {name: of_atom(value) for name, value in given.items()}
                    found.append(made)
                    watched.setdefault(area, []).append(of_atom(made))
        for area, overlaps in watched.items():
            area.given["_overlaps"] = of_atom(self.program.constant_list("overlaps", overlaps))
        return found

    def _singleton(self, w: Writer, name: str) -> Value:
        return w.evaluate(syntax.Node("name", 0, name))

    def _begin(self, w: Writer, is_physics: bool) -> Value:
        """Gives the step's `delta`."""
        if self.heap.is_a(self.heap.player, "CharacterBody"):
            w.engine(self.heap.player, "_load")
        engine = self._singleton(w, "Engine")

        def begin_frame() -> None:
            w.set(engine, "_frame_scale", w.get(engine, "time_scale"))
            w.set(engine, "_in_physics", _NO)
            place = self.heap.place_of(self.heap.player)
            self.events = self.program.instance(
                "events", lambda: Instance("deliver_input", place, "play", self._deliver_input)
            )
            w.run(self.events)

        w.when(terms.negation(w.truth(w.read(self._is_delivered))), begin_frame)
        w.store(self._is_delivered, of_python(is_physics))
        w.set(engine, "_in_physics", of_python(is_physics))
        return w.call(engine, "_delta")

    def _physics(self, w: Writer) -> None:
        delta = self._begin(w, is_physics=True)
        for overlap in self._overlaps:
            w.place = self.heap.place_of(overlap.given["area"].atom)
            w.engine(overlap, "_do_report")
        for part in self.level.solid_parts:
            w.place = self.heap.place_of(part.node)
            if part.node in self.level.shapes:
                w.engine(part.node, "_do_switch_solids")
            elif self.heap.is_a(part.node, "Spatial"):
                w.engine(part.node, "_do_stay_put")
        self._step(w, delta, is_physics=True)
        if self.level.has_late_solids:
            is_first = terms.var(self.program.native(_IGNORES_LATE))
            w.when(is_first, partial(self._assign_native, w, _IGNORES_LATE, _NO))
        for overlap in self._overlaps:
            w.place = self.heap.place_of(overlap.given["area"].atom)
            w.engine(overlap, "_do_sense")
        for danger in self.level.dangers:
            self._guard(w, danger.trigger, danger.gap, danger.after)
        self._end(w)

    def _guard(self, w: Writer, trigger: str, gap: terms.Gap, after: float) -> None:
        w.place = gap.place
        is_late = (
            terms.compare(">", terms.var(self.program.native("time")), terms.const(after))
            if after
            else terms.TRUE
        )
        is_there = w.truth(
            w.call(self._singleton(w, "Twin"), "run", of_atom("overlaps"), of_atom(trigger))
        )
        w.when(terms.all_of(is_there, is_late), lambda: w.refuse(gap))

    def _process(self, w: Writer) -> None:
        self._step(w, self._begin(w, is_physics=False), is_physics=False)
        w.subroutine("unknown signals", "untranslated_signals", w.place, self._emit_untranslated)
        self._end(w)
        self._find_state(w)

    def _end(self, w: Writer) -> None:
        w.place = self.heap.place_of(self.heap.player)
        if self.heap.is_a(self.heap.player, "CharacterBody"):
            w.engine(self.heap.player, "_save")

    def _step(self, w: Writer, delta: Value, is_physics: bool) -> None:
        heap, kind = self.heap, "physics_" if is_physics else ""
        flag = of_python(is_physics)
        w.place = heap.place_of(heap.player)
        signals.emit(w, Signal(heap.tree, "physics_frame" if is_physics else "process_frame"), [])
        w.watch(self.program.made)
        made = list(self.program.made.entries)
        timers = [each for each in made if isinstance(each, Object) and each.class_name == "Timer"]
        nodes = sorted(
            [*heap.nodes, *timers], key=lambda node: heap.plain(node, f"process_{kind}priority", 0)
        )
        due = []
        # The engine lists the nodes that process before it runs any.
        for node in nodes:
            ticks = bool(members.in_stand_in(heap.stand_in_classes(node.class_name), "_tick"))
            runs = _has(w, node, f"_{kind}process")
            if ticks or runs or heap.is_a(node, "RemoteTransform"):
                listed = w.truth(w.engine(node, "_ticks", flag)) if ticks else terms.FALSE
                if runs:
                    listed = terms.any_of(listed, w.truth(w.engine_get(node, f"_{kind}processing")))
                due.append((node, w.pin_term(listed), ticks, runs))
        for node, listed, ticks, runs in due:
            w.place = heap.place_of(node) if node.parent else w.place
            with w.within(node):
                may_run = terms.all_of(listed, w.truth(w.engine(node, "can_process")))
                w.when(may_run, partial(self._run_node, w, node, delta, flag, ticks, runs))
        for node in (node for node, *_ in due if heap.is_a(node, "RemoteTransform")):
            w.place = heap.place_of(node)
            w.engine(node, "_follow")
        w.place = heap.place_of(heap.player)
        flush = partial(
            w.subroutine, "flush", "run_deferred_calls", w.place, signals.flush_deferred
        )
        flush()
        for class_name in ("SceneTreeTimer", "Tween"):
            things = [
                each for each in made if isinstance(each, Object) and each.class_name == class_name
            ]
            for thing, count in [
                (each, w.pin(w.engine(each, "_count_due", flag))) for each in things
            ]:
                w.place = thing.made_at or w.place
                w.when(w.truth(count), partial(w.engine, thing, "_do_run", count, delta))
        w.place = heap.place_of(heap.player)
        flush()

    @staticmethod
    def _run_node(
        w: Writer, node: Object, delta: Value, flag: Value, ticks: bool, runs: bool
    ) -> None:
        kind = "physics_" if flag.constant else ""
        if ticks:
            w.when(w.truth(w.engine(node, "_ticks", flag)), lambda: w.engine(node, "_tick", delta))
        if runs:
            is_on = w.truth(w.engine_get(node, f"_{kind}processing"))
            w.when(is_on, lambda: _notify(w, node, f"_{kind}process", delta))

    def _emit_untranslated(self, w: Writer) -> None:
        """A signal that the stand-in lacks may come at any time, for all that is known."""
        for node in self.heap.nodes:
            for name, *_ in node.data.get("connections", ()):
                self.program.listeners(Signal(node, name))
        w.watch(self.program.signals)
        for signal in list(self.program.signals.entries):
            assert isinstance(signal, Signal)
            declarer = self.heap.declarer(signal.source.class_name, "signals", signal.name)
            if (
                declarer.replace("2D", "").replace("3D", "") not in _EMITTERS
                or not signal.source.parent
            ):
                continue
            w.place = self.heap.place_of(signal.source)
            if gap := untranslated_signal(w, signal):
                with w.within(signal):
                    may_come = terms.all_of(
                        w.truth(w.engine(signal.source, "can_process")), terms.gap(gap)
                    )
                    w.when(may_come, partial(signals.emit, w, signal, [of_atom(gap)], True))

    def _event(self, w: Writer, class_name: str) -> Object:
        if class_name not in self._event_objects:
            self._event_objects[class_name] = Object(
                class_name, "event" if class_name == "InputEventAction" else class_name
            )
        return self._event_objects[class_name]

    def _deliver_input(self, w: Writer) -> None:
        def send(class_name: str, action: str, strength: Value, code: int) -> None:
            event = of_atom(self._event(w, class_name))
            for name, value in (
                ("action", of_atom(action)),
                ("strength", strength),
                ("_code", of_python(code)),
            ):
                w.set(event, name, value)
                event.atom.cells[False, name].scope = "shared"
            w.run(self._dispatcher(), [event])

        def deliver(name: str, kind: str, control: str | int, strength: Value) -> None:
            w.store(self.held[name], strength)
            is_action = isinstance(control, str)
            send(
                _EVENT_CLASSES[kind],
                str(control) if is_action else "",
                strength,
                0 if is_action else int(control),
            )

        for name, kind, control, is_used in self.heap.anatomy["controls"]:
            if is_used and kind in _EVENT_CLASSES:
                if name not in self.held:
                    self.held[name] = self.program.new_cell(f"held.{name}", of_python(0.0))
                strength = of_term("float", terms.var(self.program.native(f"event:input.{name}")))
                has_changed = terms.compare("!=", strength.term, w.read(self.held[name]).term)
                with w.within(name):
                    w.when(has_changed, partial(deliver, name, kind, control, strength))
        moves = w.truth(w.call(self._singleton(w, "Input"), "_motion"))
        w.when(moves, partial(send, "InputEventMouseMotion", "", of_python(0.0), 0))

    def _dispatcher(self) -> Instance:
        def build(w: Writer) -> None:
            event = w.read(instance.arguments[0])
            root = of_atom(self.heap.root)
            w.set(root, "_is_handled", _NO)
            self.heap.root.cells[False, "_is_handled"].scope = "shared"
            key = of_atom(self._event(w, "InputEventKey"))
            for handler in _HANDLERS:
                is_for_it = (
                    terms.compare("==", event.tag, key.tag) if "key" in handler else terms.TRUE
                )
                for node in reversed(self.heap.nodes):
                    if node.script and _has(w, node, handler):
                        takes = [
                            w.truth(w.engine(node, "can_process")),
                            w.truth(w.engine_get(node, f"_takes{handler}")),
                        ]
                        is_open = terms.negation(w.truth(w.get(root, "_is_handled")))
                        given = key if "key" in handler else event
                        w.when(
                            terms.all_of(is_for_it, is_open, *takes),
                            partial(_notify, w, node, handler, given),
                        )

        def make() -> Instance:
            made = Instance("send_event", self.heap.place_of(self.heap.player), "play", build)
            made.arguments = [Cell("which", "local")]
            return made

        instance = self.program.instance("send_event", make)
        return instance

    def _find_state(self, w: Writer) -> None:
        for name, holder_name, member_name, _ in self.heap.anatomy["watches"]:
            holder = self.heap.objects[self.heap.anatomy["holders"][holder_name]]
            with w.as_script():
                member = members.find(w, holder, member_name) if name == "state" else None
                if isinstance(member, members.Member):
                    self.state = members.cell_of(w, holder, member)

    def held_vars(self) -> dict[str, Var]:
        return {name: var for name, cell in self.held.items() for var in cell.varying().values()}
