"""Plays cases in the real engines, all of one engine's in one process."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import Route, sync_playwright

from cases import Json

HERE = Path(__file__).resolve().parent
COLUMNS = ["x", "y", "z", "vx", "vy", "vz", "grounded"]
Rows = list[list[float]]
# Every request of this page is answered from this folder.
PAGE = "http://physx.invalid/"
GODOT_ENGINES = {"godot": "GodotPhysics3D", "jolt": "Jolt Physics"}


def _record_godot(engine: str, cases: list[Json]) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(HERE / "godot", folder, dirs_exist_ok=True)
        (folder / "project.godot").write_text(
            f'config_version=5\n[physics]\n3d/physics_engine="{GODOT_ENGINES[engine]}"\n'
        )
        source, result = folder / "cases.json", folder / "paths.json"
        source.write_text(json.dumps(cases))
        options = ["--headless", "--fixed-fps", "30", "--path", name, "--script", "record.gd"]
        command = [os.environ.get("GODOT", "godot"), *options, "--", str(source), str(result)]
        # Godot idles for ever after an error in a script.
        done = subprocess.run(command, capture_output=True, text=True, timeout=120 + 5 * len(cases))
        if done.returncode or "ERROR" in done.stderr:
            raise RuntimeError(f"Godot could not record the cases:\n{done.stderr}")
        return result.read_text()


def _serve_file(route: Route) -> None:
    file = HERE / route.request.url.removeprefix(PAGE)
    if file.is_dir():
        route.fulfill(content_type="text/html", body="")
    else:
        kind = "application/wasm" if file.suffix == ".wasm" else "text/javascript"
        route.fulfill(content_type=kind, path=file)


def _record_physx(cases: list[Json]) -> str:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(0)
        page.route("**/*", _serve_file)
        page.goto(PAGE)
        paths: str = page.evaluate(
            """async (cases) => {
              const {play} = await import("/physx.js");
              return JSON.stringify(JSON.parse(cases).map(play));
            }""",
            json.dumps(cases),
        )
        return paths


def _record_physx_rigid(cases: list[Json]) -> str:
    command = ["node", str(HERE / "rigid_physx.js")]
    return subprocess.check_output(command, input=json.dumps(cases), text=True)


def record(engine: str, cases: list[Json]) -> list[Rows]:
    """For each case, a row of `COLUMNS` at its start and after each step."""
    if not cases:
        return []
    if engine in GODOT_ENGINES:
        text = _record_godot(engine, cases)
    else:
        text = _record_physx(cases) if engine == "physx" else _record_physx_rigid(cases)
    paths: list[Rows] = json.loads(text)
    return paths
