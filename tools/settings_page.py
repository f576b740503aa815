"""Turns the output of `feelbench schema`, on standard input, into docs/settings.md."""

import json
import sys
from collections.abc import Iterator
from typing import Any

Schema = dict[str, Any]

HEADING = """# Settings

Every key of a scenario. `./dev docs` writes this page from the declarations that also load and
check files. A number may be written as an expression over `params`, and `null` removes a key.
"length" is the scenario's `unit`. Where a default depends on `unit` or `dims`, the one shown is
for metres in 3D.
"""
KINDS = {"integer": "whole number", "string": "text", "boolean": "flag", "array": "list"}


def forms(schema: Schema) -> list[Schema]:
    return [leaf for form in schema.get("anyOf", []) for leaf in forms(form)] or [schema]


def kind_of(form: Schema) -> str:
    if "$ref" in form:
        name = form["$ref"].rpartition("/")[2]
        return f"[{name}](#{name})"
    if "enum" in form:
        return ", ".join(f"`{name}`" for name in form["enum"] if name is not None)
    types = form.get("type", ["any"])
    if "minItems" in form:
        size = "vector" if form["minItems"] != form["maxItems"] else f"{form['minItems']}-vector"
        return size + range_of(form["items"])
    if types[:2] == ["string", "number"]:
        return "expression"
    return KINDS.get(types[0], str(types[0])) + range_of(form)


def range_of(form: Schema) -> str:
    signs = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤"}
    # A bound of a billion guards against overflow, and tells a designer nothing.
    bounds = [
        f"{sign} {form[key]:g}" for key, sign in signs.items() if abs(form.get(key, 1e9)) < 1e9
    ]
    facts = [form["x-unit"], *bounds] if "x-unit" in form else bounds
    return f" ({', '.join(facts)})" if facts else ""


def row(key: str, schema: Schema) -> str:
    defaults = [json.dumps(form["default"]) for form in forms(schema) if "default" in form]
    default = "required" if schema.get("x-required") else f"`{defaults[0]}`" if defaults else ""
    kinds = " or ".join(dict.fromkeys(map(kind_of, forms(schema))))
    meaning = schema.get("description", "").replace("|", "\\|")
    return f"| `{key}` | {kinds} | {default} | {meaning} |"


def table(schema: Schema) -> str:
    rows = [row(key, value) for key, value in schema["properties"].items()]
    return "\n".join(["| key | value | default | meaning |", "|---|---|---|---|", *rows])


def sections(path: str, schema: Schema) -> Iterator[tuple[str, str]]:
    """A heading and a body for each object and each model under `path`."""
    for form in forms(schema):
        if "properties" in form:
            yield f"`{path}`" if path else "Top level", table(form)
        for case in form.get("allOf", []):
            name, model = case["if"]["properties"]["model"]["const"], case["then"]
            keys = f"\n\n{table(model)}" if "properties" in model else ""
            yield f"`{path}`, model `{name}`", model["description"] + keys
        for owner in [form, *(case["then"] for case in form.get("allOf", []))]:
            for key, value in owner.get("properties", {}).items():
                yield from sections(f"{path}.{key}".lstrip("."), value)
        if isinstance(form.get("additionalProperties"), dict):
            yield from sections(f"{path}.NAME", form["additionalProperties"])
        if "items" in form:
            yield from sections(f"{path}[]", form["items"])


def page(schema: Schema) -> str:
    headings: dict[str, list[str]] = {}
    for path, part in [("", schema), *schema["$defs"].items()]:
        for heading, body in sections(path, part):
            headings.setdefault(body, []).append(heading)
    parts = [HEADING.rstrip()]
    for body, (first, *others) in headings.items():
        parts += [f"## {first}", *([f"Also {'; '.join(others)}."] if others else []), body]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    sys.stdout.buffer.write(page(json.load(sys.stdin)).encode())
