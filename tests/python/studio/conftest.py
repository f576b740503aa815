import pytest

from feelbench.studio.session import Session

HOP = """\
// A hop, with comments to keep.
{
  "dims": 2,
  "clock": {"hz": 60, "seconds": 2},
  "params": {
    "gravity": {"value": 50, "min": 10, "max": 120, "unit": "m/s^2", "description": "<b>Pull</b>"},
    "speed": 6.0 // Brisk.
  },
  "world": {"solids": [{"box": {"min": [-100, -1], "max": [100, 0]}}]},
  "actors": {
    "hero": {
      "body": {"box": [0.8, 1.6]},
      "mover": {"model": "godot", "safe_margin": 0.001},
      "machine": {
        "update": ["vel.y -= gravity * dt", "vel.x = input.move.x * speed"],
        "states": {
          "idle": {"transitions": [{"on": "jump.pressed", "to": "air"}]},
          "air": {
            // The launch.
            "enter": ["vel.y = 20"],
            "transitions": [{"on": "landed", "to": "idle"}]
          }
        }
      },
      "input": [{"at": 0, "move": [1, 0]}, {"at": 0.5, "jump": true}]
    }
  },
  "measures": {"flight": "duration(hero.in_state(air))"}
}
"""


@pytest.fixture
def hop(tmp_path):
    file = tmp_path / "a game" / "hop.json"
    file.parent.mkdir()
    file.write_text(HOP)
    return file


@pytest.fixture
def session(hop):
    return Session(str(hop))
