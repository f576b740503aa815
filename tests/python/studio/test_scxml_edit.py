"""Edits to a chart as an editor saved it change what they touch, and nothing else."""

import re

import pytest

from feelbench.studio.machine_edits import MachineEditor
from feelbench.studio.machine_source import MachineSource

CHART = """\
<?xml version="1.0" encoding="UTF-8"?>
<scxml xmlns="http://www.w3.org/2005/07/scxml" xmlns:ed="urn:example" version="1.0">
  <ed:info zoom="2"/>
  <datamodel>
    <data id="lives" expr="1 + 2"/> <!-- To start with. -->
  </datamodel>
  <state id="alive">
    <onentry>
      <assign location="hits">0</assign> <!-- Afresh. -->
    </onentry>
    <onentry>
      <!-- The timer. -->
      <send eventexpr="'heal'" delay="500ms"/>
    </onentry>
    <onexit><cancel sendid="heal"/></onexit>
    <transition event="heal" cond="lives !== 3" target="alive"/>
    <transition event="struck">
      <if cond="lives % 2 === 0">
        <assign location="lives" expr="lives-1"/> <!-- Ouch. -->
      <else/>
        <log expr="'missed'"/>
      </if>
      <ed:info bend="4"/>
    </transition>
  </state>
  <state id="hurt">
    <datamodel>
      <data id="hits" expr="0"/>
    </datamodel>
  </state>
</scxml>
"""
ENTER = ["states", "alive", "enter"]
STRUCK = ["states", "alive", "transitions", 1, "do"]


def edited(operation, *values, chart=CHART):
    source = MachineSource("a.scxml", chart)
    editor = MachineEditor(source.machine)
    getattr(editor, operation)(*values)
    return source.holding(editor.machine)


@pytest.mark.parametrize(
    ("path", "value", "old", "new"),
    [
        (["vars", "lives"], 5, '"1 + 2"', '"5"'),
        (["vars", "hits"], 2, '"hits" expr="0"', '"hits" expr="2"'),
        (["vars", "won"], False, "with. -->", 'with. -->\n    <data id="won" expr="false" />'),
        ([*ENTER, 0], "hits = 1", '"hits">0<', '"hits" expr="1"><'),
        ([*ENTER, 0], "raise(up)", '<assign location="hits">0</assign>', '<raise event="up" />'),
        ([*ENTER, 1], "send(heal, 2)", '"500ms"', '"2s"'),
        ([*ENTER, 2], "lives = 1", 'ms"/>', 'ms"/>\n      <assign location="lives" expr="1" />'),
        ([*STRUCK, 0], "if not lives:", "lives % 2 === 0", "!lives"),
        ([*STRUCK, 1], "  lives = 0", '"lives-1"', '"0"'),
        ([*STRUCK, 2], "elif hits:", "<else/>", '<elseif cond="hits" />'),
    ],
)
def test_a_field_changes_only_its_element(path, value, old, new):
    assert edited("set_field", path, value) == CHART.replace(old, new)


def test_a_renamed_event_is_still_cancelled():
    expected = CHART.replace('"heal"', '"mend"').replace(
        '''eventexpr="'heal'" delay="500ms"''', 'delay="500ms" event="mend"'
    )
    assert edited("rename", "event", "heal", "mend") == expected


def test_the_data_of_a_deleted_state_move_to_the_top():
    text = edited("delete_states", ["hurt"])
    assert '<!-- To start with. -->\n    <data id="hits" expr="0" />\n  </datamodel>' in text
    assert "hurt" not in text


def test_a_chart_stays_ecmascript_when_it_gains_our_namespace():
    chart = '<scxml><state id="a"><transition cond="3 > 2 > 1" target="a"/></state></scxml>'
    text = edited("place", {"a": [1, 2]}, chart=chart)
    assert 'datamodel="ecmascript"' in text
    assert 'cond="3 > 2 > 1"' in text


@pytest.mark.parametrize("name", ["bang", "big-bang", "2nd"])
def test_a_renamed_clip_keeps_its_comments(name):
    chart = """\
<scxml xmlns:fb="urn:feelbench:machine:1">
  <fb:clips>
    <!-- Above. -->
    <fb:fire frames="12"> <!-- Beside. -->
      <fb:cues><fb:item frame="3" raise="shot"/></fb:cues> <!-- Inside. -->
    </fb:fire> <!-- After. -->
    <fb:rest frames="2"/>
  </fb:clips>
  <state id="a"/>
</scxml>
"""
    text = edited("rename", "clip", "fire", name, chart=chart)
    assert re.findall("<!--.*?-->", text) == re.findall("<!--.*?-->", chart)
    assert list(MachineSource("a.scxml", text).machine["clips"]) == [name, "rest"]


def test_the_comment_above_a_removed_line_stays_in_its_block():
    expected = CHART.replace("""\n      <send eventexpr="'heal'" delay="500ms"/>""", "")
    assert edited("set_field", ENTER, ["hits = 0"]) == expected
