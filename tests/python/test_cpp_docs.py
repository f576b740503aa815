"""Installs the library, and builds the snippets of docs/cpp.md as a separate project."""

import json
import re
import subprocess
from pathlib import Path

import pytest

PROJECT = """\
cmake_minimum_required(VERSION 3.16)
project(game CXX)
add_executable(game game.cpp)
"""

GAME = """\
#include <feelbench/feelbench.hpp>

#include <algorithm>
#include <cstdio>

int frames_drawn = 0;
double highest = 0;
bool button_is_down() { return frames_drawn == 5; }
void draw(double height) {
  ++frames_drawn;
  highest = std::max(highest, height);
}

int main() {
SNIPPET
  std::printf("%s %d %.17g %d", outcome.hash.c_str(), frames_drawn, highest,
              static_cast<int>(simulation.frame()));
}
"""


def test_a_separate_project_steps_the_installed_library(program, cli, scenarios, tmp_path):
    build, root = Path(program).resolve().parent, scenarios.parent
    if not (build / "cmake_install.cmake").exists():
        pytest.skip("the program is not in a build folder")
    page = (root / "docs" / "cpp.md").read_text(encoding="utf-8")
    snippets = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
    (tmp_path / "CMakeLists.txt").write_text(PROJECT + snippets["cmake"])
    (tmp_path / "game.cpp").write_text(GAME.replace("SNIPPET", snippets["cpp"]))

    subprocess.run(["cmake", "--install", build, "--prefix", tmp_path / "first"], check=True)
    prefix = (tmp_path / "first").rename(tmp_path / "moved here")
    configure = ["cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}"]
    subprocess.run(configure, cwd=tmp_path, check=True)
    subprocess.run(["cmake", "--build", "build"], cwd=tmp_path, check=True)
    printed = subprocess.check_output([tmp_path / "build" / "game"], cwd=root, text=True)

    run_hash, frames, highest, rewound = printed.split()
    run = json.loads(cli("run", scenarios / "jump.json", "--set", "gravity=40", "--json").stdout)
    assert (run_hash, int(frames), int(rewound)) == (run["hash"], run["frames"], 0)
    assert float(highest) == pytest.approx(run["measures"]["hero.jump_height"], abs=0.01)
    assert [header.name for header in prefix.glob("include/**/*.*")] == ["feelbench.hpp"]
    subprocess.run([prefix / "bin" / "feelbench", "--version"], check=True)
