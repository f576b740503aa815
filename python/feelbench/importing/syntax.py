"""GDScript as a small tree of its own, read with gdtoolkit's grammar."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gdtoolkit.parser import parser
from lark import Token, Tree
from lark.exceptions import LarkError


@dataclass(eq=False)
class Node:
    """An expression or a statement."""

    kind: str
    line: int
    text: str = ""
    """A name or an operator."""
    parts: list[Node] = field(default_factory=list)
    blocks: list[list[Node]] = field(default_factory=list)
    value: Any = None
    """A literal's value, a lambda's function, or a variable's declared type."""

    def walk(self) -> Iterator[Node]:
        """Leaves out the bodies of lambdas."""
        yield self
        for child in (*self.parts, *(line for block in self.blocks for line in block)):
            yield from child.walk()


INFERRED = ":="


@dataclass(eq=False)
class Variable:
    """A member, a constant or an argument."""

    name: str
    line: int
    type: str = ""
    value: Node | None = None
    is_static: bool = False
    is_onready: bool = False
    getter: Function | str | None = None
    setter: Function | str | None = None


@dataclass(eq=False)
class Function:
    name: str
    line: int
    arguments: list[Variable]
    body: list[Node]
    result: str = ""
    is_static: bool = False

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for statement in self.body for node in statement.walk()]

    @cached_property
    def waits(self) -> bool:
        return any(node.kind == "await" for node in self.nodes)

    @cached_property
    def assigned(self) -> frozenset[str]:
        """The names that are assigned, whole or in part, after their declaration."""
        names = set()
        for node in self.nodes:
            if node.kind == "assign":
                target = node.parts[0]
                while target.kind in ("attribute", "index"):
                    target = target.parts[0]
                names.add(target.text)
        return frozenset(names)


@dataclass(eq=False)
class Class:
    file: str
    name: str = ""
    variables: dict[str, Variable] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    signals: set[str] = field(default_factory=set)
    classes: dict[str, Class] = field(default_factory=dict)


class ParseError(Exception):
    def __init__(self, line: int) -> None:
        super().__init__(line)
        self.line = line


def parse(text: str, file: str) -> Class:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    # The grammar takes these two for keywords.
    text = re.sub(r"(?<![\w.])(?=[gs]et\.(bind|call))", "self.", text)
    try:
        tree = parser.parse(text, gather_metadata=True)
    except LarkError as error:
        raise ParseError(max(getattr(error, "line", 0) or 0, 0)) from None
    return _class(tree.children, file)


def words_in(text: str) -> set[str]:
    """Its names, and its texts that could name a setting or a resource."""
    return {*re.findall(r"[^\W\d]\w*", text), *re.findall(r"""["']([\w:]+/[\w/]+)["']""", text)}


def _line(item: Any) -> int:
    return int((item.line if isinstance(item, Token) else getattr(item.meta, "line", 0)) or 0)


def _trees(items: list[Any], *kinds: str) -> list[Any]:
    return [item for item in items if isinstance(item, Tree) and item.data in kinds]


def _class(items: list[Any], file: str) -> Class:
    made = Class(file)
    last = Variable("", 0)
    is_onready = False
    for item in _flattened(items):
        kind, is_static = item.data, item.data.startswith("static_")
        if kind == "annotation":
            is_onready |= item.children[0] == "onready"
            continue
        item = item.children[0] if is_static else item
        if kind.endswith("class_var_stmt") or kind == "const_stmt":
            last = _variable(item.children[0])
            last.is_static, last.is_onready = is_static or kind == "const_stmt", is_onready
            made.variables[last.name] = last
            for inline in _trees(item.children[0].children, "inline_property_body"):
                _add_accessors(last, inline.children)
        elif kind == "property_body_def":
            _add_accessors(last, item.children)
        elif kind.endswith("func_def"):
            function = _function(item)
            function.is_static = is_static
            made.functions[function.name] = function
        elif kind == "signal_stmt":
            made.signals.add(str(item.children[0]))
        elif kind.startswith("classname"):
            made.name = str(item.children[0 if kind == "classname_stmt" else 1])
        elif kind == "class_def":
            inner = made.classes[str(item.children[0])] = _class(item.children[1:], file)
            inner.name = str(item.children[0])
        is_onready = False
    return made


def _flattened(items: list[Any]) -> list[Any]:
    return [item for item in items if isinstance(item, Tree) and item.data != "trailing_comma"]


def _add_accessors(variable: Variable, items: list[Any]) -> None:
    for item in _flattened(items):
        made: Function | str = str(item.children[-1])
        is_setter = item.data.endswith(("_set", "_setter"))
        if item.data.startswith("property_custom"):
            arguments = [Variable(str(item.children[1]), 0, variable.type)] if is_setter else []
            lines = [c for c in _flattened(item.children) if not c.data.endswith("getter_args")]
            name = ("set_" if is_setter else "get_") + variable.name
            result = "" if is_setter else variable.type
            made = Function(name, _line(item), arguments, _block(lines), result)
        if is_setter:
            variable.setter = made
        else:
            variable.getter = made


def _hint(items: list[Any]) -> str:
    hints = [item for item in items if isinstance(item, Token) and item.type == "TYPE_HINT"]
    return hints[0].replace(" ", "") if hints else ""


def _variable(tree: Any) -> Variable:
    if tree.data == "func_arg_variadic":
        tree = tree.children[0]
    values = _trees(tree.children, "expr")
    declared = INFERRED if tree.data.endswith("_inf") else _hint(tree.children)
    value = _expression(values[0]) if values else None
    return Variable(str(tree.children[0]), _line(tree), declared, value)


def _function(tree: Any) -> Function:
    header = tree.children[0].children
    name = str(header[0]) if isinstance(header[0], Token) else "lambda"
    arguments = [_variable(item) for item in _flattened(_trees(header, "func_args")[0].children)]
    return Function(name, _line(tree), arguments, _block(tree.children[1:]), _hint(header))


def _block(items: list[Any]) -> list[Node]:
    skipped = ("annotation", "pass_stmt", "breakpoint_stmt")
    return [_statement(item) for item in _flattened(items) if item.data not in skipped]


def _statement(tree: Any) -> Node:
    kind, line, items = str(tree.data), _line(tree), tree.children
    if kind in ("func_var_stmt", "const_stmt"):
        variable = _variable(items[0])
        parts = [variable.value] if variable.value else []
        return Node("var", line, variable.name, parts, value=variable.type)
    if kind == "expr_stmt":
        value = _expression(items[0])
        return value if value.kind == "assign" else Node("do", line, parts=[value])
    if kind == "if_stmt":
        rest: list[Node] = []
        for branch in reversed(items):
            if branch.data == "else_branch":
                rest = _block(branch.children)
            else:
                condition, blocks = _expression(branch.children[0]), _block(branch.children[1:])
                rest = [Node("if", _line(branch), parts=[condition], blocks=[blocks, rest])]
        return rest[0]
    if kind == "while_stmt":
        return Node("while", line, parts=[_expression(items[0])], blocks=[_block(items[1:])])
    if kind.startswith("for_stmt"):
        over, *body = _flattened(items)
        return Node("for", line, str(items[0]), [_expression(over)], [_block(body)], _hint(items))
    if kind == "match_stmt":
        return Node("match", line, parts=[_expression(items[0]), *map(_case, items[1:])])
    return Node(kind.removesuffix("_stmt"), line, parts=[_expression(item) for item in items])


def _case(tree: Any) -> Node:
    """Its parts are the guard and then the patterns."""
    is_guarded = tree.data == "guarded_match_branch"
    line = _line(tree)
    guard = _expression(tree.children[1]) if is_guarded else Node("literal", line, value=True)
    listed = tree.children[0].children[0]
    is_list = isinstance(listed, Tree) and listed.data == "list_pattern"
    patterns = [_expression(item) for item in (listed.children if is_list else [listed])]
    body = _block(tree.children[2 if is_guarded else 1 :])
    return Node("case", line, parts=[guard, *patterns], blocks=[body])


def _text(token: str) -> str:
    if token.startswith("r"):
        return token[1:].strip("\"'")
    inner = token[3:-3] if token[:3] in ('"""', "'''") else token[1:-1]
    escape = r"""\\(?:[ntr\\"']|u[0-9a-fA-F]{4})"""
    return re.sub(escape, lambda found: str(ast.literal_eval(f'"{found[0]}"')), inner)


def _token(token: Token) -> Node:
    line, text = _line(token), str(token)
    if token.type in ("NUMBER", "HEX", "BIN"):
        digits = text.replace("_", "")
        is_float = token.type == "NUMBER" and any(mark in digits for mark in ".eE")
        value = float(digits) if is_float else int(digits, 10 if token.type == "NUMBER" else 0)
        return Node("literal", line, value=value)
    if text in ("true", "false", "null"):
        return Node("literal", line, value={"true": True, "false": False, "null": None}[text])
    return Node("name", line, text)


def _path(item: Any) -> str:
    if isinstance(item, Token):
        return _text(item) if item.type.endswith("STRING") else str(item)
    return "".join(map(_path, item.children))


def _listed(items: list[Any]) -> list[Node]:
    return [_expression(item) for item in items if getattr(item, "data", "") != "trailing_comma"]


def _expression(tree: Any) -> Node:
    if isinstance(tree, Token):
        return _token(tree)
    kind = tree.data.removeprefix("asless_").removeprefix("actual_")
    line, items = _line(tree), tree.children
    if kind in ("expr", "par_expr", "par_pattern"):
        return _expression(items[0])
    if kind in ("string", "rstring", "string_name", "node_path"):
        return Node("literal", line, value=_path(items[0]))
    if kind in ("get_node", "unique_node_path"):
        path = Node("literal", line, value=_path(tree))
        return Node("call", line, parts=[Node("name", line, "get_node"), path])
    if kind == "assnmnt_expr":
        return Node("assign", line, items[1][:-1], _listed(items[::2]))
    if kind in ("standalone_call", "getattr_call"):
        return Node("call", line, parts=_listed(items))
    if kind == "call_pattern":
        inner = items[1].children if getattr(items[1], "data", "") == "list_pattern" else items[1:]
        return Node("call", line, parts=_listed([items[0], *inner]))
    if kind in ("getattr", "attr_pattern"):
        made = _expression(items[0])
        for name in items[2::2]:
            made = Node("attribute", line, str(name), [made])
        return made
    if kind == "subscr_expr":
        return Node("index", line, parts=_listed(items))
    if kind in ("array", "array_pattern"):
        return Node(kind, line, parts=_listed(items))
    if kind == "dict":
        return Node(kind, line, parts=[part for pair in _flattened(items) for part in _pair(pair)])
    if kind == "lambda":
        return Node(kind, line, value=_function(tree))
    if kind in ("wildcard_pattern", "etc_pattern", "dict_pattern", "var_capture_pattern"):
        return Node(kind, line, str(items[0]) if kind.startswith("var") else "")
    return _operation(kind, line, items)


def _pair(tree: Any) -> list[Node]:
    key, value = _listed(tree.children)
    is_word = tree.data == "eq_dict_element"
    return [Node("literal", key.line, value=key.text) if is_word else key, value]


def _operation(kind: str, line: int, items: list[Any]) -> Node:
    spelling = {"!": "not", "&&": "and", "||": "or"}
    if kind == "await_expr":
        return Node("await", line, parts=[_expression(items[-1])])
    if len(items) == 2:
        return Node("unary", line, spelling.get(items[0], str(items[0])), [_expression(items[1])])
    if kind in ("test_expr", "test_pattern"):
        return Node("choice", line, parts=_listed(items[::2]))
    made = _expression(items[0])
    for sign, operand in zip(items[1::2], items[2::2], strict=True):
        text = "not in" if isinstance(sign, Tree) else spelling.get(sign, str(sign))
        plain = text.removeprefix("not ").removesuffix(" not")
        if plain in ("is", "as"):
            made = Node(plain, line, operand.replace(" ", ""), [made])
        else:
            made = Node("binary", line, plain, [made, _expression(operand)])
        if plain != text:
            made = Node("unary", line, "not", [made])
    return made
