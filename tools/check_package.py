"""Installs the last commit in the three ways that users do, and tries each outside the checkout."""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
from pathlib import Path
from urllib.parse import urljoin

import pybind11

ROOT = Path(__file__).parents[1]
ROUTES = {Path("python/feelbench/studio/static"): "studio", Path("web"): "web"}
PYTHON_SAMPLE = "import feelbench; print(feelbench.load('jump.json').run().hash)"


def output_of(*command: str | Path, folder: Path) -> str:
    return subprocess.check_output(command, cwd=folder, text=True)


def require(condition: object, complaint: str) -> None:
    if not condition:
        sys.exit(f"error: {complaint}")


def build_distributions(clone: Path) -> tuple[Path, Path]:
    """The wheel comes first, so that the source distribution has build products to leave out."""
    (clone / "left_over.csv").touch()
    for kind in ("--wheel", "--sdist"):
        subprocess.run([sys.executable, "-m", "build", kind, clone], stdout=sys.stderr, check=True)
    return next(clone.glob("dist/*.whl")), next(clone.glob("dist/*.tar.gz"))


def check_contents(sdist: Path, tracked: list[str]) -> None:
    with tarfile.open(sdist) as archive:
        held = {name.partition("/")[2] for name in archive.getnames()}
    strays = held - {*tracked, "PKG-INFO"}
    require(not strays, f"{sdist.name} holds files that git does not: {sorted(strays)}")


def check_studio(program: Path, folder: Path, tracked: list[str]) -> None:
    """Fetches the page, and every file that the page may ask for."""
    command = [str(program), "studio", "jump.json", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as studio:
        try:
            assert studio.stdout
            address = studio.stdout.readline().strip()
            require(address.startswith("http://127.0.0.1:"), "the studio did not start")
            direct = urllib.request.build_opener(
                urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
            )
            page = direct.open(address, timeout=120).read()
            require(b"jump.json" in page, "the studio's page does not name the scenario")
            for file in map(Path, tracked):
                if file.parent in ROUTES:
                    route = f"{ROUTES[file.parent]}/{file.name}"
                    direct.open(urljoin(address, route), timeout=120).close()
        finally:
            studio.send_signal(signal.SIGTERM)


def check_install(source: Path | str, folder: Path, tracked: list[str]) -> str:
    """Gives the hash of a run."""
    python, program = folder / "venv/bin/python", folder / "venv/bin/feelbench"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", python, "--disable-pip-version-check"]
    install = ["install", "--quiet", "--no-compile", f"feelbench[all] @ {source}"]
    subprocess.run([*pip, *install], cwd=folder, check=True)

    shutil.copy(ROOT / "scenarios/jump.json", folder)
    run = json.loads(output_of(program, "run", "jump.json", "--json", folder=folder))
    in_python = output_of(python, "-c", PYTHON_SAMPLE, folder=folder).strip()
    require(in_python == run["hash"], "the package and the program give different hashes")
    # The starter scenarios are embedded from a folder outside lib/.
    output_of(program, "new", "platformer", "--out", "starter.json", folder=folder)
    output_of(program, "plot", "starter.json", "--out", "starter.png", folder=folder)
    require((folder / "starter.png").read_bytes().startswith(b"\x89PNG"), "the plot is no PNG")
    output_of(program, "report", "starter.json", folder=folder)
    check_studio(program, folder, tracked)
    return in_python


def main() -> None:
    argparse.ArgumentParser(prog="./dev package", description=__doc__).parse_args()
    # With the compiler, build folder and pybind11 of ./dev, ccache compiles a source only once.
    os.environ.setdefault("CXX", "c++")
    os.environ["SKBUILD_BUILD_DIR"] = "build"
    os.environ["SKBUILD_CMAKE_ARGS"] = f"-Dpybind11_DIR={pybind11.get_cmake_dir()}"
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as name:
        clone = Path(name, "clone")
        output_of("git", "clone", "--quiet", ".", clone, folder=ROOT)
        tracked = output_of("git", "ls-files", folder=clone).splitlines()
        wheel, sdist = build_distributions(clone)
        check_contents(sdist, tracked)
        # pip 23 refuses a git address without a host.
        repository = clone.as_uri().replace("file://", "git+file://localhost")
        sources = {"wheel": wheel.as_uri(), "sdist": sdist.as_uri(), "git": repository}
        for kind, source in sources.items():
            run_hash = check_install(source, Path(name, kind), tracked)
            print(f"{kind:<6} runs a scenario ({run_hash}), a plot and the studio", flush=True)
        shutil.copytree(clone / "dist", ROOT / "dist", dirs_exist_ok=True)


if __name__ == "__main__":
    main()
