"""Turns resolved scripts into the statements and expressions of an engine's language."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from feelbench.exporting.comments import Comments
from feelbench.exporting.maths import Maths
from feelbench.exporting.program import Program
from feelbench.exporting.source import (
    Line,
    Node,
    Script,
    Source,
    Statement,
    nodes_in,
    refuse,
    scripts_in,
    statements_in,
)
from feelbench.exporting.syntax import Lines
from feelbench.exporting.terms import Term

_BY_PARTS = {"*": "times", "/": "over", "//": "floor_div", "%": "modulo", "**": "pow"}
_ENDS = re.compile(r"(return|break|continue)\b")


class Scripts:
    """The names and calls that it does not know itself are left to `names` and `calls`, each of
    which gives None for what is not its own. `aliases` stand in for variables. `owner` keeps the
    names apart from those of other scripts in the same class.
    """

    def __init__(self, program: Program, source: Source, owner: str = "") -> None:
        self.owner = owner
        self.aliases: dict[str, Callable[[], Term]] = {}
        self.program = program
        self.source = source
        self.a = program.algebra
        self.maths = Maths(program, source["dims"])
        self.names: list[Callable[[str, bool], Term | None]] = []
        self.calls: list[Callable[[Scripts, Node], Term | Lines | None]] = []
        self.line: Line = {"text": "", "file": "", "line": 0, "column": 0}
        self._comments = Comments(source)
        self._statements = [each for script in scripts_in(source) for each in statements_in(script)]
        nodes = [node for each in self._statements for node in nodes_in(each["value"])]
        self.read = {node["text"][: node["stem"]] for node in nodes if node["kind"] == "name"}
        self.operands = {
            child["text"]
            for node in nodes
            if node["kind"] in ("arithmetic", "negate", "comparison")
            for child in node["children"]
        }
        self._flags = self._find_flags()
        self._loop_ends: list[Script] = []
        # The locals of the function that is being written, each with all its declarations so far.
        self._locals: dict[str, list[Term]] = {}

    def _find_flags(self) -> set[str]:
        """The variables and locals that are only ever given true or false."""
        given = [each for each in self._statements if each["kind"] in ("assign", "let")]
        flags = {each["target"]["text"] for each in given if each["target"]["size"] == 1}
        flags -= {
            name for name in self.source["vars"] if self.source["channels"][name][0] not in (0, 1)
        }

        def is_flag(node: Node) -> bool:
            if node["kind"] in ("logical", "conditional"):
                return is_flag(node["children"][0]) and is_flag(node["children"][-1])
            known = {"grounded", "on_wall", "on_ceiling", "own_grounded", *flags}
            if node["kind"] == "name":
                is_button = node["text"].startswith("input.") and node["text"].count(".") == 1
                return node["text"] in known or (is_button and node["text"] not in self.operands)
            calls = (
                "pressed",
                "released",
                "in_state",
                "overlaps",
                "test_move",
                "near",
                "hit",
                "true",
                "false",
            )
            return node["kind"] in ("not", "comparison") or node["text"] in calls

        while mixed := flags & {
            each["target"]["text"]
            for each in given
            if each["operation"] or not is_flag(each["value"])
        }:
            flags -= mixed
        return flags

    def variable(self, name: str) -> Term:
        values = self.source["channels"][name]
        initial = self.a.flag(values[0] != 0) if name in self._flags else self.a.literal(values)
        return self.program.field(
            f"var {self.owner} {name}", name, initial, "field" if self.owner else "public"
        )

    def parameter(self, name: str) -> Term:
        own = self.source["params"][name]
        low, high = own["min"], own["max"]
        limits = None if low is None or high is None else (low, high)
        lines = partial(
            self.program.syntax.tunable,
            value=own["value"],
            limits=limits,
            unit=own["unit"],
            meaning=own["description"],
        )
        return self.program.declare(
            "tunable", "public", f"param {self.owner} {name}", name, "number", lines
        )

    def declare_parameters(self) -> None:
        """Together, and ahead of the class's own settings."""
        for name in self.source["params"]:
            if name in self.read and name not in self.source["vars"]:
                self.parameter(name)

    def value(self, script: Script) -> Term:
        """Of a script that is one expression."""
        self.line = script[0]["line"]
        return self.term(script[0]["value"])

    def condition(self, node: Node) -> Term:
        if node["kind"] == "logical":
            return self.a.join(node["text"], [*map(self.condition, node["children"])])
        return self.a.as_flag(self.term(node))

    def term(self, node: Node) -> Term:
        a, kind, children = self.a, node["kind"], node["children"]
        if kind == "number" and node["constant"]:
            is_flag = node["text"] in ("true", "false")
            return a.flag(node["text"] == "true") if is_flag else a.number(node["constant"][0])
        if kind == "name":
            return self._name(node, False)
        if kind == "call":
            called = self._call(node)
            assert isinstance(called, Term)
            return called
        if kind == "conditional":
            condition = self.condition(children[1])
            if condition.constant is not None:
                return self.term(children[0 if condition.constant else 2])
            return a.choose(condition, self.term(children[0]), self.term(children[2]))
        if kind == "logical":
            return self._logical(node)
        if kind == "not":
            return a.invert(self.condition(children[0]))
        given = [*map(self.term, children)]
        if kind == "member":
            return self._member(given[0], node["text"])
        if kind == "negate":
            return a.negate(given[0])
        if kind == "comparison":
            pairs = zip(node["text"].split(), given, given[1:], strict=False)
            return a.join("and", [self._compare(*each) for each in pairs])
        return self._arithmetic(node["text"], *given)

    def _logical(self, node: Node) -> Term:
        """As in Python, it is one of its operands. The second may never have been resolved."""
        first = self.term(node["children"][0])
        if first.constant is not None:
            is_decided = bool(first.constant) == (node["text"] == "or")
            return first if is_decided else self.term(node["children"][1])
        second = self.term(node["children"][1])
        if first.kind == second.kind == "flag":
            return self.a.join(node["text"], [first, second])
        return self.a.choose(first, *((first, second) if node["text"] == "or" else (second, first)))

    def _compare(self, operator: str, left: Term, right: Term) -> Term:
        if (left.is_time or right.is_time) and operator not in ("==", "!="):
            shift = self.a.add if operator in ("<=", ">") else self.a.subtract
            right = shift(right, self.program.slack())
        return self.a.compare(operator, left, right)

    def _arithmetic(self, operator: str, left: Term, right: Term) -> Term:
        if operator in "+-":
            return (self.a.add if operator == "+" else self.a.subtract)(left, right)
        if operator in ("*", "/") and (right.size == 1 or (operator == "*" and left.size == 1)):
            return self.a.product(left, operator, right)
        result = self.maths.call(_BY_PARTS[operator], [left, right])
        assert result is not None
        return result

    def _member(self, term: Term, path: str) -> Term:
        vector = f"vec{self.source['dims']}"
        kinds = {"hit": "flag", "distance": "number", "normal": vector, "point": vector}
        for part in filter(None, path.split(".")):
            if term.kind != "hit":
                term = self.a.part(term, "xyz".index(part))
            elif part in kinds:
                term = Term(f"{term.text}.{part}", kinds[part])
            else:
                refuse(self.line, f"a ray's '{part}' cannot be exported")
        return term

    def _name(self, node: Node, is_assigned: bool) -> Term:
        stem = node["text"][: node["stem"]]
        stem = (
            re.sub(r"\.[xy]$", "", stem)
            if stem.count(".") == 2 and stem.startswith("input.")
            else stem
        )
        return self._member(self._whole(node, stem, is_assigned), node["text"][len(stem) :])

    def _whole(self, node: Node, name: str, is_assigned: bool) -> Term:
        if node["is_local"]:
            return self._locals[name][-1]
        if name in self.aliases:
            return self.aliases[name]()
        is_users = name in self.source["vars"] or name in self.source["params"]
        if is_users:
            return self.variable(name) if name in self.source["vars"] else self.parameter(name)
        for find in self.names:
            if found := find(name, is_assigned):
                return found
        if name == "up":
            return self.a.literal([0, 1, 0][: self.source["dims"]])
        if (known := node["constant"]) and name == node["text"]:
            if known[1:] or name in ("dims", "has_ladders"):
                return self.a.literal(known)
            return replace(self.program.constant(name, known[0], ""), constant=known[0])
        deed = "assigned" if is_assigned else "read"
        refuse(self.line, f"'{name}' cannot be {deed} in an exported controller")

    def _call(self, node: Node) -> Term | Lines:
        name, children = node["text"], node["children"]
        if node["body"]:
            body = partial(self.body, node["body"])
            return self.program.syntax.do(
                f"{self.program.function(f'routine {self.owner} {name}', name, body)}()"
            )
        for find in self.calls:
            if (found := find(self, node)) is not None:
                return found
        if name.startswith("smooth_damp"):
            return self._smooth_damp(node)
        if name == "random":
            ends = [self.a.as_number(self.term(each)) for each in children] or [self.a.number(1)]
            return self.a.call("random", "number", *[self.a.number(0), *ends][-2:])
        takes_values = children and all(each["size"] for each in children)
        if takes_values and (result := self.maths.call(name, [*map(self.term, children)])):
            return result
        refuse(
            self.line, f"{name}() cannot be exported, as the engine has nothing that does the same"
        )

    def _smooth_damp(self, node: Node) -> Term:
        start, end, *rest = (self.a.as_number(self.term(each)) for each in node["children"])
        if len(rest) == 1:
            rest.insert(
                0,
                self.program.field(
                    f"own damp {node['slot']}", "damp speed", self.a.literal([0] * start.size)
                ),
            )
        elif node["children"][2]["is_local"]:
            refuse(self.line, "to be exported, smooth_damp must keep its velocity in one of `vars`")
        rest += [self.maths.infinity(), self.program.own("dt")][len(rest) - 2 :]
        if node["text"] == "smooth_damp":
            return self.maths.smooth_damp(start, end, *rest)
        gap = self.maths.call("wrap_angle", [self.a.subtract(end, start)])
        assert gap is not None
        eased = self.maths.smooth_damp(start, self.a.add(start, gap), *rest)
        return self.maths.call("wrap_angle", [eased]) or eased

    def body(self, script: Script, arguments: Mapping[str, Term] | None = None) -> Lines:
        """For a whole function."""
        callers, self._locals = (
            self._locals,
            {name: [each] for name, each in (arguments or {}).items()},
        )
        lines = self.block(script)
        self._locals = callers
        return lines[:-1] if lines and lines[-1].rstrip(";") == "return" else lines

    def actions(self, text: str, script: Script) -> Lines:
        """To go among other lines. Those that return, or have locals, get a function."""
        kinds = {
            each["kind"]
            for each in statements_in(
                [{**each, "value": {**each["value"], "body": []}} for each in script]
            )
        }
        if kinds & {"return", "let"}:
            key = f"own actions {id(script)}"
            return self.program.syntax.do(
                f"{self.program.function(key, text, partial(self.body, script))}()"
            )
        return self.block(script)

    def block(self, script: Script) -> Lines:
        lines: Lines = []
        for statement in script:
            self.line = statement["line"]
            comments = self._comments.take(self.line)
            written = self._statement(statement)
            for comment in comments if written else []:
                lines += self.program.syntax.comment(comment)
            lines += written
            if written and _ENDS.match(written[-1]):
                break
        return lines

    def _statement(self, statement: Statement) -> Lines:
        syntax, kind = self.program.syntax, statement["kind"]
        if kind == "branch":
            return self._branch(statement)
        if kind == "loop":
            condition = self.condition(statement["value"])
            self._loop_ends.append(statement["otherwise"])
            body = self.block(statement["body"] + statement["otherwise"])
            self._loop_ends.pop()
            return syntax.block(syntax.head("while", condition.text), body)
        if kind == "continue":
            return self.block(self._loop_ends[-1]) + syntax.do(kind)
        if kind == "return" and statement["body"]:
            return syntax.do(
                f"return {self.a.as_number(self._assigned(statement['body'][0])).text}"
            )
        if kind in ("return", "break"):
            return syntax.do(kind)
        if kind == "expression":
            done = self._call(statement["value"]) if statement["value"]["kind"] == "call" else []
            if not isinstance(done, Term):
                return done
            return (
                syntax.do(done.text)
                if statement["value"]["text"] in self.source["functions"]
                else []
            )
        if kind == "let":
            return self._let(statement)
        return self._assign(statement)

    def _let(self, statement: Statement) -> Lines:
        name = statement["target"]["text"]
        if name not in self.read:
            return self._statement({**statement, "kind": "expression"})
        if name in self._flags:
            value = self.condition(statement["value"])
        else:
            value = self.a.as_number(self.term(statement["value"]))
        # Blocks that are always run are written out flat, so each declaration needs its own name.
        declared = self._locals.setdefault(name, [])
        text = "loop limit" if name.startswith("$") else name
        own = self.program.name("local", f"let {name} {len(declared)}", text)
        declared.append(Term(own, value.kind))
        return self.program.syntax.local(own, value.kind, value.text)

    def _assigned(self, statement: Statement) -> Term:
        """For a whole number, this has the statement's operation in it."""
        value = self.term(statement["value"])
        if not statement["target"]["is_whole"]:
            return value
        if operation := statement["operation"]:
            value = self._arithmetic(operation, self._name(statement["target"], False), value)
        return self.maths.call("trunc", [value]) or value

    def _assign(self, statement: Statement) -> Lines:
        node, operation = statement["target"], statement["operation"]
        if node["is_local"] and node["text"][: node["stem"]] not in self.read:
            return []
        target, value = self._name(node, True), self._assigned(statement)
        operation = "" if node["is_whole"] else operation
        if operation == "*" and value.size > 1:
            operation, value = "", self._arithmetic("*", target, value)
        return self.program.set(replace(target, is_time=False), value, operation)

    def _branch(self, statement: Statement) -> Lines:
        branches: list[tuple[str, Lines]] = []
        rest = [statement]
        while len(rest) == 1 and rest[0]["kind"] == "branch":
            branch, self.line = rest[0], rest[0]["line"]
            condition = self.condition(branch["value"])
            if condition.constant:
                rest = branch["body"]
                break
            if condition.constant is None:
                branches.append((condition.text, self.block(branch["body"])))
            rest = branch["otherwise"]
        otherwise = self.block(rest)
        lines: Lines = []
        while branches and branches[0][1] and branches[0][1][-1].startswith("return"):
            lines += self.program.syntax.when(*branches.pop(0))
        if not any(body for _, body in branches) and not (branches and otherwise):
            return lines + otherwise
        return lines + self.program.syntax.chain(branches, otherwise)
