"""Times the example Unity projects on the stand-in, beside the example game in real Godot.

Usage: python bench/unity_game.py

It needs the .NET SDK and $GODOT, and Linux or macOS. Processor time includes .NET's and Godot's.
"""

import json
import random
import statistics
import tempfile
from functools import partial
from pathlib import Path

from real_game import call, timed

EXAMPLES = Path(__file__).parents[1] / "examples"
# Each game's engine, a value to vary between profiles, and the frames of its long run.
GAMES = {
    "godot": ("godot", "GRAVITY", 60_000),
    "unity_translate": ("unity", "speed", 600_000),
    "unity_states": ("unity", "walkSpeed", 600_000),
    "unity_shooter": ("unity", "speed", 600_000),
}
REPEATS = 3


def write_play(path: Path, engine: str, game: Path, frames: int, seed: int) -> None:
    """The player runs and jumps at random on a floor. Each way out is followed by the way back."""
    draw = random.Random(seed)
    timeline: list[dict[str, object]] = []
    frame = 0
    while frame < frames:
        held, tilt = draw.randint(10, 60), draw.uniform(-1, 1)
        for way in (tilt, -tilt):
            timeline.append({"frame": frame, "move": [way, 0]})
            if game.name != "unity_shooter":
                timeline[-1]["jump"] = draw.random() < 0.3
            frame += held
    scenario = {
        "game": {engine: str(game)},
        "clock": {"hz": 60, "frames": frames},
        "actors": {"hero": {"input": timeline[:-2]}},
    }
    path.write_text(json.dumps(scenario))


def main() -> None:
    print("| game | first run s | profile s | its CPU s | frames a CPU second | times Godot's |")
    print("|---|--:|--:|--:|--:|--:|")
    rates = []
    with tempfile.TemporaryDirectory() as folder:
        play = Path(folder, "play.json")
        ours = partial(call, FEELBENCH_CACHE=Path(folder, "cache"))
        for name, (engine, value, frames) in GAMES.items():
            game = EXAMPLES / name
            first, _ = timed(partial(ours, ["feelbench", "run", game]))
            rows = []
            for seed in range(REPEATS):
                varied = f"{value}={(4 + seed) * (250 if engine == 'godot' else 1)}"
                profile = timed(partial(ours, ["feelbench", "profile", game, "--set", varied]))
                write_play(play, engine, game, frames, seed)
                _, seconds = timed(partial(ours, ["feelbench", "run", play]))
                rows.append((*profile, frames / seconds))
            wall, processor, rate = map(statistics.median, zip(*rows, strict=True))
            rates.append(rate)
            figures = f"{first:.1f} | {wall:.1f} | {processor:.1f} | {round(rate, -3):,.0f}"
            print(f"| {name} | {figures} | {rate / rates[0]:.1f} |", flush=True)


if __name__ == "__main__":
    main()
