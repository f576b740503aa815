"""An actor's `script`: its functions, arrays and timers."""

from __future__ import annotations

import re

from feelbench.exporting.scripts import Scripts
from feelbench.exporting.source import Node, nodes_in, refuse, statements_in
from feelbench.exporting.syntax import Lines
from feelbench.exporting.terms import Term

_HEADER = re.compile(r"def\s+(\w+)\s*\((.*?)\)\s*(?:->\s*(\S+?))?\s*:")
_REFUSED = {
    r"use\s+engine_numbers": "a script with an engine's numbers came from one, and is not exported",
    r"(.*[:;])?\s*wait\s": "`wait` cannot be exported; use a timer, or a transition's `after`",
    r"def\s.*->\s*\{": "a function with several results cannot be exported",
}


class Module:
    def __init__(self, scripts: Scripts) -> None:
        self.scripts, self.source = scripts, scripts.source
        self.program = scripts.program
        for line in self.source["script"]:
            for pattern, cause in _REFUSED.items():
                if re.match(pattern, line["text"].partition("#")[0]):
                    refuse(line, cause)
        self._headers = {found[1]: found for found in self._declared(_HEADER.pattern)}

    def _declared(self, pattern: str) -> list[re.Match[str]]:
        lines = self.source["script"]
        return [found for line in lines if (found := re.match(pattern, line["text"]))]

    def _kind(self, word: str) -> str:
        kinds = {"vec2": "vec2", "vec3": "vec3", "vector": f"vec{self.source['dims']}"}
        return kinds.get(word.strip(), "number")

    def count_down(self) -> Lines:
        a, lines = self.program.algebra, []
        for found in self._declared(r"var\s+(\w+)\s*:\s*timer"):
            timer = self.scripts.variable(found[1])
            left = a.subtract(timer, self.program.own("dt"))
            is_running = a.compare(">", left, self.program.slack())
            lines += self.program.set(timer, a.choose(is_running, left, a.number(0)))
        return lines

    def call(self, scripts: Scripts, node: Node) -> Term | Lines | None:
        name, a = node["text"], self.program.algebra
        if name not in self._headers and "[]" not in name:
            return None
        given = [a.as_number(scripts.term(each)) for each in node["children"]]
        if name in self._headers:
            result = self._kind(word) if (word := self._headers[name][3]) else "void"
            text = f"{self._function(name, result)}({', '.join(each.text for each in given)})"
            return self.program.syntax.do(text) if result == "void" else Term(text, result)
        array = self._array(name.partition("[")[0])
        item = Term(f"{array.text}[{a.call('whole', 'number', given[0]).text}]", array.kind)
        return self.program.set(item, given[1]) if name.endswith("=") else item

    def _array(self, name: str) -> Term:
        """Its kind is that of its items."""
        channels = self.source["channels"]
        count = sum(each.startswith(f"{name}._") for each in channels)
        items = [self.program.algebra.literal(channels[f"{name}._{i}"]) for i in range(count)]

        def lines(own: str) -> Lines:
            texts = [each.text for each in items]
            return self.program.syntax.array_field(own, items[0].kind, texts)

        return self.program.declare("field", "field", f"array {name}", name, items[0].kind, lines)

    def _function(self, name: str, result: str) -> str:
        script = self.source["functions"][name]
        nodes = (node for each in statements_in(script) for node in nodes_in(each["value"]))
        read = {node["text"][: node["stem"]] for node in nodes if node["is_local"]}
        arguments = {}
        for written in filter(str.strip, self._headers[name][2].split(",")):
            text, _, word = (each.strip() for each in written.partition(":"))
            # GDScript's linter wants an argument that is not used to look like a field.
            own = self.program.name("local" if text in read else "field", f"let {text} 0", text)
            arguments[text] = Term(own, self._kind(word))
        listed = [(each.text, each.kind) for each in arguments.values()]
        return self.program.function(
            f"def {name}", name, lambda: self.scripts.body(script, arguments), listed, result
        )
