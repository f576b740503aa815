# Functions with which ./dev installs and builds. The caller sets `root`.

BUILD_TOOLS=(g++ cmake ninja-build ccache)
LIBRARIES=(libcli11-dev libeigen3-dev libfmt-dev nlohmann-json3-dev libpugixml-dev zlib1g-dev
  libzstd-dev libtinygltf-dev libtinyobjloader-dev libyaml-dev libxxhash-dev)
TEST_LIBRARIES=(libgtest-dev libbenchmark-dev libbox2d-dev)
TEST_TOOLS=(chromium godot3-server)
PEERS=(libbullet-dev libtcod-dev)
ARM_LIBRARIES=(libfmt-dev libfmt9 libpugixml-dev libpugixml1v5 zlib1g-dev libzstd-dev libzstd1
  libtinygltf-dev libtinygltf2d libstb0 libtinyobjloader-dev libtinyobjloader2rc10)

jobs=$(getconf _NPROCESSORS_ONLN)

# Installs those of the Debian packages that are missing. Without apt, it only names them.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. If this fails, install your system's equivalents of: $*" >&2
    return
  fi
  local missing=() package as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs a cross compiler and an emulator, and unpacks Debian's arm64 libraries into a folder.
# Installing those would make apt upgrade the system's own libraries to the same versions.
need_arm_tools() {
  need_packages g++-aarch64-linux-gnu qemu-user
  [[ ! -d $1 ]] || return 0
  echo "Unpacking the libraries for arm64" >&2
  local work=$1.partial package
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o APT::Sandbox::User="$(id -un)" -o Dir::Cache="$work" -o Dir::State::Lists="$work/lists"
    -o Dir::State::Status=/dev/null)
  mkdir -p "$work/lists/partial"
  (cd "$work" && "${apt[@]}" update && "${apt[@]}" download "${ARM_LIBRARIES[@]}") >&2
  for package in "$work"/*.deb; do dpkg-deb --extract "$package" "$work/root"; done
  mv "$work/root" "$1"
  rm -r "$work"
}

# Sets GODOT, unless it is set, to a Godot 4 in the build folder. Debian 12 has only Godot 3, so it
# is unpacked from Debian unstable with the libraries that it needs, and nothing is installed.
need_godot() {
  [[ -z ${GODOT:-} ]] || return 0
  local folder=$root/build/godot mirror package libraries
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. Put Godot 4 on the PATH, or name its program in GODOT." >&2
    return
  fi
  export GODOT=$folder/godot
  [[ ! -x $GODOT ]] || return 0
  echo "Unpacking Godot 4 into build/godot" >&2
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' \
    "Release: $(source /etc/os-release && echo "$VERSION_CODENAME")" | sed -n 1p)
  mkdir -p "$folder"/apt/{lists,archives}/partial "$folder/root"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
    "$mirror unstable main" >"$folder/apt/sources.list"
  local apt=(apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::Cache="$folder/apt"
    -o Dir::State::Lists="$folder/apt/lists" -o Dir::State::Status=/dev/null
    -o Dir::Etc::SourceList="$folder/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null)
  "${apt[@]}" update >&2
  "${apt[@]}" install --download-only --no-install-recommends godot >&2
  for package in "$folder"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$folder/root"; done
  rm -r "$folder/apt"
  libraries=$folder/root/usr/lib/$(uname -m)-linux-gnu
  printf '#!/bin/sh\nexec "%s" --library-path "%s" "%s" "$@"\n' "$libraries"/ld-linux*.so.* \
    "$libraries:$libraries/pulseaudio" "$folder/root/usr/bin/godot" >"$GODOT"
  chmod +x "$GODOT"
}

# Activates .venv, which holds every Python dependency, and finds the package in the build folder.
need_python() {
  local venv=$root/.venv
  if ! cmp -s "$root/pyproject.toml" "$venv/installed.toml"; then
    python3 -c 'import ensurepip, os, sysconfig; os.stat(sysconfig.get_config_h_filename())' \
      2>/dev/null || need_packages python3-dev python3-venv
    echo "Installing the Python dependencies into .venv" >&2
    python3 -m venv "$venv"
    "$venv/bin/python" - "$root" >"$venv/requirements.txt" <<'END'
import pathlib, sys, sysconfig, tomllib
root = pathlib.Path(sys.argv[1])
pathlib.Path(sysconfig.get_path("purelib"), "feelbench.pth").write_text(f"{root}/build/python\n")
settings = tomllib.loads((root / "pyproject.toml").read_text())
project = settings["project"]
groups = settings["build-system"]["requires"], project["dependencies"]
print(*sum([*groups, *project["optional-dependencies"].values()], []), sep="\n")
END
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile \
      --requirement "$venv/requirements.txt" >&2
    ln -sf ../../build/feelbench ../../build/feelbench-python "$venv/bin"
    cp "$root/pyproject.toml" "$venv/installed.toml"
  fi
  export PATH=$venv/bin:$PATH
  # Modules are compiled when first used, which is quicker than compiling them all at install.
  unset PYTHONDONTWRITEBYTECODE
}

# Installs what the package.json in a folder asks for: by default the linter and type checker.
need_node() {
  local folder=${1:-$root}
  command -v npm >/dev/null || need_packages nodejs npm
  cmp -s "$folder/package.json" "$folder/node_modules/installed.json" && return
  echo "Installing the JavaScript tools into $folder/node_modules" >&2
  npm install --prefix "$folder" --no-package-lock --no-audit --no-fund >&2
  cp "$folder/package.json" "$folder/node_modules/installed.json"
}

configure() { cmake -S "$root" -B "$root/build" -G Ninja --log-level=WARNING "$@" >/dev/null; }

build_targets() { cmake --build "$root/build" --parallel "$jobs" --target "$@" >&2; }

build_program() {
  need_packages "${BUILD_TOOLS[@]}" "${LIBRARIES[@]}"
  [[ -f $root/build/build.ninja ]] || configure
  build_targets feelbench_cli
}

configure_everything() {
  need_packages "${BUILD_TOOLS[@]}" "${LIBRARIES[@]}" "${TEST_LIBRARIES[@]}"
  need_python
  configure -DFEELBENCH_TESTS=ON -DFEELBENCH_BENCHMARKS=ON -DFEELBENCH_PYTHON=ON \
    -DPython_EXECUTABLE="$root/.venv/bin/python"
}

build_everything() {
  configure_everything
  build_targets "$@"
}
