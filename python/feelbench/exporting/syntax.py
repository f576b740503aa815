"""How GDScript and C# spell the same things. Code is a list of lines."""

from __future__ import annotations

import html
import json
import re
import textwrap
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

Lines = list[str]
# Each is a name and a kind.
Arguments = Sequence[tuple[str, str]]


def words_of(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).lower())
    return words if words and words[0][0].isalpha() else ["item", *words]


def snake(name: str) -> str:
    return "_".join(words_of(name))


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in words_of(name))


def camel(name: str) -> str:
    return words_of(name)[0] + pascal(name)[len(words_of(name)[0]) :]


def quoted(text: str) -> str:
    return json.dumps(text)


def wrapped(prefix: str, text: str) -> Lines:
    """No character of the text can end the comment, or reorder what is shown."""
    plain = "".join(each if each.isprintable() else " " for each in text)
    return [f"{prefix} {line}" for line in textwrap.wrap(plain, 76)]


class Syntax(ABC):
    """A kind is "flag", "number", "vec2", "vec3", "hit", "void", or a type's own name."""

    indent: ClassVar[str]
    end: ClassVar[str]
    operators: ClassVar[Mapping[str, str]]
    types: ClassVar[Mapping[str, str]]
    # The engine's own functions, by the names that scripts give them. A name that starts with
    # "v." is for vectors.
    calls: ClassVar[Mapping[str, str]]

    def type_of(self, kind: str) -> str:
        return self.types.get(kind, kind)

    def indented(self, lines: Lines) -> Lines:
        return [self.indent + line if line else "" for line in lines]

    def do(self, text: str) -> Lines:
        return [text + self.end]

    def assign(self, target: str, value: str, operation: str = "") -> Lines:
        return self.do(f"{target} {operation}= {value}")

    def when(self, condition: str, body: Lines, otherwise: Sequence[str] = ()) -> Lines:
        return self.chain([(condition, body)], list(otherwise))

    def chain(self, branches: Sequence[tuple[str, Lines]], otherwise: Lines) -> Lines:
        lines = []
        for index, (condition, body) in enumerate(branches):
            lines += self.block(
                self.head(self.operators["elif"] if index else "if", condition), body
            )
        return lines + (self.block("else", otherwise) if otherwise else [])

    @abstractmethod
    def name(self, role: str, text: str) -> str:
        """Roles are "public", "field", "local", "method", "command", "signal", "constant" and
        "member", which is an enum's.
        """

    @abstractmethod
    def number(self, value: float) -> str: ...
    @abstractmethod
    def comment(self, text: str) -> Lines: ...
    @abstractmethod
    def summary(self, text: str) -> Lines: ...
    @abstractmethod
    def head(self, keyword: str, condition: str) -> str: ...
    @abstractmethod
    def block(self, head: str, body: Lines) -> Lines: ...
    @abstractmethod
    def switch(self, subject: str, cases: Sequence[tuple[Sequence[str], Lines]]) -> Lines: ...
    @abstractmethod
    def for_each(self, name: str, kind: str, items: str, body: Lines) -> Lines: ...
    @abstractmethod
    def local(self, name: str, kind: str, value: str) -> Lines: ...
    @abstractmethod
    def field(self, name: str, kind: str, value: str) -> Lines: ...
    @abstractmethod
    def constant(self, name: str, value: float) -> Lines: ...
    @abstractmethod
    def enum(self, name: str, members: Sequence[str]) -> Lines: ...
    @abstractmethod
    def signal(self, name: str, arguments: Arguments) -> Lines: ...
    @abstractmethod
    def function(
        self, name: str, arguments: Arguments, result: str, body: Lines, is_public: bool
    ) -> Lines: ...
    @abstractmethod
    def tunable(
        self, name: str, value: float, limits: tuple[float, float] | None, unit: str, meaning: str
    ) -> Lines: ...
    @abstractmethod
    def list_field(self, name: str, kind: str) -> Lines: ...
    @abstractmethod
    def array_field(self, name: str, kind: str, items: Sequence[str]) -> Lines: ...


def _digits(value: float) -> str:
    return repr(float(f"{value:.15g}") + 0.0)


class GDScript(Syntax):
    indent = "\t"
    end = ""
    operators: ClassVar = {"and": "and", "or": "or", "not": "not ", "elif": "elif"}
    types: ClassVar = {
        "flag": "bool",
        "number": "float",
        "vec2": "Vector2",
        "vec3": "Vector3",
        "hit": "Dictionary",
    }
    calls: ClassVar = {
        **{name: f"{name}f({{}})" for name in ("abs", "sign", "floor", "ceil")},
        **{name: f"{name}({{}})" for name in ("sqrt", "exp", "log")},
        **{f"radian_{name}": f"{name}({{}})" for name in ("sin", "tan", "asin", "acos")},
        "radian_atan2": "atan2({}, {})",
        "degrees": "rad_to_deg({})",
        "radians": "deg_to_rad({})",
        "min": "minf({}, {})",
        "max": "maxf({}, {})",
        "clamp": "clampf({}, {}, {})",
        "lerp": "lerpf({}, {}, {})",
        "pow": "pow({}, {})",
        "fmod": "fmod({}, {})",
        "move_toward": "move_toward({}, {}, {})",
        "random": "randf_range({}, {})",
        "whole": "int({})",
        "fractional": "float({})",
        "counted": "float({})",
        "choose": "{1} if {0} else {2}",
        "infinity": "INF",
        "vec2": "Vector2({}, {})",
        "vec3": "Vector3({}, {}, {})",
        "zero": "{}.ZERO",
        "up": "{}.UP",
        "v.length": "{}.length()",
        "v.normalize": "{}.normalized()",
        "v.clamp_length": "{}.limit_length({})",
        "v.dot": "{}.dot({})",
        "v.distance": "{}.distance_to({})",
        "v.move_toward": "{}.move_toward({}, {})",
        "v.lerp": "{}.lerp({}, {})",
        "emit": "{}.emit({})",
        "flag_of": "{}[{}]",
        "copy": "{} = {}.duplicate()",
        "append": "{}.append({})",
        "first": "{}[0]",
        "drop_first": "{}.pop_front()",
        "has_any": "not {}.is_empty()",
        "has": "{}.has({})",
        "erase": "{}.erase({})",
        "clear": "{}.clear()",
        "reverse": "{}.reverse()",
    }

    def name(self, role: str, text: str) -> str:
        if role in ("constant", "member"):
            return snake(text).upper()
        return "_" * (role in ("field", "method")) + snake(text)

    def number(self, value: float) -> str:
        return _digits(value)

    def comment(self, text: str) -> Lines:
        return wrapped("#", text)

    def summary(self, text: str) -> Lines:
        return wrapped("##", text)

    def head(self, keyword: str, condition: str) -> str:
        return f"{keyword} {condition}"

    def block(self, head: str, body: Lines) -> Lines:
        has_code = any(line and not line.startswith("#") for line in body)
        return [f"{head}:", *self.indented(body if has_code else [*body, "pass"])]

    def switch(self, subject: str, cases: Sequence[tuple[Sequence[str], Lines]]) -> Lines:
        # Each pattern has a case of its own, as a list of them cannot be wrapped.
        lines = [
            line for labels, body in cases for each in labels for line in self.block(each, body)
        ]
        return self.block(f"match {subject}", lines) if lines else []

    def for_each(self, name: str, kind: str, items: str, body: Lines) -> Lines:
        return self.block(f"for {name}: {kind} in {items}", body)

    def local(self, name: str, kind: str, value: str) -> Lines:
        return [f"var {name}: {self.type_of(kind)} = {value}"]

    def field(self, name: str, kind: str, value: str) -> Lines:
        return self.local(name, kind, value)

    def constant(self, name: str, value: float) -> Lines:
        return [f"const {name}: float = {self.number(value)}"]

    def enum(self, name: str, members: Sequence[str]) -> Lines:
        return [f"enum {name} {{ {', '.join(members)} }}"]

    def signal(self, name: str, arguments: Arguments) -> Lines:
        return [f"signal {name}" + (f"({self._listed(arguments)})" if arguments else "")]

    def function(
        self, name: str, arguments: Arguments, result: str, body: Lines, is_public: bool
    ) -> Lines:
        return self.block(f"func {name}({self._listed(arguments)}) -> {self.type_of(result)}", body)

    def tunable(
        self, name: str, value: float, limits: tuple[float, float] | None, unit: str, meaning: str
    ) -> Lines:
        annotation = "@export"
        if limits:
            hints = [*map(self.number, (*limits, 0.0001))] + [quoted(f"suffix:{unit}")] * bool(unit)
            annotation = f"@export_range({', '.join(hints)})"
        return [*self.summary(meaning), f"{annotation} var {name}: float = {self.number(value)}"]

    def list_field(self, name: str, kind: str) -> Lines:
        return self.field(name, f"Array[{kind}]", "[]")

    def array_field(self, name: str, kind: str, items: Sequence[str]) -> Lines:
        return self.field(name, f"Array[{self.type_of(kind)}]", f"[{', '.join(items)}]")

    def _listed(self, arguments: Arguments) -> str:
        return ", ".join(f"{name}: {self.type_of(kind)}" for name, kind in arguments)


class CSharp(Syntax):
    indent = "    "
    end = ";"
    operators: ClassVar = {"and": "&&", "or": "||", "not": "!", "elif": "else if"}
    types: ClassVar = {**GDScript.types, "hit": "RayHit"}
    calls: ClassVar = {
        **{
            name: f"Mathf.{name.capitalize()}({{}})"
            for name in ("abs", "floor", "ceil", "round", "sqrt", "exp", "log")
        },
        **{
            f"radian_{name}": f"Mathf.{name.capitalize()}({{}})"
            for name in ("sin", "tan", "asin", "acos")
        },
        "radian_atan2": "Mathf.Atan2({}, {})",
        "min": "Mathf.Min({}, {})",
        "max": "Mathf.Max({}, {})",
        "clamp": "Mathf.Clamp({}, {}, {})",
        "lerp": "Mathf.LerpUnclamped({}, {}, {})",
        "pow": "Mathf.Pow({}, {})",
        "move_toward": "Mathf.MoveTowards({}, {}, {})",
        "random": "UnityEngine.Random.Range({}, {})",
        "whole": "((int)({}))",
        "fractional": "((float)({}))",
        "choose": "{0} ? {1} : {2}",
        "infinity": "Mathf.Infinity",
        "vec2": "new Vector2({}, {})",
        "vec3": "new Vector3({}, {}, {})",
        "zero": "{}.zero",
        "up": "{}.up",
        "v.length": "{}.magnitude",
        "v.normalize": "{}.normalized",
        "v.clamp_length": "{type}.ClampMagnitude({}, {})",
        "v.dot": "{type}.Dot({}, {})",
        "v.distance": "{type}.Distance({}, {})",
        "v.move_toward": "{type}.MoveTowards({}, {}, {})",
        "v.lerp": "{type}.LerpUnclamped({}, {}, {})",
        "emit": "{}?.Invoke({})",
        "flag_of": "{}[(int){}]",
        "copy": "{1}.CopyTo({0}, 0)",
        "append": "{}.Add({})",
        "first": "{}[0]",
        "drop_first": "{}.RemoveAt(0)",
        "has_any": "{}.Count > 0",
        "has": "{}.Contains({})",
        "erase": "{}.Remove({})",
        "clear": "{}.Clear()",
        "reverse": "{}.Reverse()",
    }

    def name(self, role: str, text: str) -> str:
        return camel(text) if role in ("public", "field", "local") else pascal(text)

    def number(self, value: float) -> str:
        return _digits(float(f"{value:.9g}")).removesuffix(".0") + "f"

    def comment(self, text: str) -> Lines:
        return wrapped("//", text)

    def summary(self, text: str) -> Lines:
        lines = wrapped("///", html.escape(text, quote=False))
        if len(lines) == 1:
            return [f"/// <summary>{lines[0][4:]}</summary>"]
        return ["/// <summary>", *lines, "/// </summary>"] if lines else []

    def head(self, keyword: str, condition: str) -> str:
        return f"{keyword} ({condition})"

    def block(self, head: str, body: Lines) -> Lines:
        return [head, "{", *self.indented(body), "}"]

    def switch(self, subject: str, cases: Sequence[tuple[Sequence[str], Lines]]) -> Lines:
        lines = []
        for labels, body in cases:
            ended = body if body[-1].startswith("return") else [*body, "break;"]
            lines += [f"case {label}:" for label in labels] + self.indented(ended)
        return self.block(f"switch ({subject})", lines) if lines else []

    def for_each(self, name: str, kind: str, items: str, body: Lines) -> Lines:
        return self.block(f"foreach ({kind} {name} in {items})", body)

    def local(self, name: str, kind: str, value: str) -> Lines:
        return [f"{self.type_of(kind)} {name} = {value};"]

    def field(self, name: str, kind: str, value: str) -> Lines:
        is_default = value in ("0f", "false") or value.endswith(".zero")
        return [f"private {self.type_of(kind)} {name}{'' if is_default else f' = {value}'};"]

    def constant(self, name: str, value: float) -> Lines:
        return [f"private const float {name} = {self.number(value)};"]

    def enum(self, name: str, members: Sequence[str]) -> Lines:
        return [*self.block(f"public enum {name}", [f"{each}," for each in members]), ""]

    def signal(self, name: str, arguments: Arguments) -> Lines:
        kinds = "".join(f"<{self.type_of(kind)}>" for _, kind in arguments)
        return [f"public event Action{kinds} {name};"]

    def function(
        self, name: str, arguments: Arguments, result: str, body: Lines, is_public: bool
    ) -> Lines:
        listed = ", ".join(f"{self.type_of(kind)} {each}" for each, kind in arguments)
        access = "public" if is_public else "private"
        return self.block(f"{access} {self.type_of(result)} {name}({listed})", body)

    def tunable(
        self, name: str, value: float, limits: tuple[float, float] | None, unit: str, meaning: str
    ) -> Lines:
        tip = " ".join(filter(None, [meaning, unit and f"In {unit}."]))
        bounds = f", Range({', '.join(map(self.number, limits))})" if limits else ""
        declared = f"[SerializeField{bounds}] private float {name} = {self.number(value)};"
        return [f"[Tooltip({quoted(tip)})]"] * bool(tip) + [declared, ""]

    def list_field(self, name: str, kind: str) -> Lines:
        return [f"private readonly List<{kind}> {name} = new List<{kind}>();"]

    def array_field(self, name: str, kind: str, items: Sequence[str]) -> Lines:
        own = self.type_of(kind)
        is_default = set(items) <= {"false", "0f"}
        value = f"new {own}[{len(items)}]" if is_default else f"{{ {', '.join(items)} }}"
        return [f"private readonly {own}[] {name} = {value};"]
