"""Writes the fuzzers' first inputs, from the repository's own files, into FOLDER/KIND/."""

import hashlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[2]
LONGEST = 12_000
TABLE_LINES = 25
MAP = "type octile\nheight 4\nwidth 5\nmap\n.....\n.@@T.\n..S@.\nG...W\n"
QUERIES = "version 1\n0\ta.map\t5\t4\t0\t0\t2\t2\t4\n0\ta.map\t5\t4\t4\t2\t3\t3\t11\n"
# The first of these that a text holds tells its kind and its extension.
SIGNS = [
    (r"<scxml", "machine", "scxml"),
    (r"<map ", "level", "tmx"),
    (r'"(layers|defs)"', "level", "json"),
    (r'"(actors|extends)"', "scenario", "json"),
    (r'"(states|update)"', "machine", "json"),
    (r"bytes from|Reply from|\A(time|frame|seq|run|rtt_ms|send_ms)[,;]", "recording", "csv"),
]


def bundle(path: Path, seen: set[Path]) -> str:
    """A file under its name, and after it those that it names."""
    seen.add(path)
    text = path.read_text()
    if path.suffix == ".csv":
        text = "".join(text.splitlines(keepends=True)[:TABLE_LINES])
    out = f"--- {path.name}\n{text}\n"
    for name in re.findall(r'"([\w.]+\.\w+)"', text):
        if (named := path.parent / name) not in seen and named.is_file():
            out += bundle(named, seen)
    return out


def texts_in_tests() -> Iterator[str]:
    for path in ROOT.glob("tests/*/*.?pp"):
        source = path.read_text()
        yield from (text for _, text in re.findall(r'R"(\w*)\((.*?)\)\1"', source, re.DOTALL))
        for pieces in re.findall(r'(?:"[^"\n]*\\n"\s*)+', source):
            yield "".join(re.findall(r'"(.*?)"', pieces)).replace("\\n", "\n").replace("\\r", "\r")


def scripts(text: str) -> Iterator[tuple[str, str]]:
    for lines in re.findall(r'\[\s*((?:"[^"\n]*",?\s*)+)\]', text):
        script = "\n".join(re.findall(r'"(.*?)"', lines))
        if "=" in script:
            yield "script", f"--- a.script\n{script}"
    for line in re.findall(r'"([^"\n]*(?:\w\(| [-+*/<>] )[^"\n]*)"', text):
        name = "a.measure" if "hero." in line else "a.script"
        assigns = re.search(r"[^=<>!]=[^=]", line) or "hero." in line
        yield "script", f"--- {name}\n{'' if assigns else 'out = '}{line}"


def seeds() -> Iterator[tuple[str, str]]:
    yield "map", f"--- a.map\n{MAP}--- a.scen\n{QUERIES}"
    yield "recording", '--- a.jsonl\n{"frame":0,"a.x":1.5,"a.state":"idle"}\n'
    folders = ["scenarios", "tests", "lib/feelbench/scenario/presets"]
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*")]
    found = [
        (path.read_text(), bundle(path, set()))
        for path in paths
        if path.suffix in {".json", ".scxml", ".tmx", ".tmj", ".ldtk", ".csv"}
    ]
    for text, bundled in found + [(text, "") for text in texts_in_tests()]:
        for sign, kind, extension in SIGNS:
            if re.search(sign, text):
                yield kind, bundled or f"--- a.{extension}\n{text}"
                break
        yield from scripts(text)
    yield from scripts((ROOT / "tests/script/script_test.cpp").read_text())


def words() -> set[str]:
    """What the manual writes as code: keys, models, functions and columns."""
    pages = "".join(path.read_text() for path in ROOT.glob("docs/*.md"))
    return set(re.findall(r"[a-z_.]{2,}", " ".join(re.findall(r"`([^`\n]+)`", pages))))


def main() -> None:
    folder = Path(sys.argv[1])
    for kind, seed in seeds():
        (folder / kind).mkdir(parents=True, exist_ok=True)
        if len(seed) <= LONGEST:
            (folder / kind / hashlib.sha1(seed.encode()).hexdigest()).write_text(seed)
    (folder / "mesh").mkdir(exist_ok=True)
    for path in (ROOT / "tests/world/meshes").iterdir():
        (folder / "mesh" / path.name).write_bytes(f"--- {path.name}\n".encode() + path.read_bytes())
    (folder / "words.txt").write_text("".join(f'"{word}"\n' for word in sorted(words())))


if __name__ == "__main__":
    main()
