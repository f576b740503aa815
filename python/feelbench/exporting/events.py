"""A machine's events: their signals, their queues, and running each to completion."""

from __future__ import annotations

from collections.abc import Callable

from feelbench.exporting.program import Program
from feelbench.exporting.source import Source, nodes_in, scripts_in, statements_in
from feelbench.exporting.syntax import Lines
from feelbench.exporting.terms import Term


def _matches(event: str, prefix: str) -> bool:
    return not prefix or event == prefix or event.startswith(prefix + ".")


class Events:
    def __init__(self, program: Program, source: Source) -> None:
        self.program = program
        self.syntax = program.syntax
        transitions = [each for state in source["states"] for each in state["transitions"]]
        prefixes = [prefix for each in transitions for prefix in each["on"]]
        known = dict.fromkeys([*source["events"], *filter(None, prefixes)])
        self.heard = [name for name in known if any(_matches(name, each) for each in prefixes)]
        self.has_eventless = any(not each["on"] for each in transitions)
        self.has_cues = any(clip["cues"] for clip in source["clips"])
        self.is_plain = not transitions and not self.has_cues
        # Those that the class sends by itself. The rest are left to the game.
        self.produced: set[str] = set()
        # Set by the chart: a call that offers an event to the states, and one that runs the cues.
        self.offer: Callable[[str], str] = str
        self.run_cues: Callable[[], Lines] = list
        calls = [
            node
            for script in scripts_in(source)
            for statement in statements_in(script)
            for node in nodes_in(statement["value"])
            if node["kind"] == "call" and node["text"] in ("raise", "send")
        ]
        self._announced = {node["children"][0]["text"] for node in calls}
        self._announced |= {
            each for clip in source["clips"] for cue in clip["cues"] for each in cue["raised"]
        }
        self._announced |= {"landed", "left_ground"}

    def member(self, name: str) -> str:
        self.program.member("Event", "", "none")
        return self.program.member("Event", name)

    def test(self, event: Term, prefixes: list[str]) -> Term:
        a = self.program.algebra
        if prefixes == [""]:
            return a.compare("!=", event, Term(self.member("")))
        names = [name for name in self.heard if any(_matches(name, each) for each in prefixes)]
        return a.join(
            "or", [a.compare("==", event, Term(self.member(name))) for name in names or [""]]
        )

    def announce(self, name: str) -> Lines:
        """`jumped.wall` is a `jumped` too."""
        self.produced.add(name)
        signals = sorted(each for each in self._announced if _matches(name, each))
        return [line for each in signals for line in self.program.emit(each, each)]

    def queue(self, name: str, is_raised: bool = True) -> Lines:
        """For scripts, during which the machine is always busy."""
        lines = self.announce(name)
        if name in self.heard:
            waiting = self.program.own_list("raised" if is_raised else "sent", "Event")
            lines += self.syntax.do(self.program.use("append", waiting, self.member(name)))
        return lines

    def dispatch(self, name: str) -> Lines:
        lines = self.announce(name)
        if name in self.heard:
            lines += self.syntax.do(f"{self.send()}({self.member(name)})")
        return lines

    def busy(self, lines: Lines, has_moved: bool = False) -> Lines:
        """Runs the lines, and then all that they have raised."""
        if self.is_plain:
            return lines
        is_busy = self.program.set(
            self.program.own_flag("is busy"), self.program.algebra.flag(True)
        )
        return (
            is_busy * bool(lines)
            + lines
            + self.syntax.do(f"{self._settle()}({str(has_moved).lower()})")
        )

    def send(self) -> str:
        program, event = self.program, self.program.local("trigger", "Event")

        def body() -> Lines:
            sent, is_busy = program.own_list("sent", "Event"), program.own_flag("is busy")
            lines = self.syntax.do(program.use("append", sent, event))
            return lines + self.syntax.when(program.algebra.invert(is_busy).text, self.busy([]))

        meaning = "Offers an event to the active states."
        return program.function(
            "own send", "send", body, [(event.text, "Event")], meaning=meaning, role="command"
        )

    def _settle(self) -> str:
        program, syntax, a = self.program, self.syntax, self.program.algebra
        moved = program.local("has moved", "flag")

        def take(text: str) -> tuple[str, Lines]:
            waiting, event = program.own_list(text, "Event"), program.local("next event", "Event")
            lines = syntax.local(event.text, "Event", program.use("first", waiting))
            lines += syntax.do(program.use("drop_first", waiting))
            return program.use("has_any", waiting), lines + syntax.assign(
                moved.text, self.offer(event.text)
            )

        def body() -> Lines:
            is_busy = program.own_flag("is busy")
            branches = [take("raised"), take("sent")]
            if self.has_cues:
                cues = self.run_cues() + program.set(moved, a.flag(False))
                branches.insert(1, (program.own_flag("has cues due").text, cues))
            eventless = a.join("and", [moved, Term(self.offer(self.member("")), "flag")])
            turn = syntax.when(eventless.text, syntax.do("continue")) + syntax.chain(
                branches, syntax.do("break")
            )
            loop = syntax.block(syntax.head("while", "true"), turn)
            return program.set(is_busy, a.flag(True)) + loop + program.set(is_busy, a.flag(False))

        meaning = (
            "Takes transitions that need no event, and handles waiting events, until none is left."
        )
        return program.function(
            "own settle", "settle", body, [(moved.text, "flag")], meaning=meaning
        )
