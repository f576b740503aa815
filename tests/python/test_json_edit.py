import json
import random

import pytest

from feelbench import _core
from feelbench.editing import json_edit

TEXT = """\
// A jump.
{
  "params": {
    // Falls harder than Earth's.
    "gravity": {"value": 5e1, "min": 10}, // m/s^2
    "speed": 6.0 /* fast */
  },
  "url": "http://a/*b*/",
  "list": [1, 2, 3]
}
"""


def parse(text):
    return _core.parse_file(text, "a.json")


def test_setting_a_value_changes_only_its_digits():
    edited = json_edit.set_value(TEXT, ["params", "gravity", "value"], 30.5)
    assert edited == TEXT.replace("5e1", "30.5")


def test_an_equal_value_keeps_its_spelling_but_a_flag_is_not_a_number():
    assert json_edit.update(TEXT, parse(TEXT)) == TEXT
    assert json_edit.set_value("[1]", [0], True) == "[true]"


def test_a_new_key_follows_its_neighbours_line_endings_and_indent():
    text = '\ufeff{\r\n\t"a": 1 // one\r\n}\r\n'
    edited = json_edit.set_value(text, ["b", "é"], 2.0)
    assert edited == '\ufeff{\r\n\t"a": 1, // one\r\n\t"b": {"é": 2}\r\n}\r\n'


def test_a_null_on_the_way_becomes_an_object():
    assert json_edit.set_value('{"a": null}', ["a", "b", "c"], 1) == '{"a": {"b": {"c": 1}}}'


def test_items_go_in_and_out_of_a_line():
    assert json_edit.insert("[1, 2]", [0], 0) == "[0, 1, 2]"
    assert json_edit.insert("[ 1 ]", [1], 2) == "[ 1, 2 ]"
    assert json_edit.delete("[1, 2, 3]", [0]) == "[2, 3]"
    assert json_edit.delete("[\n  1\n]", [0]) == "[]"


def test_deleting_keeps_comments_on_lines_of_their_own():
    edited = json_edit.delete(TEXT, ["params", "gravity"])
    assert edited == TEXT.replace('    "gravity": {"value": 5e1, "min": 10}, // m/s^2\n', "")


def test_a_renamed_key_keeps_its_place_and_comments():
    expected = TEXT.replace('"params"', '"knobs"')
    assert json_edit.rename_key(TEXT, ["params"], "knobs") == expected
    assert json_edit.update(TEXT, parse(expected)) == expected
    with pytest.raises(KeyError):
        json_edit.rename_key(TEXT, ["params"], "url")


def test_reordered_items_take_their_comments_along():
    text = '[\n  // First.\n  "a", // a\n  "b" // b\n]'
    assert json_edit.update(text, ["b", "a"]) == '[\n  "b", // b\n  // First.\n  "a" // a\n]'


def test_an_excerpt_keeps_comments_at_its_new_depth():
    text = '{\n  "a": [\n    1 // one\n  ],\n  "b": {}\n}'
    edited = json_edit.set_value(text, ["b", "c"], json_edit.excerpt(text, ["a"]))
    assert edited.endswith('  "b": {\n    "c": [\n      1 // one\n    ]\n  }\n}')


def test_a_line_that_grows_too_long_is_broken():
    word = "x" * 60
    assert json_edit.insert(f'["{word}"]', [1], word) == f'[\n  "{word}",\n  "{word}"\n]'


@pytest.mark.parametrize("text", ['{"a": 1,}', '{"a": 1, "a": 2}', '{"a": 1, "a": 2, "b": 3}', ""])
def test_broken_text_is_refused(text):
    with pytest.raises(ValueError, match="JSON:1"):
        json_edit.set_value(text, ["a"], 3)


def random_value(rng, depth=3):
    kind = rng.randrange(4 if depth else 2)
    if kind < 2:
        return rng.choice([0, 1, 2.5, True, None, "//", '"', "x" * 50])
    items = [random_value(rng, depth - 1) for _ in range(rng.randrange(5))]
    return items if kind == 2 else dict(zip(rng.sample("abcde", 5), items, strict=False))


def mutated(rng, value):
    if not isinstance(value, dict | list):
        return random_value(rng, 1) if rng.random() < 0.2 else value
    pairs = list(value.items() if isinstance(value, dict) else enumerate(value))
    pairs = [(key, mutated(rng, item)) for key, item in pairs if rng.random() < 0.8]
    if rng.random() < 0.4:
        pairs.insert(rng.randint(0, len(pairs)), ("new", random_value(rng, 2)))
    if rng.random() < 0.3:
        rng.shuffle(pairs)
    return dict(pairs) if isinstance(value, dict) else [item for _, item in pairs]


def test_any_layout_moves_to_any_value():
    rng = random.Random(1)
    spaces = ["", "", " ", "\n  ", " // c, ]\n", "/* c\n // */", "\n// c\n"]
    for _ in range(1000):
        value = [random_value(rng), random_value(rng)]
        tokens = json.JSONEncoder(indent=0).iterencode(value)
        text = "".join(
            token.replace("\n", rng.choice(spaces)) + rng.choice(spaces) for token in tokens
        )
        wanted = mutated(rng, value)
        assert json.dumps(parse(json_edit.update(text, wanted))) == json.dumps(wanted)
