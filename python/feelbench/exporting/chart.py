"""A statechart as functions: for each state, one to enter it, one to leave it, and its own lists.

All that the interpreter works out as it runs, such as which states a transition leaves, is worked
out here instead.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from feelbench.exporting.events import Events
from feelbench.exporting.scripts import Scripts
from feelbench.exporting.source import Node, Script, Transition, nodes_in, statements_in
from feelbench.exporting.syntax import Lines
from feelbench.exporting.terms import Term

_ROOT = 0


class Chart:
    def __init__(self, scripts: Scripts, events: Events) -> None:
        self.scripts, self.events = scripts, events
        self.program = scripts.program
        self.syntax, self.a = self.program.syntax, self.program.algebra
        self.states = scripts.source["states"]
        self._real = [
            i for i, each in enumerate(self.states) if i and "history" not in each["type"]
        ]
        self._leaves = [i for i in self._real if not self.states[i]["children"]]
        self._transitions = [each for state in self.states for each in state["transitions"]]
        self._is_parallel = any(each["type"] == "parallel" for each in self.states)
        self._can_stop = any(
            self.states[i]["type"] == "final" for i in self.states[_ROOT]["children"]
        )
        self._timed = self._find_timed()
        self._writing = _ROOT
        for state in self._real:
            self._member(state)
        events.offer = self._offer

    def _find_timed(self) -> set[int]:
        timed = set()
        for index, state in enumerate(self.states):
            scripts = [*state["lists"].values(), state["initial_actions"]]
            for each in state["transitions"]:
                scripts += [each["guard"], each["after"], each["actions"]]
            if index == _ROOT:
                scripts += [each["condition"] for each in self.scripts.source["rules"]]
            for statement in (each for script in scripts for each in statements_in(script)):
                calls = (
                    each for each in nodes_in(statement["value"]) if each["text"] == "state_time"
                )
                timed |= {self._named(each) if each["children"] else index for each in calls}
        return timed

    def _named(self, call: Node) -> int:
        return [each["name"] for each in self.states].index(call["children"][0]["text"], 1)

    def _member(self, state: int) -> str:
        return self.program.member("State", self.states[state]["name"])

    def _title(self, state: int) -> str:
        return self.states[state]["name"] if state else "machine"

    def _contains(self, outer: int, inner: int) -> bool:
        return outer < inner < self.states[outer]["end"]

    def _flags(self, text: str) -> Term:
        lines = partial(self.syntax.array_field, kind="flag", items=["false"] * len(self._real))
        return self.program.declare("field", "field", f"own {text}", text, "list", lines)

    def _flag_of(self, text: str, state: int) -> Term:
        return Term(self.program.use("flag_of", self._flags(text), self._member(state)), "flag")

    def _is_active(self, state: int) -> Term:
        asked = self.program.local("asked", "State")

        def body() -> Lines:
            return self.syntax.do(
                f"return {self.program.use('flag_of', self._flags('active'), asked)}"
            )

        meaning = "Whether that state, or one inside it, is active."
        name = self.program.function(
            "own in state", "in state", body, [(asked.text, "State")], "flag", meaning, "command"
        )
        return Term(f"{name}({self._member(state)})", "flag")

    def _age(self, state: int) -> Term:
        return self.program.field(
            f"own age {state}",
            f"time in {self._title(state) if state else 'state'}",
            self.a.number(0),
        )

    def _delay(self, transition: Transition) -> Term:
        return self.program.field(
            f"own delay {transition['index']}",
            f"{self._title(transition['source'])} delay",
            self.a.number(0),
        )

    def call(self, _: Scripts, node: Node) -> Term | None:
        if node["text"] in ("in_state", "In"):
            state = self._named(node)
            return self._is_active(state) if state in self._real else self.a.flag(False)
        if node["text"] == "state_time":
            return replace(
                self._age(self._named(node) if node["children"] else self._writing), is_time=True
            )
        return None

    def _actions(self, state: int, text: str, script: Script) -> Lines:
        self._writing = state
        return self.scripts.actions(text, script)

    def _value(self, state: int, script: Script) -> Term:
        self._writing = state
        return self.scripts.value(script)

    def _run(self, verb: str, state: int, body: partial[Lines]) -> Lines:
        name = self.program.function(f"{verb} {state}", f"{verb} {self._title(state)}", body)
        return self.syntax.do(f"{name}()")

    def start(self) -> Lines:
        lines = self._entered(_ROOT) + self._inside(_ROOT, [])
        return self.events.busy(lines, True) if lines or self.events.has_eventless else []

    def pass_time(self) -> Lines:
        dt, lines = self.program.own("dt"), []
        for state in sorted(self._timed):
            older = self.program.set(self._age(state), dt, "+")
            lines += self.syntax.when(self._is_active(state).text, older) if state else older
        delayed = (each for each in self._transitions if each["after"])
        return lines + [
            line for each in delayed for line in self.program.set(self._delay(each), dt, "-")
        ]

    def phase(self, name: str) -> Lines:
        """A state that is entered on the way waits for the next time."""
        listed = [i for i in [_ROOT, *self._real] if self.states[i]["lists"][name]]

        def own(state: int) -> Lines:
            self._writing = state
            return self.scripts.body(self.states[state]["lists"][name])

        def body() -> Lines:
            lines = []
            if any(listed):
                lines = self.syntax.do(
                    self.program.use("copy", self._flags("was active"), self._flags("active"))
                )
            for state in listed:
                run = self.events.busy(self._run(name, state, partial(own, state)))
                tests = (
                    [self._flag_of("was active", state), self._is_active(state)] if state else []
                )
                tests += (
                    [self.a.invert(self.program.own_flag("has stopped"))] if self._can_stop else []
                )
                lines += self.syntax.when(self.a.join("and", tests).text, run) if tests else run
            return lines

        if not listed:
            return []
        return self.program.run(
            f"run {name}",
            partial(own, _ROOT) if self.events.is_plain and listed == [_ROOT] else body,
        )

    def _entered(self, state: int) -> Lines:
        program, own, lines = self.program, self.states[state], []
        if state:
            lines = program.set(self._flag_of("active", state), self.a.flag(True))
        if state in self._leaves:
            first = Term(self._member(self._leaves[0]), "State")
            entered = Term(self._member(state), "State")
            lines += self.syntax.assign(program.own("state", first, "public").text, entered.text)
            lines += program.set(self._age(_ROOT), self.a.number(0)) if _ROOT in self._timed else []
            lines += program.emit("own state", "state entered", ("entered", entered))
        lines += self._actions(state, f"begin {self._title(state)}", own["lists"]["enter"])
        for each in own["transitions"]:
            if each["after"]:
                lines += program.set(self._delay(each), self._value(state, each["after"]))
        return lines + (self._finish(state) if own["type"] == "final" else [])

    def _enter(self, state: int) -> Lines:
        return self._run("enter", state, partial(self._entered, state))

    def _is_done(self, state: int) -> Term:
        children = self.states[state]["children"]
        if self.states[state]["type"] == "parallel":
            return self.a.join("and", [*map(self._is_done, children)])
        finals = [state, *children]
        return self.a.join(
            "or", [self._is_active(i) for i in finals if self.states[i]["type"] == "final"]
        )

    def _finish(self, state: int) -> Lines:
        parent = self.states[state]["parent"]
        if parent == _ROOT:
            lines = [
                line
                for i in (state, _ROOT)
                for line in self._actions(
                    i, f"end {self._title(i)}", self.states[i]["lists"]["exit"]
                )
            ]
            return lines + self.program.set(self.program.own_flag("has stopped"), self.a.flag(True))
        lines = self.events.queue(f"done.state.{self.states[parent]['name']}")
        while (parent := self.states[parent]["parent"]) and self.states[parent][
            "type"
        ] == "parallel":
            is_done, done = (
                self._is_done(parent),
                self.events.queue(f"done.state.{self.states[parent]['name']}"),
            )
            lines += (
                self.syntax.when(is_done.text, done) if done and is_done.constant is None else []
            )
        return lines

    def _inside(self, state: int, targets: list[int]) -> Lines:
        """Enters the states below one that is active, on the way to those of `targets`."""
        own, lines = self.states[state], []
        targets = [each for each in targets if self._contains(state, each)]
        if not targets:
            targets = own["initial"]
            lines = self._actions(state, f"start {self._title(state)}", own["initial_actions"])
        if history := next((each for each in targets if each in own["histories"]), None):
            return lines + self._run("resume", history, partial(self._resume, history))
        for child in own["children"]:
            if own["type"] == "parallel" or any(
                each == child or self._contains(child, each) for each in targets
            ):
                lines += self._enter(child) + self._inside(child, targets)
        return lines

    def _memory(self, history: int) -> str:
        return f"memory of {self._title(history)}"

    def _resume(self, history: int) -> Lines:
        own = self.states[history]

        def recall(state: int) -> Lines:
            ways = [
                (
                    self._flag_of(self._memory(history), child).text,
                    self._enter(child)
                    + (recall(child) if own["type"] == "deep_history" else self._inside(child, [])),
                )
                for child in self.states[state]["children"]
            ]
            is_parallel = self.states[state]["type"] == "parallel"
            return (
                [line for _, way in ways for line in way]
                if is_parallel
                else self.syntax.chain(ways, [])
            )

        usual = self._actions(
            history, f"start {own['name']}", own["initial_actions"]
        ) + self._inside(own["parent"], own["initial"])
        if own["parent"] == _ROOT:
            return usual
        return self.syntax.when(
            self._flag_of(self._memory(history), own["parent"]).text, recall(own["parent"]), usual
        )

    def _exit(self, state: int) -> Lines:
        def body() -> Lines:
            own, lines = self.states[state], []
            for history in own["histories"]:
                lines += self.syntax.do(
                    self.program.use(
                        "copy", self._flags(self._memory(history)), self._flags("active")
                    )
                )
            lines += self._leave_inside(state)
            lines += self._actions(state, f"end {own['name']}", own["lists"]["exit"])
            if state in self._timed:
                lines += self.program.set(self._age(state), self.a.number(0))
            return lines + self.program.set(self._flag_of("active", state), self.a.flag(False))

        return self._run("exit", state, partial(body))

    def _leave_inside(self, state: int) -> Lines:
        children = self.states[state]["children"]
        if self.states[state]["type"] == "parallel" or len(children) == 1:
            return [line for child in reversed(children) for line in self._exit(child)]
        return self.syntax.chain(
            [(self._is_active(child).text, self._exit(child)) for child in children], []
        )

    def _leave(self, transition: Transition) -> Lines:
        domain, source = transition["domain"], transition["source"]
        if not transition["targets"]:
            is_spent = transition["after"] and not transition["on"]
            return (
                self.program.set(self._delay(transition), self.scripts.maths.infinity())
                if is_spent
                else []
            )
        if domain != source:
            return self._exit(
                next(
                    i
                    for i in self.states[domain]["children"]
                    if i == source or self._contains(i, source)
                )
            )
        lines = self._run("leave inside", domain, partial(self._leave_inside, domain))
        if transition["after"] and not transition["on"]:
            lines += self.program.set(self._delay(transition), self.scripts.maths.infinity())
        return lines

    def _describe(self, transition: Transition) -> str:
        ends = [self._title(each) for each in transition["targets"]]
        return " ".join(
            [
                self._title(transition["source"]),
                *(["to", *ends] if ends else ["on", *transition["on"]]),
            ]
        )

    def _act(self, transition: Transition) -> Lines:
        return self._actions(
            transition["source"], self._describe(transition), transition["actions"]
        )

    def _arrive(self, transition: Transition) -> Lines:
        return (
            self._inside(transition["domain"], transition["targets"])
            if transition["targets"]
            else []
        )

    def _choice(self, transition: Transition) -> str:
        return self.program.member(
            "Transition", str(transition["index"]), self._describe(transition)
        )

    def _admit(self, transition: Transition) -> Lines:
        """Of two that leave the same state the earlier wins, unless the later is inside it."""
        program, chosen = self.program, self.program.own_list("chosen", "Transition")

        def is_rival(other: Transition) -> bool:
            low, high = sorted((other["domain"], transition["domain"]))
            overlaps = low == high or self._contains(low, high)
            return (
                bool(other["targets"] and transition["targets"])
                and overlaps
                and other is not transition
            )

        rivals = [*filter(is_rival, self._transitions)]
        outer = [each for each in rivals if self._contains(each["source"], transition["source"])]
        winners = [
            transition,
            *(
                each
                for each in rivals
                if each not in outer and each["source"] != transition["source"]
            ),
        ]
        is_beaten = self.a.join(
            "or", [Term(program.use("has", chosen, self._choice(each)), "flag") for each in winners]
        )
        lines = [
            line
            for each in outer
            for line in self.syntax.do(program.use("erase", chosen, self._choice(each)))
        ]
        lines += self.syntax.do(program.use("append", chosen, self._choice(transition)))
        return self.syntax.when(self.a.invert(is_beaten).text, lines)

    def _offer_to(self, state: int, event: str) -> Term:
        """A call that tries the state's transitions, and then its ancestors'."""
        while not self.states[state]["transitions"]:
            if state == _ROOT:
                return self.a.flag(False)
            state = self.states[state]["parent"]
        given = self.program.local("trigger", "Event")

        def body() -> Lines:
            branches = []
            for each in self.states[state]["transitions"]:
                tests = [self.events.test(Term(given.text), each["on"])]
                if each["after"]:
                    tests.append(self.a.compare("<=", self._delay(each), self.program.slack()))
                if each["guard"]:
                    self._writing, self.scripts.line = state, each["guard"][0]["line"]
                    tests.append(self.scripts.condition(each["guard"][0]["value"]))
                if (test := self.a.join("and", tests)).constant is None:
                    taken = (
                        self._admit(each)
                        if self._is_parallel
                        else self._leave(each) + self._act(each) + self._arrive(each)
                    )
                    branches.append((test.text, taken))
            above = (
                self._offer_to(self.states[state]["parent"], given.text)
                if state
                else self.a.flag(False)
            )
            passed_on = self.syntax.do(f"return {above.text}")
            return (
                self.syntax.chain(branches, passed_on) + self.syntax.do("return true")
                if branches
                else passed_on
            )

        name = self.program.function(
            f"offer {state}", f"{self._title(state)} handles", body, [(given.text, "Event")], "flag"
        )
        return Term(f"{name}({event})", "flag")

    def _offer(self, event: str) -> str:
        program, syntax, given = self.program, self.syntax, self.program.local("trigger", "Event")

        def in_turn() -> Lines:
            if not self._leaves:
                return syntax.do(f"return {self._offer_to(_ROOT, given.text).text}")
            taken = program.local("is taken", "flag")
            cases: dict[str, list[str]] = {}
            for leaf in self._leaves:
                if (call := self._offer_to(leaf, given.text)).constant is None:
                    cases.setdefault(call.text, []).append(self._member(leaf))
            state = program.own("state", Term(self._member(self._leaves[0]), "State"), "public")
            chosen = syntax.switch(
                state.text,
                [(labels, syntax.assign(taken.text, call)) for call, labels in cases.items()],
            )
            return (
                syntax.local(taken.text, "flag", "false")
                + chosen
                + syntax.do(f"return {taken.text}")
            )

        def body() -> Lines:
            stopped = program.own_flag("has stopped").text if self._can_stop else ""
            lines = syntax.when(stopped, syntax.do("return false")) if stopped else []
            return lines + (self._all_at_once(given.text) if self._is_parallel else in_turn())

        meaning = "Takes the transition, if any, that the event sets off."
        arguments = [(given.text, "Event")]
        name = program.function("own handle", "handle", body, arguments, "flag", meaning)
        return f"{name}({event})"

    def _all_at_once(self, event: str) -> Lines:
        """Each region chooses a transition before any is taken."""
        program, syntax = self.program, self.syntax
        chosen, each = (
            program.own_list("chosen", "Transition"),
            program.local("transition", "Transition"),
        )
        lines = syntax.do(program.use("clear", chosen))
        for leaf in self._leaves:
            if (call := self._offer_to(leaf, event)).constant is None:
                lines += syntax.when(self._is_active(leaf).text, syntax.do(call.text))
        for part in (self._leave, self._act, self._arrive):
            cases = [
                ([self._choice(one)], body) for one in self._transitions if (body := part(one))
            ]
            # States are left in the reverse of the order in which they are entered.
            turned = syntax.do(program.use("reverse", chosen)) if part == self._leave else []
            if cases:
                lines += (
                    turned
                    + syntax.for_each(
                        each.text, "Transition", chosen.text, syntax.switch(each.text, cases)
                    )
                    + turned
                )
        return lines + syntax.do(f"return {program.use('has_any', chosen)}")
