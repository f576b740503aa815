"""What a machine does as time passes: `since`, clips and delayed events."""

from __future__ import annotations

from dataclasses import replace

from feelbench.exporting.events import Events
from feelbench.exporting.scripts import Scripts
from feelbench.exporting.source import Node
from feelbench.exporting.syntax import Lines, quoted, words_of
from feelbench.exporting.terms import Term

_LONG_AGO = 1e9


class Timing:
    def __init__(self, scripts: Scripts, events: Events) -> None:
        self.scripts, self.events = scripts, events
        self.program = scripts.program
        self.syntax, self.a = self.program.syntax, self.program.algebra
        self._timers: dict[str, tuple[Term, Term]] = {}
        self._delays = False
        events.run_cues = lambda: self.program.run("run cues", self._cues)

    def call(self, scripts: Scripts, node: Node) -> Term | Lines | None:
        name, given = node["text"], node["children"]
        if name == "since":
            return self._since(scripts.condition(given[0]))
        if name == "play":
            return self.syntax.do(f"{self._play()}({self._clip(given[0]['text'])})")
        if name == "stop_clip":
            return self._stop() if scripts.source["clips"] else []
        if name == "cancel" or (name == "send" and given[1:]):
            return self._delayed(name, given)
        if name in ("raise", "send"):
            return self.events.queue(given[0]["text"], name == "raise")
        return None

    def _since(self, condition: Term) -> Term:
        if condition.text not in self._timers:
            plain = [
                word
                for word in words_of(condition.text)
                if word not in ("input", "is", "action", "just", "in", "state", "get", "key")
            ]
            key, text = f"own since {condition.text}", " ".join(["since", *plain[:4]])
            timer = self.program.field(key, text, self.a.number(_LONG_AGO))
            self._timers[condition.text] = condition, timer
        return replace(self._timers[condition.text][1], is_time=True)

    def sample(self) -> Lines:
        """Only once all scripts have been written."""
        lines: Lines = []
        for condition, timer in self._timers.values():
            later = self.a.add(timer, self.program.own("dt"))
            lines += self.program.set(timer, self.a.choose(condition, self.a.number(0), later))
        return lines

    def _delayed(self, name: str, given: list[Node]) -> Lines:
        self._delays = True
        label = quoted(given[2 if given[2:] else 0]["text"])
        if name == "cancel":
            return self.syntax.do(f"{self.syntax.name('method', 'cancel delayed')}({label})")
        if given[0]["text"] not in self.events.heard:
            return []
        self.events.produced.add(given[0]["text"])
        seconds = self.a.as_number(self.scripts.term(given[1])).text
        listed = f"{self.events.member(given[0]['text'])}, {seconds}, {label}"
        return self.syntax.do(f"{self.syntax.name('method', 'send delayed')}({listed})")

    def delays(self) -> tuple[Lines, Lines]:
        """What counts them down, and what sends those that are due."""
        if not self._delays:
            return [], []
        self.program.slack()
        self.events.send()
        names = (self.syntax.name("method", each) for each in ("age delayed", "send due"))
        age, send = (self.syntax.do(f"{name}()") for name in names)
        return age, send

    def _clip(self, name: str) -> str:
        self.program.member("Clip", "", "none")
        return self.program.member("Clip", name)

    def playing(self) -> Term:
        return self.program.own("clip", Term(self._clip(""), "Clip"), "public")

    def _timed(self) -> bool:
        return any(clip["frames"] or clip["cues"] for clip in self.scripts.source["clips"])

    def _cues_due(self, is_due: bool) -> Lines:
        if not self.events.has_cues:
            return []
        return self.program.set(self.program.own_flag("has cues due"), self.a.flag(is_due))

    def _play(self) -> str:
        program, started = self.program, self.program.local("started", "Clip")

        def body() -> Lines:
            lines = self.syntax.assign(self.playing().text, started.text)
            if self._timed():
                lines += program.set(program.own("clip frame", role="public"), self.a.number(1))
                lines += program.set(program.own("frames due"), self.a.number(0))
                lines += program.set(program.own_flag("is clip new"), self.a.flag(True))
            return (
                lines
                + self._cues_due(True)
                + program.emit("own clip", "clip started", ("started", started))
            )

        return program.function("own play", "play", body, [(started.text, "Clip")])

    def _stop(self) -> Lines:
        lines = self.syntax.assign(self.playing().text, self._clip("")) + self._cues_due(False)
        frame = self.program.own("clip frame", role="public")
        return lines + self.program.set(frame, self.a.number(0))

    def age_clip(self) -> Lines:
        return (
            self.program.set(self.program.own_flag("is clip new"), self.a.flag(False))
            if self._timed()
            else []
        )

    def advance_clip(self) -> Lines:
        program, syntax, a = self.program, self.syntax, self.a
        kinds = {"frames passed": "number", "last frame": "number", "is loop": "flag"}
        if not self._timed():
            return []
        given = passed, last, is_loop = [program.local(*each) for each in kinds.items()]

        def run() -> Lines:
            due, frame, one = (
                program.own("frames due"),
                program.own("clip frame", role="public"),
                a.number(1),
            )
            is_old = a.invert(program.own_flag("is clip new"))
            is_last = a.compare("==", frame, last)
            ended = self._stop() + self.events.dispatch("clip_end") + syntax.do("return")
            turn = program.set(due, one, "-") + syntax.when(
                a.join("and", [is_last, a.invert(is_loop)]).text, ended
            )
            turn += program.set(frame, a.choose(is_last, one, a.add(frame, one)))
            if self.events.has_cues:
                turn += self._cues_due(True) + self.events.busy([])
            is_playing = a.compare("!=", Term(self.playing().text), Term(self._clip("")))
            is_due = a.join(
                "and", [is_old, is_playing, a.compare(">=", due, a.subtract(one, program.slack()))]
            )
            lines = syntax.when(is_old.text, program.set(due, passed, "+"))
            return lines + syntax.block(syntax.head("while", is_due.text), turn)

        def choose() -> Lines:
            name = program.function(
                "own run clip", "run clip", run, [(each.text, each.kind) for each in given]
            )
            cases = []
            for clip in self.scripts.source["clips"]:
                if clip["frames"] or clip["cues"]:
                    rate = (
                        a.product(program.own("dt"), "*", a.number(clip["hz"]))
                        if clip["hz"]
                        else a.number(1)
                    )
                    listed = rate.text, a.number(clip["frames"]).text, a.flag(clip["loop"]).text
                    cases.append(
                        ([self._clip(clip["name"])], syntax.do(f"{name}({', '.join(listed)})"))
                    )
            return syntax.switch(self.playing().text, cases)

        return program.run("advance clip", choose)

    def _cues(self) -> Lines:
        a, program = self.a, self.program
        cues = []
        for clip in self.scripts.source["clips"]:
            for frame in dict.fromkeys(cue["frame"] for cue in clip["cues"]):
                body: Lines = []
                for cue in (each for each in clip["cues"] if each["frame"] == frame):
                    body += self.scripts.actions(f"cue {clip['name']} {frame}", cue["lines"])
                    body += [line for each in cue["raised"] for line in self.events.queue(each)]
                is_clip = a.compare("==", Term(self.playing().text), Term(self._clip(clip["name"])))
                is_frame = a.compare(
                    "==", program.own("clip frame", role="public"), a.number(frame)
                )
                cues.append((a.join("and", [is_clip, is_frame]).text, body))
        return self._cues_due(False) + self.syntax.chain(cues, [])
